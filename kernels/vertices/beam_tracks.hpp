// The vertex finder's view of the tracks, and its working memory.
#pragma once

#include <utility>

#include "kernels/core/sort.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

/// Hands out the vertex finder's arrays in turn.
class Scratch {
 public:
  /// Holds them all: 28 bytes a track throughout, and 56 for the fit, which is more than any clustering takes.
  HOST_DEVICE static size_t bytesFor(size_t tracks) { return 84 * tracks + 16 * kAlignment; }

  HOST_DEVICE explicit Scratch(std::byte* memory) : next_(memory) {}

  template <class T>
  HOST_DEVICE T* take(uint32_t count) {
    const auto bytes = static_cast<uint32_t>(count * sizeof(T));
    return reinterpret_cast<T*>(std::exchange(next_, next_ + (bytes + kAlignment - 1) / kAlignment * kAlignment));
  }

 private:
  static constexpr uint32_t kAlignment = 16;

  std::byte* next_;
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
