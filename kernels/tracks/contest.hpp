// Candidates compete for hits: the longer wins, then the cheaper.
//
// The outcome is that of a greedy pass from the best candidate down, reached in rounds: each candidate bids for its
// hits, and one that wins all that are still free takes them.
#pragma once

#include "kernels/pixel/hit_order.hpp"

namespace hairtrigger {

HOST_DEVICE uint32_t usableCandidates(const Work& work) {
  return work.counters->candidates <= work.capacity.candidates ? work.counters->candidates : 0;
}

HOST_DEVICE const TrackCuts& cutsFor(const TrackSettings& settings, uint32_t hitCount) {
  return hitCount > 3 ? settings.moreHits : hitCount == 3 ? settings.threeHits : settings.twoHits;
}

/// In the order that they are held.
enum class Heat : uint8_t { longTracks, shortTracks, looseTracks };

HOST_DEVICE Heat lastHeat(const TrackSettings& settings) {
  return settings.minQuality == Quality::loose ? Heat::looseTracks : Heat::shortTracks;
}

HOST_DEVICE float maxCostIn(Heat heat, const CostSettings& cost) {
  return heat == Heat::looseTracks ? cost.maxLoose : cost.maxTight;
}

inline constexpr uint32_t kRoundsPerHeat = 84;  ///< ordinary events need under 10

/// Of each round's contenders, in a team's fast memory.
using RoundCounts = std::array<uint32_t, kRoundsPerHeat>;

template <class Team>
class Contest {
 public:
  HOST_DEVICE Contest(Heat heat, const TrackSettings& settings, const Work& work)
      : settings_(settings),
        work_(work),
        round_(static_cast<uint32_t>(heat) * kRoundsPerHeat),
        maxCost_(maxCostIn(heat, settings.cost)) {}

  /// Places the candidate's first bid and lists it, if it may win. Any team may call it before the heat is run.
  HOST_DEVICE void enter(uint32_t index, const Candidate& candidate, uint32_t& listed) const {
    const uint32_t* hits = candidate.hits;
    uint32_t digest = 0;
    for (uint32_t k = 0; k < candidate.hitCount; ++k) digest = scrambled(digest + hitDigest(work_, hits[k]));
    const uint32_t last = candidate.hitCount - 1;
    const Contender contender{{hits[0], hits[1], hits[lesser(last, 2U)], hits[lesser(last, 3U)]},
                              index,
                              candidate.cost,
                              abs(candidate.helix.tip),
                              digest >> 8,
                              candidate.hitCount};
    if (bid(contender)) work_.contenders[Team::append(listed)] = contender;
  }

  /// For the `count` that entered.
  HOST_DEVICE void run(Team& team, RoundCounts& listed, uint32_t count) {
    if (count == 0) return;
    team.forEach(kRoundsPerHeat, [&](uint32_t round) { listed[round] = 0; });
    Contender* bidders = work_.contenders;
    Contender* next = bidders + work_.capacity.candidates;
    for (uint32_t round = 0; round + 1 < kRoundsPerHeat && count > 0; ++round) {
      team.forEach(count, [&](uint32_t i) {
        if (accept(loaded(bidders[i]))) bidders[i].hitCount = 0;
      });
      ++round_;
      team.forEach(count, [&](uint32_t i) {
        const Contender contender = loaded(bidders[i]);
        if (contender.hitCount != 0 && bid(contender)) next[Team::append(listed[round])] = contender;
      });
      count = listed[round];
      next = std::exchange(bidders, next);
    }
    if (count > 0) team.once([&] { work_.counters->crowded = 1; });
  }

  [[nodiscard]] HOST_DEVICE bool mayWin(uint32_t hitCount, float cost, uint32_t sharedHits) const {
    return (sharedHits <= cutsFor(settings_, hitCount).maxSharedHits) & (costOf(cost, sharedHits) <= maxCost_);
  }

  /// In an earlier round: winners of this one may be marking their hits right now.
  [[nodiscard]] HOST_DEVICE bool isTaken(uint32_t hit) const { return work_.claims[hit].takenIn < round_; }

 private:
  /// Calls visit(hit, whether it is new): a short candidate's last hit is repeated, which saves a branch.
  template <class Visit>
  HOST_DEVICE void forEachHit(const Contender& contender, Visit visit) const {
    visit(contender.hits[0], true);
    visit(contender.hits[1], true);
    visit(contender.hits[2], contender.hitCount > 2);
    visit(contender.hits[3], contender.hitCount > 3);
    NOT_UNROLLED for (uint32_t k = 4; k < contender.hitCount; ++k)
        visit(work_.candidates[contender.candidate].hits[k], true);
  }

  [[nodiscard]] HOST_DEVICE float costOf(float cost, uint32_t sharedHits) const {
    return fma(settings_.cost.sharedHit, static_cast<float>(sharedHits), cost);
  }

  /// Lower is better, and a later round beats all earlier ones. The last bits break ties by content.
  [[nodiscard]] HOST_DEVICE uint64_t offerOf(const Contender& contender, uint32_t sharedHits) const {
    const auto bits =
        std::bit_cast<uint32_t>(settings_.ranking == Ranking::tip ? contender.tip : costOf(contender.cost, sharedHits));
    const uint32_t ordered = bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    return uint64_t{3 * kRoundsPerHeat - round_} << 56 | uint64_t{kMaxTrackHits - contender.hitCount} << 52 |
           uint64_t{ordered} << 20 | static_cast<uint32_t>(contender.digest) >> 4;
  }

  [[nodiscard]] HOST_DEVICE bool bid(const Contender& contender) const {
    Claim* claims = work_.claims;
    uint32_t shared = 0;
    if (round_ > 0) forEachHit(contender, [&](uint32_t hit, bool isNew) { shared += isNew & isTaken(hit); });
    if (!mayWin(contender.hitCount, contender.cost, shared)) return false;
    const uint64_t offer = offerOf(contender, shared);
    forEachHit(contender, [&](uint32_t hit, bool /*isNew*/) { Team::lower(claims[hit].bestBid, offer); });
    return true;
  }

  /// If it has the best bid on each of its hits that is free.
  [[nodiscard]] HOST_DEVICE bool accept(const Contender& contender) const {
    Claim* claims = work_.claims;
    uint32_t shared = 0;
    uint64_t bestBid = ~uint64_t{0};
    forEachHit(contender, [&](uint32_t hit, bool isNew) {
      const Claim claim = loaded(claims[hit]);
      shared += isNew & (claim.takenIn < round_);
      bestBid = claim.takenIn < round_ ? bestBid : lesser(bestBid, claim.bestBid);
    });
    if (bestBid < offerOf(contender, shared)) return false;
    forEachHit(contender, [&](uint32_t hit, bool /*isNew*/) { Team::lower(claims[hit].takenIn, round_); });
    const float cost = costOf(contender.cost, shared);
    Candidate& candidate = work_.candidates[contender.candidate];
    candidate.accepted = true;
    candidate.quality = cost > settings_.cost.maxTight        ? Quality::loose
                        : cost > settings_.cost.maxHighPurity ? Quality::tight
                                                              : Quality::highPurity;
    const uint32_t place = Team::append(work_.counters->accepted);
    if (place < work_.capacity.tracks) work_.accepted[place] = contender.candidate;
    return true;
  }

  const TrackSettings& settings_;
  const Work& work_;
  uint32_t round_;  ///< counted through all heats
  float maxCost_;
};

}  // namespace hairtrigger
