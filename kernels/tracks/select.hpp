// Chooses tracks among the candidates. They compete for hits: the longer wins, then the cheaper.
#pragma once

#include "kernels/core/sort.hpp"
#include "kernels/pixel/hits.hpp"
#include "kernels/tracks/cost.hpp"
#include "kernels/tracks/holes.hpp"

namespace hairtrigger {

HOST_DEVICE uint32_t usableCandidates(const Work& work) {
  return work.counters->candidates <= work.capacity.candidates ? work.counters->candidates : 0;
}

struct Select : Stage {
  static constexpr const char* kName = "select";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    TracksAlongBeam beam;
    BucketSort sort;
    uint32_t contenders;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    const TrackSettings& settings = context.settings.tracks;
    Contest<Team> contest{team, shared.contenders, settings, work};
    contest.run(settings.cost.maxTight, [](const Candidate& candidate) { return candidate.hitCount > 3; });
    shared.beam.fill(team, settings, work, lesser(team.agree(work.counters->accepted), work.capacity.tracks));
    const bool wantLoose = settings.minQuality == Quality::loose;
    contest.run(settings.cost.maxTight, [&](Candidate& candidate) {
      if (candidate.hitCount > 3) return false;
      candidate.cost += shared.beam.cost(settings, candidate.helix);
      if (contest.mayWin(candidate, wantLoose ? settings.cost.maxLoose : settings.cost.maxTight)) {
        candidate.cost += settings.cost.hole * static_cast<float>(countHoles(context, work, candidate));
      }
      return true;
    });
    // Loose tracks come last, so that publishing them changes no other.
    if (wantLoose) contest.run(settings.cost.maxLoose, [](const Candidate& /*candidate*/) { return true; });
    order(team, shared, settings, work);
  }

 private:
  /// Gives what a greedy pass from the best candidate down would, in rounds: each candidate bids for its hits, and
  /// one that wins all that are free takes them.
  template <class Team>
  struct Contest {
    static constexpr uint32_t kMaxRounds = 64;  ///< of one run; ordinary events need under 10

    Team& team;
    uint32_t& listed;
    const TrackSettings& settings;
    const Work& work;
    uint32_t round = 0;

    template <class Enters>
    HOST_DEVICE void run(float maxCost, Enters enters) {
      uint32_t* list = work.contenders;
      uint32_t* previous = list + work.capacity.candidates;
      team.once([&] { listed = 0; });
      team.forEach(usableCandidates(work), [&](uint32_t index) {
        Candidate& candidate = work.candidates[index];
        if (!candidate.accepted && enters(candidate) && bid(candidate, maxCost)) list[Team::append(listed)] = index;
      });
      for (uint32_t left = kMaxRounds, count = 0; left > 0 && (count = team.agree(listed)) > 0; --left) {
        team.forEach(count, [&](uint32_t i) { acceptIfWinner(list[i]); });
        ++round;
        previous = std::exchange(list, previous);
        team.forEach(count, [&](uint32_t i) {
          if (i == 0) listed = 0;
          const Candidate& candidate = work.candidates[previous[i]];
          for (uint32_t k = 0; candidate.accepted && k < candidate.hitCount; ++k) work.taken[candidate.hits[k]] = 1;
        });
        team.forEach(count, [&](uint32_t i) {
          Candidate& candidate = work.candidates[previous[i]];
          if (!candidate.accepted && bid(candidate, maxCost)) list[Team::append(listed)] = previous[i];
        });
      }
      ++round;
    }

    [[nodiscard]] HOST_DEVICE uint32_t sharedHits(const Candidate& candidate) const {
      uint32_t shared = 0;
      for (uint32_t k = 0; k < candidate.hitCount; ++k) shared += work.taken[candidate.hits[k]];
      return shared;
    }

    [[nodiscard]] HOST_DEVICE float costOf(const Candidate& candidate, uint32_t shared) const {
      return fma(settings.cost.sharedHit, static_cast<float>(shared), candidate.cost);
    }

    /// Lower is better, and a later round beats all earlier ones. The last bits break ties by content.
    [[nodiscard]] HOST_DEVICE uint64_t bidOf(const Candidate& candidate, float cost) const {
      constexpr float kLeastCost = -100;
      const float merit = settings.ranking == Ranking::tip ? abs(candidate.helix.tip) : greater(cost - kLeastCost, 0.F);
      return uint64_t{0xFE - round} << 56 | uint64_t{kMaxTrackHits - candidate.hitCount} << 52 |
             uint64_t{std::bit_cast<uint32_t>(merit)} << 21 | (candidate.digest & 0x1FFFFF);
    }

    [[nodiscard]] HOST_DEVICE bool mayWin(const Candidate& candidate, float maxCost) const {
      const uint32_t shared = sharedHits(candidate);
      return shared <= (candidate.hitCount == 3 ? settings.threeHits : settings.moreHits).maxSharedHits &&
             costOf(candidate, shared) <= maxCost;
    }

    [[nodiscard]] HOST_DEVICE bool bid(const Candidate& candidate, float maxCost) const {
      if (!mayWin(candidate, maxCost)) return false;
      const uint64_t offer = bidOf(candidate, costOf(candidate, sharedHits(candidate)));
      for (uint32_t k = 0; k < candidate.hitCount; ++k) Team::lower(work.bids[candidate.hits[k]], offer);
      return true;
    }

    HOST_DEVICE void acceptIfWinner(uint32_t index) const {
      Candidate& candidate = work.candidates[index];
      const float cost = costOf(candidate, sharedHits(candidate));
      const uint64_t offer = bidOf(candidate, cost);
      bool wins = true;
      for (uint32_t k = 0; k < candidate.hitCount; ++k) {
        wins &= (work.taken[candidate.hits[k]] != 0) | (work.bids[candidate.hits[k]] == offer);
      }
      if (!wins) return;
      candidate.accepted = true;
      candidate.quality = cost > settings.cost.maxTight        ? Quality::loose
                          : cost > settings.cost.maxHighPurity ? Quality::tight
                                                               : Quality::highPurity;
      const uint32_t place = Team::append(work.counters->accepted);
      if (place < work.capacity.tracks) work.accepted[place] = index;
    }
  };

  /// Sorts the tracks to publish by falling pT.
  template <class Team>
  HOST_DEVICE static void order(Team& team, Shared& shared, const TrackSettings& settings, const Work& work) {
    const auto candidateAt = [&](uint32_t i) -> const Candidate& { return work.candidates[work.accepted[i]]; };
    const uint32_t count = shared.sort(
        team, work.counters->accepted <= work.capacity.tracks ? work.counters->accepted : 0, {0, 4},
        reinterpret_cast<BucketSort::Entry*>(work.scratch),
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
