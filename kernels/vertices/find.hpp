// From tracks to published vertices, and each track's vertex.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/vertices/clustering.hpp"
#include "kernels/vertices/vertex_fit.hpp"

namespace hairtrigger {

struct FindVertices : Stage {
  static constexpr const char* kName = "vertices";
  static constexpr uint32_t kThreads = 1024;
  static constexpr bool kOneTeam = true;

  struct Shared {
    alignas(Arena::kAlignment) std::array<std::byte, 96 * 1024> arrays;
    BucketSort sort;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    const VertexSettings& settings = context.settings.vertices;
    const uint32_t tracks = work.counters->summary.tracks;
    Arena arena(VertexArrays::bytesFor(tracks) <= shared.arrays.size() ? shared.arrays.data() : work.scratch);
    VertexArrays arrays(arena, tracks);
    arrays.count = sortAlongBeam(team, shared.sort, context, work, arrays);
    NeighbourClustering(settings, arrays).run(team);
    const uint32_t clusters = numberClusters(team, arrays);
    team.forEach(clusters, [&](uint32_t cluster) { ClusterFit(arrays, cluster).run(settings); });
    publish(team, work, arrays, 2 * clusters);
  }

 private:
  template <class Team>
  HOST_DEVICE static uint32_t sortAlongBeam(Team& team, BucketSort& sort, const Context& context, const Work& work,
                                            const VertexArrays& arrays) {
    constexpr float kMinVariance = 1e-8F;
    const VertexSettings& settings = context.settings.vertices;
    const float reach = context.settings.tracks.maxZip;
    return sort(
        team, work.counters->summary.tracks, {-reach, reach}, arrays.entries,
        [&](uint32_t track) {
          const Candidate& candidate = work.candidates[work.tracks[track]];
          const bool used = candidate.hitCount >= settings.minHits && candidate.quality >= Quality::tight &&
                            abs(candidate.helix.invPt) * settings.ptMin <= 1;
          return used ? candidate.helix.zip : BucketSort::kLeftOut;
        },
        [](uint32_t a, uint32_t b) { return a < b; },
        [&](uint32_t rank, uint32_t track) {
          const Helix<float>& helix = work.candidates[work.tracks[track]].helix;
          const float variance = greater(helix.varZip, kMinVariance);
          const float pt = 1 / greater(abs(helix.invPt), 1 / settings.ptMax);
          arrays.tracks[rank] = {helix.zip, variance, 1 / variance, square(pt)};
          arrays.source[rank] = track;
        });
  }

  /// Replaces the track that names each cluster by a number from 0, and returns how many have two tracks or more.
  template <class Team>
  HOST_DEVICE static uint32_t numberClusters(Team& team, const VertexArrays& arrays) {
    uint32_t* number = arrays.neighbours;
    team.forEach(arrays.count, [&](uint32_t i) { number[i] = 0; });
    team.forEach(arrays.count, [&](uint32_t i) {
      if (arrays.cluster[i] != kNone && arrays.cluster[i] != i) Team::raise(number[arrays.cluster[i]], 1);
    });
    const uint32_t clusters = team.scan(number, arrays.count);
    team.forEach(clusters, [&](uint32_t cluster) {
      arrays.first[cluster] = kNone;
      arrays.last[cluster] = 0;
    });
    team.forEach(arrays.count, [&](uint32_t i) {
      const uint32_t root = arrays.cluster[i];
      const uint32_t cluster = root != kNone && number[root + 1] > number[root] ? number[root] : kNone;
      arrays.cluster[i] = cluster;
      arrays.part[i] = cluster == kNone ? VertexArrays::kOutlier : 0;
      if (cluster == kNone) return;
      Team::lower(arrays.first[cluster], i);
      Team::raise(arrays.last[cluster], i);
    });
    return clusters;
  }

  template <class Team>
  HOST_DEVICE static void publish(Team& team, const Work& work, const VertexArrays& arrays, uint32_t slots) {
    const VertexColumns<Out>& out = work.output.vertices;
    team.forEach(work.counters->summary.tracks, [&](uint32_t track) { work.trackVertex[track] = -1; });
    team.forEach(slots, [&](uint32_t slot) {
      Vertex& vertex = arrays.vertices[slot];
      if (vertex.tracks == 0) return;
      int32_t rank = 0;
      for (uint32_t other = 0; other < slots; ++other) {
        const float sum = arrays.vertices[other].sumPt2;
        rank += (sum > vertex.sumPt2) | ((sum == vertex.sumPt2) & (other < slot));
      }
      vertex.number = rank;
      out.z[rank] = vertex.z;
      out.weight[rank] = vertex.weight;
      out.chi2[rank] = vertex.chi2;
      out.ndof[rank] = static_cast<int32_t>(vertex.tracks) - 1;
      out.sumPt2[rank] = vertex.sumPt2;
      Team::append(work.counters->summary.vertices);
    });
    team.forEach(arrays.count, [&](uint32_t i) {
      if (arrays.part[i] == VertexArrays::kOutlier) return;
      work.trackVertex[arrays.source[i]] = arrays.vertices[2 * arrays.cluster[i] + arrays.part[i]].number;
    });
  }
};

}  // namespace hairtrigger
