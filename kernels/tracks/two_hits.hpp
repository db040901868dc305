// Where two layers are masked, a particle leaves only two hits, and the beam must serve as its third point. Such
// candidates join the contest of the three-hit ones.
#pragma once

#include "kernels/tracks/fit.hpp"
#include "kernels/tracks/windows.hpp"

namespace hairtrigger {

struct FindTwoHitTracks : Stage {
  static constexpr const char* kName = "two_hits";
  static constexpr uint32_t kThreads = 128;
  static bool isUsed(const Context& context) { return context.inLineWithMasks != nullptr; }

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    Budget<Team> budget(context, work);
    const Contest<Team> contest(Heat::shortTracks, context.settings.tracks, work);
    const auto isFree = [&](uint32_t hit) {
      return context.inLineWithMasks[work.hits[hit].module] != 0 && !contest.isTaken(hit);
    };
    team.forShare(work.counters->findings.searchAgain ? 0 : usableHits(work), [&](uint32_t inner) {
      if (!isFree(inner)) return;
      for (uint32_t pair = 0; pair < context.pairs.count; ++pair) {
        if (context.pairs.items[pair].inner != work.hits[inner].layer) continue;
        forEachPartner(context, work, budget, inner, context.pairs.items[pair], [&](uint32_t outer) {
          if (isFree(outer)) propose(context, work, contest, {inner, outer});
        });
      }
    });
    budget.settle(team);
  }

 private:
  /// Calls visit(hit) for each that makes a stiff doublet with the inner one.
  template <class Team, class Visit>
  HOST_DEVICE static void forEachPartner(const Context& context, const Work& work, Budget<Team>& budget, uint32_t inner,
                                         PairCuts cuts, Visit visit) {
    // The doublet's cut takes the track to come from the search's origin, which the beam may miss.
    constexpr float kSlack = 0.6F;
    cuts.minDiameter2 = square(2 * kSlack * context.settings.tracks.twoHits.minPt / context.gevPerCm);
    const Quad<float> point = gridPoint(context, work.hits[inner]);
    const GridHit<float> from{point.xyz.x, point.xyz.y, point.xyz.z, point.w};
    const float originZ = work.counters->originZ;
    Cells<float> cells;
    OuterWindow<float>::of(from, cuts, originZ, searchedLayer(context, work, cuts.outer), cells);
    if (!cells.reached) return;
    const uint32_t* starts = work.grid.cellsOf(cuts.outer);
    const uint32_t first = work.counters->layers[cuts.outer].first;
    Runs<float>(cells, work.grid.bins).forEach(0, work.grid.bins, [&](uint32_t firstCell, uint32_t endCell) {
      for (uint32_t i = first + starts[firstCell]; i < first + starts[endCell] && budget.spend(1); ++i) {
        if (isDoublet(from, consecutiveHits<float>(work.grid, i), cuts, originZ)) visit(work.grid.hit[i]);
      }
    });
  }

  HOST_DEVICE static Helix<float> fitWithBeam(const Context& context, const Work& work, const uint32_t* hits) {
    constexpr float kBeamWidth = 0.002F;  // cm, with the error of its position
    const Corrections& corrections = work.counters->findings.corrections;
    const auto hitAt = [&](uint32_t i) {
      return HitPack<float>(context, work, hits + i, 1, 1).measurement(corrections);
    };
    const Point inner = hitAt(0).position - corrections.beam;
    const Point outer = hitAt(1).position - corrections.beam;
    const float r = radiusOf(inner);
    const Point origin = corrections.beam + Point{0, 0, inner.z - (outer.z - inner.z) * r / (radiusOf(outer) - r)};
    // A sensor across the track, which says next to nothing of z.
    const Measurement<float> beam{origin, {-inner.y / r, inner.x / r, 0}, {0, 0, 1}, square(kBeamWidth), 1, 0};
    return fitHelix(context, corrections, Prefit<float>(origin, hitAt(0).position, hitAt(1).position, context.gevPerCm),
                    3, [&](uint32_t i) { return i == 0 ? beam : hitAt(i - 1); });
  }

  template <class Team>
  HOST_DEVICE static void propose(const Context& context, const Work& work, const Contest<Team>& contest,
                                  const std::array<uint32_t, 2>& hits) {
    const TrackSettings& settings = context.settings.tracks;
    Candidate candidate{fitWithBeam(context, work, hits.data()), hits.data(), 0, 2, false, Quality::loose};
    if (!passesCuts(candidate.helix, settings.twoHits, settings)) return;
    const auto packAt = [&](uint32_t i) { return HitPack<float>(context, work, hits.data() + i, 1, 1); };
    candidate.cost = settings.cost.twoHits + fitCost(settings.cost, candidate.helix, 3, 3, work) +
                     shapeCost<float>(settings.cost, 2, packAt) +
                     TracksAlongBeam::cost(settings, work, candidate.helix, 2);
    if (candidate.cost > maxCostIn(lastHeat(settings), settings.cost)) return;
    const MissedLayers missed = missedLayers(context, work, candidate, [](uint32_t holes) { return holes == 0; });
    if (missed.holes > 0 || missed.masked < 2) return;
    const uint32_t index = Team::append(work.counters->candidates);
    if (index >= work.capacity.candidates) return;
    work.doublets[index] = hits;
    candidate.hits = work.doublets[index].data();
    work.candidates[index] = candidate;
    contest.enter(index, candidate, work.counters->shortContenders);
  }
};

}  // namespace hairtrigger
