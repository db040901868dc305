// From proposed triplets to chains of hits: triplets that share two hits follow each other.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/budget.hpp"
#include "kernels/tracks/cuts.hpp"

namespace hairtrigger {

/// Applies the cuts that the search left out, and lists the triplets that pass at their hits.
struct Confirm : Stage {
  static constexpr const char* kName = "confirm";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    const TrackSettings& settings = context.settings.tracks;
    const Grid grid = work.grid;
    team.forShare(usableTriplets<Team>(context, work), [&](uint32_t index) {
      Triplet triplet = work.triplets[index];
      const PairCuts& cuts = context.pairs.items[triplet.innerPair];
      if (!isDoublet(consecutiveHits<float>(grid, triplet.inner), consecutiveHits<float>(grid, triplet.middle), cuts)) {
        return;
      }
      triplet.inner = grid.hit[triplet.inner];
      triplet.middle = grid.hit[triplet.middle];
      triplet.outer = grid.hit[triplet.outer];
      const Point first = work.hits[triplet.inner].position;
      const Circle<float> circle(first, work.hits[triplet.middle].position, work.hits[triplet.outer].position);
      const float tip = abs(circle.tip(first));
      const float curvature = abs(circle.curvature);
      if (!(curvature <= context.maxCurvature && tip < settings.triplets.maxTip.orLast(cuts.inner))) return;
      // A three-hit fit gives this same circle, so its cuts can spare it.
      const bool standsAlone = settings.minHits == 3 && tip < settings.threeHits.maxTip &&
                               curvature * settings.threeHits.minPt < context.gevPerCm;
      triplet.marks = static_cast<uint8_t>(Triplet::kConfirmed | (cuts.startsTrack ? Triplet::kStartsTrack : 0) |
                                           (standsAlone ? Triplet::kStandsAlone : 0));
      triplet.nextAtMiddle = Team::exchange(work.firstAtMiddle[triplet.middle], index);
      triplet.nextAtOuter = Team::exchange(work.firstAtOuter[triplet.outer], index);
      work.triplets[index] = triplet;
    });
    team.forShare(context.settings.tracks.fishbone.late ? usableTriplets<Team>(context, work) : 0,
                  [&](uint32_t index) { work.onChain[index] = 0; });
  }
};

/// The fishbone: whether a shorter doublet from another module ends on the same hit and points the same way.
/// The doublets compared are those of the triplets for which counts(index) holds. step() may end the walk.
template <class Counts, class Step>
HOST_DEVICE bool isShadowed(const Context& context, const Work& work, uint32_t inner, uint32_t outer, Counts counts,
                            Step step) {
  const float minCos2 = 1 - square(context.settings.tracks.fishbone.maxAngle);
  const Point end = work.hits[outer].position;
  const Point own = work.hits[inner].position - end;
  bool shadowed = false;
  const auto compare = [&](uint32_t triplet, uint32_t hit) {
    if (hit == inner || !counts(triplet)) return;
    const Point other = work.hits[hit].position - end;
    shadowed |= square(dot(own, other)) >= minCos2 * dot(own, own) * dot(other, other) &&
                dot(other, other) < dot(own, own) && work.hits[hit].module != work.hits[inner].module;
  };
  for (uint32_t i = work.firstAtMiddle[outer]; i != kNone && step(); i = work.triplets[i].nextAtMiddle) {
    compare(i, work.triplets[i].inner);
  }
  for (uint32_t i = work.firstAtOuter[outer]; i != kNone && step(); i = work.triplets[i].nextAtOuter) {
    compare(i, work.triplets[i].middle);
  }
  return shadowed;
}

struct Fishbone : Stage {
  static constexpr const char* kName = "fishbone";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    const FishboneSettings& settings = context.settings.tracks.fishbone;
    // The late fishbone walks these same lists later, so they are paid for here.
    if (!settings.early && !settings.late) return;
    Budget<Team> budget(context, work);
    const auto all = [](uint32_t /*triplet*/) { return true; };
    const auto step = [&] { return budget.spend(1); };
    team.forShare(usableTriplets<Team>(context, work), [&](uint32_t index) {
      Triplet& triplet = work.triplets[index];
      if (triplet.marks == 0) return;
      const bool first = isShadowed(context, work, triplet.inner, triplet.middle, all, step);
      const bool second = isShadowed(context, work, triplet.middle, triplet.outer, all, step);
      triplet.shadowed = settings.early && (first || second);
    });
    budget.settle(team);
  }
};

/// Stores every chain that is long enough, also those within longer ones: if a wrong hit spoils the longer chain's
/// fit, the shorter one is still there.
struct Chain : Stage {
  static constexpr const char* kName = "chain";

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    Budget<Team> budget(context, work);
    team.forShare(usableTriplets<Team>(context, work), [&](uint32_t index) {
      const Triplet& first = work.triplets[index];
      if ((first.marks & Triplet::kStartsTrack) != 0 && first.shadowed == 0) follow<Team>(context, work, budget, index);
    });
    budget.settle(team);
  }

 private:
  using Path = std::array<uint32_t, kMaxTrackHits - 2>;  ///< triplets

  template <class Team>
  HOST_DEVICE static void store(const Context& context, const Work& work, const Path& path, uint32_t triplets) {
    const uint32_t length = triplets + 2;
    if (length < context.settings.tracks.minHits) return;
    const uint32_t index = Team::add(work.counters->chains[length], 1U);
    if (index >= work.poolCapacity(length)) return;
    uint32_t* hits = work.chainPool(length) + size_t{index} * length;
    hits[0] = work.triplets[path[0]].inner;
    hits[1] = work.triplets[path[0]].middle;
    for (uint32_t i = 0; i < triplets; ++i) {
      hits[i + 2] = work.triplets[path[i]].outer;
      if (context.settings.tracks.fishbone.late) work.onChain[path[i]] = 1;
    }
  }

  /// Depth first. The layer pairs have no cycle, so the path cannot overflow.
  template <class Team>
  HOST_DEVICE static void follow(const Context& context, const Work& work, Budget<Team>& budget, uint32_t first) {
    const Triplet* triplets = work.triplets;
    Path path;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled as it grows
    path[0] = first;
    uint32_t size = 1;
    if ((triplets[first].marks & Triplet::kStandsAlone) != 0) store<Team>(context, work, path, size);
    for (uint32_t next = work.firstAtMiddle[triplets[first].outer]; next != kNone || size > 1;) {
      if (!budget.spend(1)) return;
      if (next == kNone) {
        next = triplets[path[--size]].nextAtMiddle;
      } else if (triplets[next].inner == triplets[path[size - 1]].middle && triplets[next].shadowed == 0) {
        path[size++] = next;
        store<Team>(context, work, path, size);
        next = work.firstAtMiddle[triplets[next].outer];
      } else {
        next = triplets[next].nextAtMiddle;
      }
    }
  }
};

}  // namespace hairtrigger
