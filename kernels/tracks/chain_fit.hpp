// From a pack of chains to their helices, with the fit of the settings and the event's corrections.
#pragma once

#include "kernels/tracks/hit_pack.hpp"

namespace hairtrigger {

/// hitAt(i) is a Measurement.
template <class Real, class HitAt>
HOST_DEVICE Helix<Real> fitHelix(const Context& context, const Corrections& corrections, const Prefit<Real>& prefit,
                                 uint32_t count, HitAt hitAt) {
  const TrackSettings& settings = context.settings.tracks;
  const FitModel model{context.gevPerCm, settings.material.perCm, settings.material.beamPipe,
                       settings.material.beamPipeRadius, corrections.beam};
  Helix<Real> helix = settings.fit == Fit::riemann ? fitRiemann(prefit, count, hitAt, model)
                                                   : fitBrokenLine(prefit, count, hitAt, model);
  helix.varTip += corrections.beamVariance;
  helix.varZip += square(helix.cotTheta) * corrections.beamVariance;
  return helix;
}

HOST_DEVICE uint32_t fittedHits(const TrackSettings& settings, uint32_t length) {
  return settings.fitHits == FitHits::all ? length : lesser(length, 4U);
}

/// For `filled` chains of one length that lie back to back.
template <class Real>
HOST_DEVICE Helix<Real> fitChains(const Context& context, const Work& work, const Corrections& corrections,
                                  const uint32_t* chains, uint32_t length, uint32_t filled) {
  const uint32_t count = fittedHits(context.settings.tracks, length);
  const bool spread = context.settings.tracks.fitHits == FitHits::spreadFour && length > 4;
  const auto packAt = [&](uint32_t i) {
    const uint32_t place = !spread ? i : i == 3 ? length - 1 : (i * length + 2) / 4;
    return HitPack<Real>(context, work, chains + place, length, filled);
  };
  const Prefit<Real> prefit(packAt(0).position(corrections), packAt(count / 2).position(corrections),
                            packAt(count - 1).position(corrections), context.gevPerCm);
  return fitHelix(context, corrections, prefit, count, [&](uint32_t i) { return packAt(i).measurement(corrections); });
}

}  // namespace hairtrigger
