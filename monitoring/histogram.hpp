// A histogram of durations, in fixed memory, that any thread may fill.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <vector>

namespace hairtrigger {

class LatencyHistogram {
 public:
  LatencyHistogram();

  void add(std::chrono::nanoseconds latency);

  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] std::chrono::nanoseconds max() const { return std::chrono::nanoseconds(max_); }

  /// The latency that this fraction of the entries do not exceed: never too low, and at most 1 % too high.
  [[nodiscard]] std::chrono::nanoseconds quantile(double fraction) const;

 private:
  std::vector<std::atomic<std::uint64_t>> bins_;
  std::atomic<std::uint64_t> max_ = 0;
};

}  // namespace hairtrigger
