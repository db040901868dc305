// A candidate's cost: roughly the logarithm of the odds that it is a chance alignment of hits. Each deviation costs
// ln(1 + deviation^2), so that no single one decides and long tails do little harm.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/hit_pack.hpp"
#include "kernels/tracks/robust_pt.hpp"

namespace hairtrigger {

inline constexpr float kPerTwoSigma2 = 0.25F;

/// From 0 for a soft track to 1 well above stiffPt, if its error lets it be there.
template <class Real>
HOST_DEVICE Real stiffness(const CostSettings& weights, const Helix<Real>& helix) {
  const Real softness = square(weights.stiffPt) * (square(helix.invPt) + helix.varInvPt);
  return 1.F / fma(square(softness), softness, Real(1.F));
}

/// What the fit and the event's occupancy say.
template <class Real>
HOST_DEVICE Real fitCost(const CostSettings& weights, const Helix<Real>& helix, uint32_t hitCount, uint32_t fittedHits,
                         const Work& work) {
  constexpr float kUsualHitError = 0.002F, kScatteringAtOneGev = 0.0035F;  // cm, of a hit from its neighbours' line
  const Real chi2 = helix.chi2Ndof * static_cast<float>(2 * fittedHits - 5);
  const float crowding = roughLog(greater(static_cast<float>(work.counters->summary.hits) / weights.usualHits, 0.1F));
  // Wider errors lower every chi2, but let more chance alignments in.
  const Real widening = work.counters->findings.corrections.hitVariance /
                        fma(square(helix.invPt), Real(square(kScatteringAtOneGev)), Real(square(kUsualHitError)));
  const float stiffChi2 = hitCount > 3 ? weights.stiffChi2 : 0;  // a short track pays in TracksAlongBeam
  return (weights.chi2 + stiffChi2 * stiffness(weights, helix)) * roughLog(1.F + kPerTwoSigma2 * chi2) +
         weights.tip * roughLog(1.F + kPerTwoSigma2 * square(helix.tip) / helix.varTip) +
         weights.widerErrors * roughLog(1.F + widening) +
         (weights.occupancy * crowding + weights.extraHit * static_cast<float>(hitCount - 3));
}

/// What the distance from the one collision says.
template <class Real>
HOST_DEVICE Real originCost(const CostSettings& weights, const Helix<Real>& helix, float originZ) {
  constexpr float kOriginError = 0.003F;  // cm
  return weights.zip *
         roughLog(1.F + kPerTwoSigma2 * square(helix.zip - originZ) / (helix.varZip + square(kOriginError)));
}

/// How the clusters' sizes, in pixels, differ from the track's path through each sensor.
template <class Real, class PackAt>
HOST_DEVICE Real shapeCost(const CostSettings& weights, uint32_t hitCount, PackAt packAt) {
  constexpr float kSpread = 0.375F;   // pixels that diffusion and rounding add on average
  constexpr float kMostOdds = 1e30F;  // also replaces NaN
  const auto odds = [](const Real& size, const Real& path) {
    const Real mismatch = 0.125F * size - greater(abs(path) + kSpread, Real(1.F));
    return fma(mismatch, select(size > 0.F, mismatch, Real(0.F)), Real(1.F));
  };
  Real oddsX(1.F);
  Real oddsY(1.F);
  Vector3<Real> neighbour = packAt(1).position();
  for (uint32_t i = 0; i < hitCount; ++i) {
    const HitPack<Real> hit = packAt(i);
    const Vector3<Real> direction = hit.position() - neighbour;
    neighbour = hit.position();
    const Real perDepth = 1.F / dot(direction, hit.sensor(&Sensor::ezAndHalfY).xyz);
    const Real slopeX = perDepth * dot(direction, hit.sensor(&Sensor::exAndMaterial).xyz);
    const Real slopeY = perDepth * dot(direction, hit.sensor(&Sensor::eyAndHalfX).xyz);
    const Quad<Real> path = hit.sensor(&Sensor::pathInPixels);
    oddsX *= odds(hit.field(&Hit::sizeX), fma(path.xyz.x, slopeX, -path.xyz.y));
    oddsY *= odds(hit.field(&Hit::sizeY), fma(path.xyz.z, slopeY, -path.w));
  }
  return weights.clusterWidth * roughLog(lesser(oddsX, Real(kMostOdds))) +
         weights.clusterLength * roughLog(lesser(oddsY, Real(kMostOdds)));
}

/// Histograms of where the long tracks start. A short track among many of them comes from a vertex, and a stiff one
/// among hard ones from a hard collision.
struct TracksAlongBeam {
  static constexpr uint32_t kBins = 4095;
  static constexpr float kBackground = 5;      ///< tracks/cm: stands for the vertices that have no long track
  static constexpr float kMostContrast = 100;  ///< to that background

