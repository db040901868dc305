// Numbers of objects, gathered from SIMD masks without a branch for each.
#pragma once

#include <vector>

#include "kernels/core/sort.hpp"

namespace hairtrigger::trigger {

class IndexList {
 public:
  /// Appends first + n for each bit n of a pack's lanes.
  void appendLanes(uint32_t first, uint32_t lanes) {
    static constexpr auto kSetBits = [] {
      std::array<std::array<uint8_t, kMaxLanes>, 1U << kMaxLanes> table{};
      for (uint32_t mask = 0; mask < table.size(); ++mask) {
        for (uint32_t rest = mask, i = 0; rest != 0; rest &= rest - 1) table[mask][i++] = std::countr_zero(rest);
      }
      return table;
    }();
    makeRoom(size_ + kMaxLanes);
    const __m256i offsets =
        _mm256_cvtepu8_epi32(_mm_loadu_si64(&kSetBits[lanes]));  // NOLINT(portability-simd-intrinsics)
    (Numbers(offsets) + first).store_unaligned(&numbers_[size_]);
    size_ += countBits(lanes);
  }

  /// New entries hold anything.
  void resize(size_t size) {
    makeRoom(size);
    size_ = size;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] View<uint32_t> view() const { return {numbers_.data(), size_}; }
  uint32_t& operator[](size_t i) { return numbers_[i]; }

 private:
  using Numbers = xsimd::batch<uint32_t, Pack::arch_type>;

  void makeRoom(size_t size) {
    if (size > numbers_.size()) [[unlikely]]
      numbers_.resize(2 * size);
  }

  std::vector<uint32_t> numbers_;
  size_t size_ = 0;
};

/// How many of some falling values reach the threshold.
inline size_t countFrom(View<float> falling, float threshold) {
  return partitionPoint(0, static_cast<uint32_t>(falling.size()), [&](uint32_t i) { return falling[i] >= threshold; });
}

}  // namespace hairtrigger::trigger
