// Lets any thread through, but only once in each interval.
#pragma once

#include <atomic>
#include <chrono>

namespace hairtrigger {

class RateLimit {
 public:
  using Clock = std::chrono::steady_clock;

  RateLimit() = default;
  explicit RateLimit(Clock::duration interval) : interval_(interval) {}

  bool allow() {
    const auto now = Clock::now();
    auto next = next_.load(std::memory_order_relaxed);
    return now >= next && next_.compare_exchange_strong(next, now + interval_);
  }

 private:
  Clock::duration interval_ = std::chrono::seconds(5);
  std::atomic<Clock::time_point> next_;
};

}  // namespace hairtrigger
