// The vertex finder's view of the tracks, and its working memory.
#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/core/sort.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

/// Hands out a team's fast memory while it lasts, then the event's scratch memory.
class Scratch {
 public:
  /// Holds all arrays of the vertex finder.
  static size_t bytesFor(size_t tracks) { return 160 * tracks + 32 * Arena::kAlignment; }

  HOST_DEVICE Scratch(std::byte* fast, size_t fastSize, std::byte* slow)
      : fast_(fast), slow_(slow), fastSize_(fastSize) {}

  template <class T>
  HOST_DEVICE T* take(size_t count) {
    T* array = nullptr;
    if (fast_.used() + count * sizeof(T) <= fastSize_) {
      fast_.take(array, count);
    } else {
      slow_.take(array, count);
    }
    return array;
  }

 private:
  Arena fast_, slow_;
  size_t fastSize_;
};

struct alignas(16) BeamTrack {
  float z, variance, weight, invSigma;
};

/// In order of z, then of the output, so that a loop over them adds in the same order everywhere.
struct BeamTracks {
  uint32_t count;
  const BeamTrack* tracks;
  uint32_t* cluster;  ///< a clustering sets each to a number below `count`, or to kNone
  BucketSort::Buckets bucketOf;
  const uint32_t* bucketStart;

  /// Calls visit(j, track j, whether it is within `reach` of z) for those that are, and a few more.
  template <class Visit>
  HOST_DEVICE void forEachNear(float z, float reach, Visit visit) const {
    constexpr float kRounding = 1e-4F;
    const uint32_t end = bucketStart[bucketOf(z + reach + kRounding) + 1];
    for (uint32_t j = bucketStart[bucketOf(z - reach - kRounding)]; j < end; ++j) {
      const BeamTrack other = tracks[j];
      visit(j, other, abs(other.z - z) <= reach);
    }
  }
};

}  // namespace hairtrigger
