// Chooses tracks among the candidates: the long ones, then those of three hits in the light of them.
#pragma once

#include "kernels/core/sort.hpp"
#include "kernels/pixel/hits.hpp"
#include "kernels/tracks/contest.hpp"
#include "kernels/tracks/cost.hpp"
#include "kernels/tracks/holes.hpp"

namespace hairtrigger {

struct Select : Stage {
  static constexpr const char* kName = "select";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    TracksAlongBeam beam;
    BucketSort sort;
    std::array<uint32_t, kRounds + 1> listed;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    const TrackSettings& settings = context.settings.tracks;
    const CostSettings& cost = settings.cost;
    const bool wantLoose = settings.minQuality == Quality::loose;
    team.forEach(kRounds + 1, [&](uint32_t round) { shared.listed[round] = 0; });
    Contest<Team> contest(team, shared.listed.data(), settings, work);

    contest.enter([](const Candidate& candidate) { return candidate.hitCount > 3; });
    contest.run(cost.maxTight);

    shared.beam.fill(team, settings, work, lesser(work.counters->accepted, work.capacity.tracks));
    contest.enter([&](Candidate& candidate) {
      if (candidate.hitCount > 3) return false;
      candidate.cost += shared.beam.cost(settings, candidate.helix);
      return contest.mayWin(candidate, wantLoose ? cost.maxLoose : cost.maxTight);
    });
    contest.forEachContender([&](Candidate& candidate) {
      candidate.cost += cost.hole * static_cast<float>(countHoles(context, work, candidate));
    });
    contest.run(cost.maxTight);

    // Loose tracks come last, so that publishing them changes no other.
    if (wantLoose) {
      contest.enter([](const Candidate& candidate) { return !candidate.accepted; });
      contest.run(cost.maxLoose);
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
          return candidateAt(i).quality >= settings.minQuality ? abs(candidateAt(i).helix.invPt) : BucketSort::kLeftOut;
        },
        [&](uint32_t first, uint32_t second) {
          const Candidate& a = candidateAt(first);
          const Candidate& b = candidateAt(second);
          if (a.hitCount != b.hitCount) return a.hitCount > b.hitCount;
          uint32_t k = 0;
          while (k + 1 < a.hitCount && a.hits[k] == b.hits[k]) ++k;
          return hitBefore(work, a.hits[k], b.hits[k]);
        },
        [&](uint32_t rank, uint32_t i) {
          work.tracks[rank] = work.accepted[i];
          work.trackHitStart[rank] = candidateAt(i).hitCount;
        });
    team.scan(work.trackHitStart, count);
    team.once([&] { work.counters->summary.tracks = count; });
  }
};

}  // namespace hairtrigger
