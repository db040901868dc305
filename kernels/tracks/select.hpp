// Chooses tracks among the candidates: the long ones, then those of three hits in the light of them.
#pragma once

#include "kernels/tracks/contest.hpp"
#include "kernels/tracks/cost.hpp"
#include "kernels/tracks/holes.hpp"

namespace hairtrigger {

struct SelectLong : Stage {
  static constexpr const char* kName = "select_long";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    RoundCounts listed;
    TracksAlongBeam::Counts alongBeam;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    const TrackSettings& settings = context.settings.tracks;
    Contest<Team>(Heat::longTracks, settings, work)
        .run(team, shared.listed, lesser(work.counters->longContenders, usableCandidates(work)));
    TracksAlongBeam::fill(team, shared.alongBeam, settings, work);
  }
};

/// Completes the cost of the three-hit candidates, and lists those that may still win.
struct RateShort : Stage {
  static constexpr const char* kName = "rate_short";
  static constexpr uint32_t kThreads = 128;
  static constexpr uint32_t kTeamsPerMultiprocessor = 8;

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& /*shared*/, const Context& context, const Work& work) {
    const TrackSettings& settings = context.settings.tracks;
    const Contest<Team> contest(Heat::shortTracks, settings, work);
    const Contest<Team> last(lastHeat(settings), settings, work);
    team.forShare(usableCandidates(work), [&](uint32_t index) {
      Candidate candidate = loaded(work.candidates[index]);
      if (candidate.hitCount > 3) return;
      candidate.cost += TracksAlongBeam::cost(settings, work, candidate.helix, 3);
      const uint32_t* hits = candidate.hits;
      if (last.mayWin(3, candidate.cost, 0) &&
          last.mayWin(3, candidate.cost, last.isTaken(hits[0]) + last.isTaken(hits[1]) + last.isTaken(hits[2]))) {
        candidate.cost =
            costWithHoles(context, work, candidate, settings.cost.hole, maxCostIn(lastHeat(settings), settings.cost));
        contest.enter(index, candidate, work.counters->shortContenders);
      }
      if (settings.minQuality == Quality::loose) work.candidates[index].cost = candidate.cost;
    });
  }
};

struct SelectShort : Stage {
  static constexpr const char* kName = "select_short";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    RoundCounts listed;
    BucketSort sort;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    const TrackSettings& settings = context.settings.tracks;
    if (candidatesAbandoned(context, work)) return;
    Contest<Team>(Heat::shortTracks, settings, work).run(team, shared.listed, work.counters->shortContenders);
    // Loose tracks come last, so that publishing them changes no other.
    if (settings.minQuality == Quality::loose) {
      Contest<Team> contest(Heat::looseTracks, settings, work);
      team.forEach(usableCandidates(work), [&](uint32_t index) {
        if (!work.candidates[index].accepted)
          contest.enter(index, work.candidates[index], work.counters->looseContenders);
      });
      contest.run(team, shared.listed, work.counters->looseContenders);
    }
    order(team, shared, settings, work);
  }

 private:
  /// Sorts the tracks to publish by falling pT.
  template <class Team>
  HOST_DEVICE static void order(Team& team, Shared& shared, const TrackSettings& settings, const Work& work) {
    const auto candidateAt = [&](uint32_t i) -> const Candidate& { return work.candidates[work.accepted[i]]; };
    const uint32_t count = shared.sort(
        team,
        work.counters->accepted <= work.capacity.tracks && work.counters->crowded == 0 ? work.counters->accepted : 0,
        {0, 4}, reinterpret_cast<BucketSort::Entry*>(work.scratch),
        [&](uint32_t i) {
          const bool published = candidateAt(i).quality >= settings.minQuality;
          return BucketSort::Entry{published ? abs(candidateAt(i).helix.invPt) : BucketSort::kLeftOut, i};
        },
        [&](uint32_t first, uint32_t second) {
          const Candidate& a = candidateAt(first);
          const Candidate& b = candidateAt(second);
          if (a.hitCount != b.hitCount) return a.hitCount > b.hitCount;
          uint32_t k = 0;
          while (k + 1 < a.hitCount && a.hits[k] == b.hits[k]) ++k;
          return hitBefore(work, a.hits[k], b.hits[k]);
        },
        [&](uint32_t rank, BucketSort::Entry entry) {
          work.tracks[rank] = work.accepted[entry.item];
          work.trackHitStart[rank] = candidateAt(entry.item).hitCount;
        });
    team.scan(work.trackHitStart, count);
    team.once([&] { work.counters->summary.tracks = count; });
  }
};

}  // namespace hairtrigger
