// A count that any thread may raise or read.
#pragma once

#include <atomic>
#include <cstdint>

namespace hairtrigger {

/// Has a cache line to itself, so that threads which raise different counters do not slow each other.
class alignas(64) Counter {
 public:
  void add(std::uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  [[nodiscard]] std::uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::uint64_t> value_ = 0;
};

}  // namespace hairtrigger
