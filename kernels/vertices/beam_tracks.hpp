// The vertex finder's view of the tracks, and its working memory.
#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

using Scratch = AlignedArena<16>;

/// Holds all the arrays: 28 bytes a track throughout, and 56 for the fit, which is more than any clustering takes.
HOST_DEVICE size_t scratchBytes(size_t tracks) { return 84 * tracks + 16 * Scratch::kAlignment; }

struct alignas(16) BeamTrack {
  float z, variance, weight, invSigma;
};

/// In order of z, then of the output, so that a loop over them adds in the same order everywhere.
struct BeamTracks {
  static constexpr uint32_t kMostNear = 512;

  uint32_t count;
  const BeamTrack* tracks;
  uint32_t* cluster;  ///< a clustering sets each to a number below `count`, or to kNone
  BucketSort::Buckets bucketOf;
  const uint32_t* bucketStart;

  /// `size` tracks from `first` on, whose indices are multiples of `stride`.
  struct Window {
    float z, reach;
    uint32_t first, size, stride;

    [[nodiscard]] HOST_DEVICE bool samples(uint32_t track) const { return (track & (stride - 1)) == 0; }
  };

  /// Those within `reach` of z, and a few more. Of more than kMostNear, every 2nd, 4th... stands for the others, so
  /// that a heavy-ion vertex does not cost the square of its tracks.
  [[nodiscard]] HOST_DEVICE Window near(float z, float reach) const {
    constexpr float kRounding = 1e-4F;
    const uint32_t first = bucketStart[bucketOf(z - reach - kRounding)];
    const uint32_t end = bucketStart[bucketOf(z + reach + kRounding) + 1];
    uint32_t shift = 0;
    while (kMostNear << shift < end - first) ++shift;
    const auto multiplesBelow = [&](uint32_t index) { return (index + bitsBelow(shift)) >> shift; };
    return {z, reach, multiplesBelow(first) << shift, multiplesBelow(end) - multiplesBelow(first), 1U << shift};
  }

  /// Calls visit(j, track j, whether it is within reach).
  template <class Visit>
  HOST_DEVICE void forEachIn(const Window& window, Visit visit) const {
    for (uint32_t k = 0, j = window.first; k < window.size; ++k, j += window.stride) {
      const BeamTrack other = tracks[j];
      visit(j, other, abs(other.z - window.z) <= window.reach);
    }
  }
};

}  // namespace hairtrigger
