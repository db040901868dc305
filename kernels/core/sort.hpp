// Sorting by a team.
#pragma once

#include "kernels/core/math.hpp"

namespace hairtrigger {

/// Puts items into buckets by key, then ranks each within its bucket. Its memory belongs in a stage's Shared.
struct BucketSort {
  static constexpr uint32_t kBuckets = 2048;
  static constexpr float kLeftOut = 3e38F;

  struct Entry {
    float key;
    uint32_t item;
  };

  class Buckets {
   public:
    HOST_DEVICE explicit Buckets(Interval<float> range)
        : low_(range.low), scale_(kBuckets / (range.high - range.low)) {}

    HOST_DEVICE uint32_t operator()(float key) const {
      return static_cast<uint32_t>(static_cast<int32_t>(clamped((key - low_) * scale_, 0.F, kBuckets - 1.F)));
    }

   private:
    float low_, scale_;
  };

  /// After a sort, the ranks of each bucket's items begin here.
  std::array<uint32_t, kBuckets + 2> start;

  /// Calls place(rank, item) for the items below `count` whose keyOf(item) is not kLeftOut, and returns their number.
  /// It is quick if keys spread over `range`. tieBreak(a, b) orders items of equal key. `entries` holds `count`.
  template <class Team, class KeyOf, class TieBreak, class Place>
  HOST_DEVICE uint32_t operator()(Team& team, uint32_t count, Interval<float> range, Entry* entries, KeyOf keyOf,
                                  TieBreak tieBreak, Place place) {
    const Buckets bucketOf(range);
    const auto forEachKey = [&](auto body) {
      team.forEach(count, [&](uint32_t item) {
        const float key = keyOf(item);
        if (key != kLeftOut) body(Entry{key, item}, start[bucketOf(key) + 1]);
      });
    };
    team.forEach(kBuckets + 1, [&](uint32_t bucket) { start[bucket] = 0; });
    forEachKey([](Entry, uint32_t& size) { Team::add(size, 1U); });
    const uint32_t total = team.scan(start.data() + 1, kBuckets);
    forEachKey([&](Entry entry, uint32_t& next) { entries[Team::add(next, 1U)] = entry; });
    // Each bucket's entry, one past its own, has now moved to the start of the next.
    team.forEach(total, [&](uint32_t i) {
      const Entry entry = entries[i];
      const uint32_t bucket = bucketOf(entry.key);
      const uint32_t first = start[bucket];
      uint32_t rank = first;
      for (uint32_t j = first; j < start[bucket + 1]; ++j) {
        const Entry other = entries[j];
        rank += other.key < entry.key || (other.key == entry.key && j != i && tieBreak(other.item, entry.item));
      }
      place(rank, entry.item);
    });
    return total;
  }
};

}  // namespace hairtrigger
