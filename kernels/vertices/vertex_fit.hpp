// Fits one cluster of tracks, drops its outliers, and splits it if it holds two vertices.
#pragma once

#include "kernels/vertices/beam_tracks.hpp"

namespace hairtrigger {

struct alignas(16) Member {
  static constexpr uint32_t kOutlier = 2;

  float z, weight, pt2;
  uint32_t part;  ///< 0 or 1, or kOutlier
};

struct Vertex {
  float z = 0, weight = 0, chi2 = 0, sumPt2 = 0;
  uint32_t tracks = 0;
  int32_t number = -1;  ///< in the output
};

class ClusterFit {
 public:
  /// The members are in order of z, and all in part 0.
  HOST_DEVICE ClusterFit(Member* members, uint32_t count) : members_(members, count), origin_(members->z) {}

  /// The second vertex has no tracks unless the cluster is split.
  HOST_DEVICE void run(const VertexSettings& settings, Vertex& first, Vertex& second) const {
    constexpr uint32_t kMinTracksToSplit = 5;
    Vertex whole = fit(0);
    if (whole.chi2 > settings.outlierChi2) {
      const auto isOutlier = [&](const Member& track) {
        return square(track.z - whole.z) * track.weight > settings.outlierChi2;
      };
      uint32_t outliers = 0;
      for (const Member& track : members_) outliers += isOutlier(track);
      // If most are outliers, the mean lies between two vertices.
      if (outliers > 0 && 2 * outliers < whole.tracks) {
        for (Member& track : members_) track.part = pick(isOutlier(track), Member::kOutlier, 0);
        whole = fit(0);
      }
    }
    const bool halved = settings.split && whole.tracks >= kMinTracksToSplit &&
                        whole.chi2 >= settings.splitChi2Ndof * static_cast<float>(whole.tracks - 1) && split(whole.z);
    first = halved ? fit(0) : whole;
    second = halved ? fit(1) : Vertex();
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

  [[nodiscard]] HOST_DEVICE Vertex fit(uint32_t part) const {
    Mean mean;
    Vertex vertex;
    for (const Member track : members_) {
      mean.add(track.z - origin_, select(track.part == part, track.weight, 0));
      vertex.sumPt2 += select(track.part == part, track.pt2, 0);
      vertex.tracks += track.part == part;
    }
    vertex.z = origin_ + mean.value();
    for (const Member track : members_) {
      vertex.chi2 = fma(square(track.z - vertex.z), select(track.part == part, track.weight, 0), vertex.chi2);
    }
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
      lower = upper = {0, 0};
      for (const Member track : members_) {
        const float weight = select(track.part == 0, track.weight, 0);
        lower.add(track.z - origin_, select(track.z < boundary, weight, 0));
        upper.add(track.z - origin_, select(track.z < boundary, 0, weight));
      }
      if (lower.weight == 0 || upper.weight == 0) return false;
      const float next = origin_ + 0.5F * (lower.value() + upper.value());
      if (next == boundary || iteration == kMaxIterations) break;
      boundary = next;
    }
    if (square(upper.value() - lower.value()) < kMinSeparationChi2 * (1 / lower.weight + 1 / upper.weight))
      return false;
    for (Member& track : members_) track.part += track.part == 0 && track.z >= boundary;
    return true;
  }

  std::span<Member> members_;
  float origin_;  ///< sums are taken from here, for precision
};

}  // namespace hairtrigger
