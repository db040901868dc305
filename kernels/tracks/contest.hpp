// Candidates compete for hits: the longer wins, then the cheaper.
//
// The outcome is that of a greedy pass from the best candidate down, reached in rounds: each candidate bids for its
// hits, and one that wins all that are still free takes them.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

inline constexpr uint32_t kRoundsPerRun = 80;  ///< ordinary events need under 10
inline constexpr uint32_t kRounds = 3 * (kRoundsPerRun + 1);

template <class Team>
class Contest {
 public:
  /// `listed` counts each round's contenders, and starts as kRounds + 1 zeros. It serves three runs.
  HOST_DEVICE Contest(Team& team, uint32_t* listed, const TrackSettings& settings, const Work& work)
      : team_(team), listed_(listed), settings_(settings), work_(work) {}

  /// Lists the candidates for the next run.
  template <class Enters>
  HOST_DEVICE void enter(Enters enters) {
    const uint32_t count = work_.counters->candidates;
    team_.forEach(count <= work_.capacity.candidates ? count : 0, [&](uint32_t index) {
      Team::appendIf(enters(work_.candidates[index]), listed_[round_], list(round_), index);
    });
  }

  template <class Visit>
  HOST_DEVICE void forEachContender(Visit visit) {
    team_.forEach(listed_[round_], [&](uint32_t i) { visit(work_.candidates[list(round_)[i]]); });
  }

  HOST_DEVICE void run(float maxCost) {
    for (uint32_t left = kRoundsPerRun; left > 0 && listed_[round_] > 0; --left) {
      const uint32_t earlier = round_++;
      team_.forEach(listed_[earlier], [&](uint32_t i) {
        const uint32_t index = list(earlier)[i];
        const Candidate& candidate = work_.candidates[index];
        if (candidate.accepted || !mayWin(candidate, maxCost)) return;
        const uint64_t offer = bidOf(candidate, costOf(candidate, sharedHits(candidate)));
        for (uint32_t k = 0; k < candidate.hitCount; ++k) Team::lower(work_.bids[candidate.hits[k]], offer);
        list(round_)[Team::append(listed_[round_])] = index;
      });
      team_.forEach(listed_[round_], [&](uint32_t i) { acceptIfWinner(list(round_)[i]); });
    }
    if (listed_[round_] > 0) team_.once([&] { work_.counters->crowded = 1; });
    ++round_;
  }

  [[nodiscard]] HOST_DEVICE bool mayWin(const Candidate& candidate, float maxCost) const {
    const uint32_t shared = sharedHits(candidate);
    return (shared <= (candidate.hitCount == 3 ? settings_.threeHits : settings_.moreHits).maxSharedHits) &
           (costOf(candidate, shared) <= maxCost);
  }

 private:
  [[nodiscard]] HOST_DEVICE uint32_t* list(uint32_t round) const {
    return work_.contenders + size_t{round % 2} * work_.capacity.candidates;
  }

  /// In an earlier round: winners of this one may be marking their hits right now.
  [[nodiscard]] HOST_DEVICE bool isTaken(uint32_t hit) const { return work_.takenIn[hit] < round_; }

  [[nodiscard]] HOST_DEVICE uint32_t sharedHits(const Candidate& candidate) const {
    const uint32_t* hits = candidate.hits;
    uint32_t shared = isTaken(hits[0]) + isTaken(hits[1]) + isTaken(hits[2]);
    for (uint32_t k = 3; k < candidate.hitCount; ++k) shared += isTaken(hits[k]);
    return shared;
  }

  [[nodiscard]] HOST_DEVICE float costOf(const Candidate& candidate, uint32_t shared) const {
    return fma(settings_.cost.sharedHit, static_cast<float>(shared), candidate.cost);
  }

  /// Lower is better, and a later round beats all earlier ones. The last bits break ties by content.
  [[nodiscard]] HOST_DEVICE uint64_t bidOf(const Candidate& candidate, float cost) const {
    const auto bits = std::bit_cast<uint32_t>(settings_.ranking == Ranking::tip ? abs(candidate.helix.tip) : cost);
    const uint32_t ordered = bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    return uint64_t{kRounds - round_} << 56 | uint64_t{kMaxTrackHits - candidate.hitCount} << 52 |
           uint64_t{ordered} << 20 | candidate.digest >> 12;
  }

  HOST_DEVICE void acceptIfWinner(uint32_t index) const {
    Candidate& candidate = work_.candidates[index];
    const uint32_t* hits = candidate.hits;
    const uint32_t length = candidate.hitCount;
    const float cost = costOf(candidate, sharedHits(candidate));
    const uint64_t offer = bidOf(candidate, cost);
    const auto holds = [&](uint32_t k) { return isTaken(hits[k]) | (work_.bids[hits[k]] == offer); };
    bool wins = holds(0) & holds(1) & holds(2);
    for (uint32_t k = 3; k < length; ++k) wins &= holds(k);
    if (!wins) return;
    for (uint32_t k = 0; k < length; ++k) Team::lower(work_.takenIn[hits[k]], round_);
    candidate.accepted = true;
    candidate.quality = cost > settings_.cost.maxTight        ? Quality::loose
                        : cost > settings_.cost.maxHighPurity ? Quality::tight
                                                              : Quality::highPurity;
    const uint32_t place = Team::append(work_.counters->accepted);
    if (place < work_.capacity.tracks) work_.accepted[place] = index;
  }

  Team& team_;
  uint32_t* listed_;
  const TrackSettings& settings_;
  const Work& work_;
  uint32_t round_ = 0;
};

}  // namespace hairtrigger
