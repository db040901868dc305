// Groups tracks along the beam line by density, DBSCAN or iterative clustering.
#pragma once

#include "kernels/core/disjoint_sets.hpp"
#include "kernels/vertices/beam_tracks.hpp"

namespace hairtrigger {

class NeighbourClustering {
 public:
  HOST_DEVICE NeighbourClustering(const VertexSettings& settings, const VertexArrays& arrays)
      : arrays_(arrays),
        method_(settings.clustering),
        eps_(settings.eps),
        chi2Max_(settings.chi2Max),
        maxVariance_(square(settings.errMax)),
        minT_(settings.minT) {}

  /// Sets each track's `cluster` to one track of that cluster, or to kNone.
  template <class Team>
  HOST_DEVICE void run(Team& team) const {
    uint32_t* parent = arrays_.parent;
    team.forEach(arrays_.count, [&](uint32_t i) {
      uint32_t count = 0;
      if (arrays_.tracks[i].variance <= maxVariance_) {
        forEachNear(i, [&](uint32_t /*j*/, bool compatible) { count += compatible | (method_ == Clustering::dbscan); });
      }
      arrays_.neighbours[i] = count;
      parent[i] = i;
    });
    team.forEach(arrays_.count, [&](uint32_t i) {
      if (method_ == Clustering::density) {
        parent[i] = closestCompatible(i, [&](uint32_t j) { return denser(j, i); });
      } else if (!isCore(i)) {
        parent[i] = closestCompatible(i, [&](uint32_t j) { return isCore(j); });
      } else if (method_ == Clustering::dbscan) {
        uint32_t lowest = i;
        forEachNear(i, [&](uint32_t j, bool /*compatible*/) { lowest = isCore(j) ? lesser(j, lowest) : lowest; });
        parent[i] = lowest;
      } else {
        forEachNear(i, [&](uint32_t j, bool compatible) {
          if (j < i && compatible && isCore(j)) unite<Team>(parent, i, j);
        });
      }
    });
    team.forEach(arrays_.count, [&](uint32_t i) {
      uint32_t root = i;
      while (parent[root] != root) root = parent[root];
      arrays_.cluster[i] = isCore(root) ? root : kNone;
    });
  }

 private:
  [[nodiscard]] HOST_DEVICE bool isCore(uint32_t i) const { return arrays_.neighbours[i] >= minT_; }

  [[nodiscard]] HOST_DEVICE bool denser(uint32_t a, uint32_t b) const {
    const uint32_t* count = arrays_.neighbours;
    return (count[a] > count[b]) | ((count[a] == count[b]) & (a < b));
  }

  /// Calls visit(j, whether compatible) for the other tracks within eps.
  template <class Visit>
  HOST_DEVICE void forEachNear(uint32_t i, Visit visit) const {
    const BeamTrack own = arrays_.tracks[i];
    const auto near = [&](uint32_t j) {
      const BeamTrack other = arrays_.tracks[j];
      const float distance = abs(other.z - own.z);
      if (distance <= eps_) visit(j, square(distance) <= chi2Max_ * (own.variance + other.variance));
      return distance <= eps_;
    };
    for (uint32_t j = i; j > 0 && near(j - 1);) --j;
    for (uint32_t j = i + 1; j < arrays_.count && near(j);) ++j;
  }

  /// `i` itself if there is none.
  template <class Eligible>
  HOST_DEVICE uint32_t closestCompatible(uint32_t i, Eligible eligible) const {
    uint32_t best = i;
    float least = 2 * eps_ + 1;
    forEachNear(i, [&](uint32_t j, bool compatible) {
      const float distance = abs(arrays_.tracks[j].z - arrays_.tracks[i].z);
      if (compatible & eligible(j) & (distance < least)) {
        best = j;
        least = distance;
      }
    });
    return best;
  }

  const VertexArrays& arrays_;
  Clustering method_;
  float eps_, chi2Max_, maxVariance_;
  uint32_t minT_;
};

}  // namespace hairtrigger
