#include "monitoring/histogram.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace hairtrigger {
namespace {

// A bin is a float's exponent and the first 7 bits of its mantissa.
constexpr unsigned kDroppedBits = 16;

constexpr size_t binOf(uint64_t nanoseconds) {
  return std::bit_cast<uint32_t>(static_cast<float>(nanoseconds)) >> kDroppedBits;
}

float upperEdge(size_t bin) { return std::bit_cast<float>(static_cast<uint32_t>(bin + 1) << kDroppedBits); }

}  // namespace

LatencyHistogram::LatencyHistogram() : bins_(binOf(INT64_MAX) + 1) {}

void LatencyHistogram::add(std::chrono::nanoseconds latency) {
  const auto value = static_cast<uint64_t>(std::max<int64_t>(latency.count(), 0));
  bins_[binOf(value)].fetch_add(1, std::memory_order_relaxed);
  for (uint64_t seen = max_; value > seen && !max_.compare_exchange_weak(seen, value);) {
  }
}

uint64_t LatencyHistogram::count() const { return std::accumulate(bins_.begin(), bins_.end(), uint64_t{0}); }

std::chrono::nanoseconds LatencyHistogram::quantile(double fraction) const {
  const auto wanted = static_cast<uint64_t>(std::ceil(fraction * static_cast<double>(count())));
  size_t bin = 0;
  for (uint64_t below = bins_[0]; below < wanted;) below += bins_[++bin];
  return std::chrono::nanoseconds(std::min(static_cast<uint64_t>(upperEdge(bin)), max_.load()));
}

}  // namespace hairtrigger
