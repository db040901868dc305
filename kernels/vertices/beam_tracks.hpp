// The vertex finder's view of the tracks, and its working arrays.
#pragma once

#include "kernels/core/arena.hpp"
#include "kernels/core/sort.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

struct alignas(16) BeamTrack {
  float z, variance, weight, pt2;
};

struct Vertex {
  float z = 0, weight = 0, chi2 = 0, sumPt2 = 0;
  uint32_t tracks = 0;
  int32_t number = -1;  ///< in the output
};

/// Tracks are in order of z, then of the output, so a loop over them adds in the same order everywhere.
struct VertexArrays {
  uint32_t count = 0;
  BucketSort::Entry* entries = nullptr;
  BeamTrack* tracks = nullptr;
  uint32_t* source = nullptr;      ///< the track's place in the output
  uint32_t* neighbours = nullptr;  ///< how many it has
  uint32_t* parent = nullptr;
  uint32_t* cluster = nullptr;                 ///< of each track, or kNone
  uint8_t* part = nullptr;                     ///< of its cluster: 0 or 1, or kOutlier
  uint32_t *first = nullptr, *last = nullptr;  ///< track of each cluster
  Vertex* vertices = nullptr;                  ///< two for each cluster, which may split

  static constexpr uint8_t kOutlier = 2;

  /// A cluster has two tracks or more.
  HOST_DEVICE VertexArrays(Arena& arena, uint32_t capacity) {
    arena.take(entries, capacity);
    arena.take(tracks, capacity);
    arena.take(source, capacity);
    arena.take(neighbours, capacity + 1);
    arena.take(parent, capacity);
    arena.take(cluster, capacity);
    arena.take(part, capacity);
    arena.take(first, capacity / 2);
    arena.take(last, capacity / 2);
    arena.take(vertices, capacity);
  }

  HOST_DEVICE static size_t bytesFor(uint32_t capacity) {
    Arena arena;
    const VertexArrays measured(arena, capacity);
    return arena.used();
  }
};

}  // namespace hairtrigger
