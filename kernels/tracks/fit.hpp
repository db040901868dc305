// Fits the chains, a pack of equal length at a time, and keeps those that pass the track cuts as candidates.
#pragma once

#include "kernels/tracks/chain_fit.hpp"
#include "kernels/tracks/contest.hpp"
#include "kernels/tracks/cost.hpp"
#include "kernels/tracks/fishbone.hpp"
#include "kernels/tracks/holes.hpp"

namespace hairtrigger {

/// NaN fails. A covariance is finite if its variances are.
template <class Real>
HOST_DEVICE auto passesCuts(const Helix<Real>& helix, const TrackCuts& cuts, const TrackSettings& settings) {
  constexpr float kMaxPt = 10;  // GeV, in the polynomial
  const Real pt = 1.F / greater(abs(helix.invPt), Real(1 / kMaxPt));
  Real chi2Scale(0.F);
  for (uint32_t i = settings.chi2Scale.count; i-- > 0;) {
    chi2Scale = fma(chi2Scale, pt, Real(settings.chi2Scale.items[i]));
  }
  const Real least =
      lesser(lesser(lesser(helix.varPhi, helix.varTip), lesser(helix.varCotTheta, helix.varZip)), helix.varInvPt);
  const Real sum = helix.varPhi + helix.varTip + helix.varInvPt + helix.varCotTheta + helix.varZip;
  return (abs(helix.invPt) * cuts.minPt < 1.F) & (abs(helix.tip) < cuts.maxTip) & (abs(helix.zip) < settings.maxZip) &
         (helix.chi2Ndof < cuts.maxChi2Ndof * chi2Scale) & (least > 0.F) & (sum < 1e30F);
}

struct FitChains : Stage {
  static constexpr const char* kName = "fit";
  static constexpr uint32_t kThreads = 128;

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    using Real = typename Team::Real;
    if (chainsAbandoned(context, work) || work.counters->findings.searchAgain) return;
    const auto& counts = work.counters->chains;
    uint32_t packs = 0;
    for (uint32_t length = 3; length <= context.maxHits; ++length) packs += packsFor<Real>(counts[length]);
    team.forShare(packs, [&](uint32_t pack) {
      uint32_t length = 3;
      for (; pack >= packsFor<Real>(counts[length]); ++length) pack -= packsFor<Real>(counts[length]);
      const uint32_t first = pack * kLanes<Real>;
      fitPack<Team>(context, work, work.chainPool(length) + size_t{first} * length, length,
                    lesser(counts[length] - first, kLanes<Real>));
    });
  }

 private:
  template <class Team>
  HOST_DEVICE static void fitPack(const Context& context, const Work& work, const uint32_t* chains, uint32_t length,
                                  uint32_t filled) {
    using Real = typename Team::Real;
    const TrackSettings& settings = context.settings.tracks;
    const Helix<Real> helix =
        fitChains<Real>(context, work, work.counters->findings.corrections, chains, length, filled);
    Real cost = fitCost(settings.cost, helix, length, fittedHits(settings, length), work) +
                shapeCost<Real>(settings.cost, length,
                                [&](uint32_t i) { return HitPack<Real>(context, work, chains + i, length, filled); });
    if (settings.oneVertex.enabled) cost += originCost(settings.cost, helix, work.counters->originZ);
    // Past this, nothing that is learnt later can save a candidate.
    const float maxCost =
        maxCostIn(lastHeat(settings), settings.cost) + (length == 3 ? TracksAlongBeam::greatestGain(settings.cost) : 0);
    const auto passes = passesCuts(helix, cutsFor(settings, length), settings);
    forEachLane<Real>(passes & (cost <= maxCost), filled, [&](uint32_t lane) {
      const uint32_t* hits = chains + size_t{lane} * length;
      if (usesLateFishbone(context) && hasShadowedDoublet(context, work, hits, length)) return;
      Candidate candidate{fromLane<float>(helix, lane), hits,  laneOf(cost, lane),
                          static_cast<uint8_t>(length), false, Quality::loose};
      if (length > 3 && settings.cost.longHole > 0) {
        candidate.cost = costWithHoles(context, work, candidate, settings.cost.longHole, maxCost);
        if (candidate.cost > maxCost) return;
      }
      const uint32_t index = Team::append(work.counters->candidates);
      if (index >= work.capacity.candidates) return;
      work.candidates[index] = candidate;
      if (length > 3)
        Contest<Team>(Heat::longTracks, settings, work).enter(index, candidate, work.counters->longContenders);
    });
  }
};

}  // namespace hairtrigger
