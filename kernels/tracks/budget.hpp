// Bounds the combinatorial work on an event by counting steps. Whether a limit is passed depends on totals alone.
#pragma once

#include "kernels/work.hpp"

namespace hairtrigger {

/// Whether the search has passed a limit or a capacity. Once true it stays true, so a stale answer costs only time.
template <class Read>
HOST_DEVICE bool searchAbandoned(const Context& context, const Work& work, Read read) {
  const Counters& counters = *work.counters;
  const Limits& limits = context.settings.limits;
  return (read(counters.steps) > limits.steps) | (read(counters.doublets) > limits.doublets) |
         (read(counters.triplets) > work.capacity.triplets) | (read(counters.crowded) != 0);
}

/// As the earlier stages left it.
HOST_DEVICE bool searchAbandoned(const Context& context, const Work& work) {
  return searchAbandoned(context, work, [](auto value) { return value; });
}

/// With what other teams have reported. Too slow for every member to call.
template <class Team>
HOST_DEVICE bool searchAbandonedByNow(const Context& context, const Work& work) {
  return searchAbandoned(context, work, [](const auto& value) { return Team::peek(value); });
}

HOST_DEVICE bool chainsOverflow(const Context& context, const Counters& counters, const Capacity& capacity) {
  bool full = false;
  for (uint32_t length = 3; length <= context.maxHits; ++length)
    full |= !capacity.poolHolds(length, counters.chains[length]);
  return full;
}

/// For stages that run after all steps are counted and all chains are made.
HOST_DEVICE bool chainsAbandoned(const Context& context, const Work& work) {
  return searchAbandoned(context, work) || chainsOverflow(context, *work.counters, work.capacity);
}

/// For stages that run after all candidates are made.
HOST_DEVICE bool candidatesAbandoned(const Context& context, const Work& work) {
  return chainsAbandoned(context, work) || work.counters->candidates > work.capacity.candidates;
}

HOST_DEVICE uint32_t usableTriplets(const Context& context, const Work& work) {
  return searchAbandoned(context, work) ? 0 : work.counters->triplets;
}

/// One member's count of steps, which it reports now and then. Each member stops when it likes.
template <class Team>
class Budget {
 public:
  HOST_DEVICE Budget(const Context& context, const Work& work) : context_(context), work_(work) {}

  /// False once the search is abandoned.
  HOST_DEVICE bool spend(uint32_t steps) {
    unreported_ += steps;
    if (unreported_ < kReportAt) [[likely]] {
      return true;
    }
    if (searchAbandonedByNow<Team>(context_, work_)) {
      unreported_ = kReportAt;
      return false;
    }
    Team::add(work_.counters->steps, uint64_t{unreported_});
    unreported_ = 0;
    return true;
  }

  /// All members call it at the end of the stage.
  HOST_DEVICE void settle(Team& team) { team.addUp(work_.counters->steps, unreported_); }

 private:
  static constexpr uint32_t kReportAt = 4096;

  const Context& context_;
  const Work& work_;
  uint32_t unreported_ = 0;
};

/// For loops that hold barriers, where the members must report and stop together. So they all make the same calls, and
/// go by a bound on the team's steps that each of them knows.
template <class Team>
class TeamBudget {
 public:
  /// `verdict` is a word of the team's fast memory.
  HOST_DEVICE TeamBudget(Team& team, uint32_t& verdict, const Context& context, const Work& work)
      : team_(team), verdict_(verdict), context_(context), work_(work) {}

  [[nodiscard]] HOST_DEVICE bool abandoned() const { return abandoned_; }

  HOST_DEVICE void countSteps(uint32_t ofMember) { steps_ += ofMember; }
  HOST_DEVICE void countDoublets(uint32_t ofTeam) { doublets_ += ofTeam; }

  /// Must follow the counts of a round, in which the team took at most so many steps.
  HOST_DEVICE void endRound(uint32_t mostSteps) {
    mostUnits_ += mostSteps / kStepsInUnit + 1;
    if (mostUnits_ >= kReportAt) report(true);
  }

  HOST_DEVICE void abandonAsCrowded() {
    team_.once([&] { Team::raise(work_.counters->crowded, 1); });
    abandoned_ = true;
  }

  /// At the end of the stage.
  HOST_DEVICE void settle() { report(false); }

 private:
  static constexpr uint32_t kStepsInUnit = 1024, kReportAt = 1 << 18;

  HOST_DEVICE void report(bool goingOn) {
    if (mostUnits_ == 0) return;
    team_.addUp(work_.counters->steps, steps_);
    team_.once([&] {
      Team::add(work_.counters->doublets, uint64_t{doublets_});
      verdict_ = goingOn && searchAbandonedByNow<Team>(context_, work_);
    });
    abandoned_ |= team_.agree(verdict_) != 0;  // the next report may follow at once
    steps_ = doublets_ = mostUnits_ = 0;
  }

  Team& team_;
  uint32_t& verdict_;
  const Context& context_;
  const Work& work_;
  uint32_t steps_ = 0, doublets_ = 0, mostUnits_ = 0;  ///< not yet reported
  bool abandoned_ = false;
};

}  // namespace hairtrigger
