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
  HOST_DEVICE ClusterFit(Member* members, uint32_t count, const VertexSettings& settings)
      : members_(members, count), origin_(members->z), settings_(settings) {}

  /// The second vertex has no tracks unless the cluster is split.
  [[nodiscard]] HOST_DEVICE std::array<Vertex, 2> run() const {
    constexpr uint32_t kMinTracksToSplit = 5;
    constexpr float kSecondOutlierChi2 = 5000;
    const bool asPatatrack = settings_.fit == VertexFit::patatrack;
    const Vertex whole = asPatatrack ? fitOnce(0, settings_.outlierChi2) : fitWithoutOutliers();
    const bool halved = settings_.split && whole.tracks >= kMinTracksToSplit &&
                        whole.chi2 >= settings_.splitChi2Ndof * static_cast<float>(whole.tracks - 1) && split(whole.z);
    if (asPatatrack && settings_.split) {
      return {fitOnce(0, kSecondOutlierChi2), halved ? fitOnce(1, kSecondOutlierChi2) : Vertex()};
    }
    return {halved ? fit(0) : whole, halved ? fit(1) : Vertex()};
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

  [[nodiscard]] HOST_DEVICE Mean meanOf(uint32_t part) const {
    Mean mean;
    for (const Member track : members_) mean.add(track.z - origin_, select(track.part == part, track.weight, 0));
    return mean;
  }

  /// The part's tracks about a mean.
  [[nodiscard]] HOST_DEVICE Vertex about(const Mean& mean, uint32_t part) const {
    Vertex vertex{.z = origin_ + mean.value(), .weight = mean.weight};
    for (const Member track : members_) {
      vertex.chi2 = fma(square(track.z - vertex.z), select(track.part == part, track.weight, 0), vertex.chi2);
      vertex.sumPt2 += select(track.part == part, track.pt2, 0);
      vertex.tracks += track.part == part;
    }
    // A poor fit lowers the weight. Only for Patatrack does a lucky one raise it.
    const float ndof = static_cast<float>(vertex.tracks) - 1;
    const float leastChi2 = settings_.fit == VertexFit::patatrack ? 1e-12F : ndof;
    if (ndof > 0 && vertex.chi2 > leastChi2) vertex.weight = mean.weight * ndof / vertex.chi2;
    return vertex;
  }

  [[nodiscard]] HOST_DEVICE Vertex fit(uint32_t part) const { return about(meanOf(part), part); }

  HOST_DEVICE static bool isOutlier(const Member& track, float z, float maxChi2) {
    return square(track.z - z) * track.weight > maxChi2;
  }

  HOST_DEVICE void dropOutliers(uint32_t part, float z, float maxChi2) const {
    for (Member& track : members_) {
      track.part = pick((track.part == part) & isOutlier(track, z, maxChi2), Member::kOutlier, track.part);
    }
  }

  [[nodiscard]] HOST_DEVICE Vertex fitWithoutOutliers() const {
    const Vertex whole = fit(0);
    if (whole.chi2 <= settings_.outlierChi2) return whole;
    uint32_t outliers = 0;
    for (const Member& track : members_) outliers += isOutlier(track, whole.z, settings_.outlierChi2);
    // If most are outliers, the mean lies between two vertices.
    if (outliers == 0 || 2 * outliers >= whole.tracks) return whole;
    dropOutliers(0, whole.z, settings_.outlierChi2);
    return fit(0);
  }

  /// Outliers leave, but the position and the sum of weights keep them.
  [[nodiscard]] HOST_DEVICE Vertex fitOnce(uint32_t part, float maxChi2) const {
    const Mean mean = meanOf(part);
    if (mean.weight == 0) return {};
    dropOutliers(part, origin_ + mean.value(), maxChi2);
    return about(mean, part);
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
  const VertexSettings& settings_;
};

}  // namespace hairtrigger
