// A candidate's cost: roughly the logarithm of the odds that it is a chance alignment of hits. Each deviation costs
// ln(1 + deviation^2), so that no single one decides and long tails do little harm.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

/// What the fit and the event's occupancy say.
template <class Real>
HOST_DEVICE Real fitCost(const CostSettings& weights, const Helix<Real>& helix, uint32_t hitCount, uint32_t fittedHits,
                         uint32_t eventHits) {
  constexpr float kPerTwoSigma2 = 0.25F;
  const Real chi2 = helix.chi2Ndof * static_cast<float>(2 * fittedHits - 5);
  const float crowding = roughLog(greater(static_cast<float>(eventHits) / weights.usualHits, 0.1F));
  return weights.chi2 * roughLog(1.F + kPerTwoSigma2 * chi2) +
         weights.tip * roughLog(1.F + kPerTwoSigma2 * square(helix.tip) / helix.varTip) +
         (weights.occupancy * crowding + weights.extraHit * static_cast<float>(hitCount - 3));
}

/// How the clusters' sizes, in pixels, differ from the track's path through each sensor.
HOST_DEVICE float shapeCost(const Context& context, const Work& work, const uint32_t* hits, uint32_t hitCount) {
  constexpr float kSpread = 0.375F;  // pixels that diffusion and rounding add on average
  const auto odds = [](int size, float path) {
    const float mismatch = static_cast<float>(size) / 8 - greater(path + kSpread, 1.F);
    return fma(mismatch, select(size > 0, mismatch, 0), 1.F);
  };
  float oddsX = 1;
  float oddsY = 1;
  for (uint32_t i = 0; i < hitCount; ++i) {
    const Hit& hit = work.hits[hits[i]];
    const Point direction = hit.position - work.hits[hits[i == 0 ? 1 : i - 1]].position;
    const Sensor& sensor = context.sensors[hit.module];
    const Module& module = context.modules[hit.module];
    const float depth = module.thickness / dot(direction, sensor.ez);
    oddsX *= odds(hit.sizeX, abs(fma(depth, dot(direction, sensor.ex), -module.x.lorentzWidth)) / module.x.pitch);
    oddsY *= odds(hit.sizeY, abs(fma(depth, dot(direction, sensor.ey), -module.y.lorentzWidth)) / module.y.pitch);
  }
  const CostSettings& weights = context.settings.tracks.cost;
  constexpr float kMostOdds = 1e30F;  // also replaces NaN
  return weights.clusterWidth * roughLog(lesser(oddsX, kMostOdds)) +
         weights.clusterLength * roughLog(lesser(oddsY, kMostOdds));
}

/// A histogram of where the long tracks start. A three-hit track among many of them comes from a vertex.
struct TracksAlongBeam {
  static constexpr uint32_t kBins = 4095;
  static constexpr float kBackground = 5;      ///< tracks/cm: stands for the vertices that have no long track
  static constexpr float kMostContrast = 100;  ///< to that background

  std::array<uint32_t, kBins + 1> below;

  /// The most that `cost` can take off.
  HOST_DEVICE static float greatestGain(const CostSettings& weights) {
    return -weights.nearVertex * roughLog(kMostContrast);
  }

  template <class Team>
  HOST_DEVICE void fill(Team& team, const TrackSettings& settings, const Work& work, uint32_t tracks) {
    team.forEach(kBins, [&](uint32_t bin) { below[bin] = 0; });
    team.forEach(tracks, [&](uint32_t i) {
      Team::add(below[binOf(settings, work.candidates[work.accepted[i]].helix.zip)], 1U);
    });
    team.scan(below.data(), kBins);
  }

  [[nodiscard]] HOST_DEVICE float cost(const TrackSettings& settings, const Helix<float>& helix) const {
    constexpr float kUsualError = 0.015F;  // cm, of a long track
    const float reach = 2 * sqrt(helix.varZip + square(kUsualError));
    const uint32_t near = below[binOf(settings, helix.zip + reach) + 1] - below[binOf(settings, helix.zip - reach)];
    const float contrast = 1 + static_cast<float>(near) / (2 * reach * kBackground);
    return settings.cost.nearVertex * roughLog(lesser(contrast, kMostContrast));
  }

 private:
  HOST_DEVICE static uint32_t binOf(const TrackSettings& settings, float z) {
    return static_cast<uint32_t>(clamped((z / settings.maxZip + 1) * (0.5F * kBins), 0.F, kBins - 1.F));
  }
};

}  // namespace hairtrigger