  /// The most that `cost` can take off for three hits.
  HOST_DEVICE static float greatestGain(const CostSettings& weights) {
    return -weights.nearVertex * roughLog(kMostContrast) - weights.nearHard;
  }

  /// The low half counts tracks, and the high half the (pT/2)^2 of the hard ones. Differences outlast an overflow.
  using Counts = std::array<uint32_t, kBins + 1>;

  template <class Team>
  HOST_DEVICE static void fill(Team& team, Counts& counts, const TrackSettings& settings, const Work& work) {
    constexpr float kLeastHardPt = 3, kMostHardPt = 30;  // GeV
    const uint32_t tracks = lesser(work.counters->accepted, work.capacity.tracks);
    team.forEach(kBins + 1, [&](uint32_t bin) { counts[bin] = 0; });
    team.forEach(tracks, [&](uint32_t i) {
      const Helix<float>& helix = work.candidates[work.accepted[i]].helix;
      const float pt = lesser(robustPt(helix, settings.ptMargin), kMostHardPt);
      const auto hardness = static_cast<uint32_t>(pt > kLeastHardPt ? square(pt / 2) : 0);
      Team::add(counts[binOf(settings, helix.zip)], 1U | hardness << 16);
    });
    team.scan(
        kBins + 1, [&](uint32_t bin) { return counts[bin]; },
        [below = work.tracksBelow](uint32_t bin, uint32_t sum) { below[bin] = sum; });
  }

  /// Of a track of two or three hits.
  HOST_DEVICE static float cost(const TrackSettings& settings, const Work& work, const Helix<float>& helix,
                                uint32_t hitCount) {
    const uint32_t* below = work.tracksBelow;
    constexpr float kUsualError = 0.015F;  // cm, of a long track
    constexpr float kHardCollision = 36;   // as from one track of 12 GeV
    const float reach = 2 * sqrt(helix.varZip + square(kUsualError));
    const uint32_t near = below[binOf(settings, helix.zip + reach) + 1] - below[binOf(settings, helix.zip - reach)];
    const float contrast = 1 + static_cast<float>(near & 0xffff) / (2 * reach * kBackground);
    const float alone = kHardCollision / (kHardCollision + static_cast<float>(near >> 16));
    const CostSettings& weights = settings.cost;
    const float ofVertex =
        weights.nearVertex * roughLog(lesser(contrast, kMostContrast)) + weights.nearHard * (1 - alone);
    // Two hits leave the fit nothing to check, so the vertex counts double. Being stiff is free, or a lone lepton in a
    // hole would be lost.
    if (hitCount == 2) return 2 * ofVertex;
    const float ifStiff = fma(weights.stiffChi2, roughLog(1.F + kPerTwoSigma2 * helix.chi2Ndof), weights.stiffAlone);
    return ofVertex + ifStiff * stiffness(weights, helix) * alone;
  }

 private:
  HOST_DEVICE static uint32_t binOf(const TrackSettings& settings, float z) {
    return static_cast<uint32_t>(clamped((z / settings.maxZip + 1) * (0.5F * kBins), 0.F, kBins - 1.F));
  }
};

}  // namespace hairtrigger
