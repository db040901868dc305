// Fits the chains, a pack of equal length at a time, and keeps those that pass the track cuts as candidates.
#pragma once

#include "kernels/tracks/contest.hpp"
#include "kernels/tracks/cost.hpp"
#include "kernels/tracks/fishbone.hpp"
#include "kernels/tracks/holes.hpp"

namespace hairtrigger {

struct FitChains : Stage {
  static constexpr const char* kName = "fit";
  static constexpr uint32_t kThreads = 128;

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    using Real = typename Team::Real;
    if (chainsAbandoned(context, work)) return;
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
    const uint32_t count = settings.fitHits == FitHits::all ? length : lesser(length, 4U);
    const auto packAt = [&](uint32_t i) {
      const bool spread = settings.fitHits == FitHits::spreadFour && length > 4;
      const uint32_t place = !spread ? i : i == 3 ? length - 1 : (i * length + 2) / 4;
      return HitPack<Real>(context, work, chains + place, length, filled);
    };
    const auto hitAt = [&](uint32_t i) { return packAt(i).measurement(); };
    const FitModel model{context.gevPerCm, settings.material.perCm, settings.material.beamPipe,
                         settings.material.beamPipeRadius};
    const Prefit<Real> prefit(packAt(0).position(), packAt(count / 2).position(), packAt(count - 1).position(),
                              context.gevPerCm);
    const Helix<Real> helix = settings.fit == Fit::riemann ? fitRiemann(prefit, count, hitAt, model)
                                                           : fitBrokenLine(prefit, count, hitAt, model);

    Real cost = fitCost(settings.cost, helix, length, count, work.counters->summary.hits) +
                shapeCost<Real>(settings.cost, length,
                                [&](uint32_t i) { return HitPack<Real>(context, work, chains + i, length, filled); });
    if (settings.oneVertex.enabled) cost += originCost(settings.cost, helix, work.counters->originZ);
    // Past this, nothing that is learnt later can save a candidate.
    const float maxCost =
        maxCostIn(lastHeat(settings), settings.cost) + (length == 3 ? TracksAlongBeam::greatestGain(settings.cost) : 0);
    const auto passes = passesCuts(helix, length == 3 ? settings.threeHits : settings.moreHits, settings);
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

  /// NaN fails. A covariance is finite if its variances are.
  template <class Real>
  HOST_DEVICE static auto passesCuts(const Helix<Real>& helix, const TrackCuts& cuts, const TrackSettings& settings) {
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
};

}  // namespace hairtrigger
