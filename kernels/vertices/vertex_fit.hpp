// Fits one cluster of tracks, drops its outliers, and splits it if it holds two vertices.
#pragma once

#include "kernels/vertices/beam_tracks.hpp"

namespace hairtrigger {

class ClusterFit {
 public:
  HOST_DEVICE ClusterFit(const VertexArrays& arrays, uint32_t cluster)
      : arrays_(arrays),
        cluster_(cluster),
        first_(arrays.first[cluster]),
        last_(arrays.last[cluster]),
        origin_(arrays.tracks[first_].z) {}

  HOST_DEVICE void run(const VertexSettings& settings) const {
    constexpr uint32_t kMinTracksToSplit = 5;
    Vertex lower = fit(0);
    if (lower.chi2 > settings.outlierChi2) {
      forEachTrack([&](const BeamTrack& track, uint8_t& part) {
        if (square(track.z - lower.z) * track.weight > settings.outlierChi2) part = VertexArrays::kOutlier;
      });
      lower = fit(0);
    }
    Vertex upper;
    if (settings.split && lower.tracks >= kMinTracksToSplit &&
        lower.chi2 >= settings.splitChi2Ndof * static_cast<float>(lower.tracks - 1) && split(lower.z)) {
      lower = fit(0);
      upper = fit(1);
    }
    arrays_.vertices[size_t{2} * cluster_] = lower;
    arrays_.vertices[size_t{2} * cluster_ + 1] = upper;
  }

 private:
  struct Mean {
    float weight = 0, moment = 0;

    HOST_DEVICE void add(float z, float w) {
      weight += w;
      moment = fma(w, z, moment);
    }
    [[nodiscard]] HOST_DEVICE float value() const { return moment / weight; }
  };

  template <class Visit>
  HOST_DEVICE void forEachTrack(Visit visit) const {
    for (uint32_t i = first_; i <= last_; ++i) {
      if (arrays_.cluster[i] == cluster_ && arrays_.part[i] != VertexArrays::kOutlier) {
        visit(arrays_.tracks[i], arrays_.part[i]);
      }
    }
  }

  [[nodiscard]] HOST_DEVICE Vertex fit(uint8_t wanted) const {
    Mean mean;
    Vertex vertex;
    forEachTrack([&](const BeamTrack& track, uint8_t part) {
      if (part != wanted) return;
      mean.add(track.z - origin_, track.weight);
      vertex.sumPt2 += track.pt2;
      ++vertex.tracks;
    });
    if (vertex.tracks == 0) return vertex;
    vertex.z = origin_ + mean.value();
    forEachTrack([&](const BeamTrack& track, uint8_t part) {
      if (part == wanted) vertex.chi2 = fma(square(track.z - vertex.z), track.weight, vertex.chi2);
    });
    // A poor fit lowers the weight; a lucky one does not raise it.
    const auto ndof = static_cast<float>(vertex.tracks - 1);
    vertex.weight = ndof > 0 && vertex.chi2 > ndof ? mean.weight * ndof / vertex.chi2 : mean.weight;
    return vertex;
  }

  /// Two-means from the given boundary. If the halves stand apart, the upper one's tracks get part 1.
  [[nodiscard]] HOST_DEVICE bool split(float boundary) const {
    constexpr uint32_t kMaxIterations = 20;
    constexpr float kMinSeparationChi2 = 4;
    Mean lower;
    Mean upper;
    for (uint32_t iteration = 1;; ++iteration) {
      lower = upper = {};
      forEachTrack([&](const BeamTrack& track, uint8_t /*part*/) {
        if (track.z < boundary) {
          lower.add(track.z - origin_, track.weight);
        } else {
          upper.add(track.z - origin_, track.weight);
        }
      });
      if (lower.weight == 0 || upper.weight == 0) return false;
      const float next = origin_ + 0.5F * (lower.value() + upper.value());
      if (next == boundary || iteration == kMaxIterations) break;
      boundary = next;
    }
    if (square(upper.value() - lower.value()) < kMinSeparationChi2 * (1 / lower.weight + 1 / upper.weight))
      return false;
    forEachTrack([&](const BeamTrack& track, uint8_t& part) { part = track.z < boundary ? 0 : 1; });
    return true;
  }

  const VertexArrays& arrays_;
  uint32_t cluster_, first_, last_;
  float origin_;  ///< sums are taken from here, for precision
};

}  // namespace hairtrigger
