// Sweeps ideal helices from the beam through the boxes that hold the layers in r and z, and notes what they meet.
#include "kernels/tracks/derive.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace hairtrigger {
namespace {

constexpr int kOriginSteps = 12, kEtaSteps = 250;  // on each side of 0
constexpr float kEtaStep = 0.02F;
constexpr float kSlack = 0.03F, kSlackCm = 0.2F;  // for the helices between those of the sweep
constexpr float kSigmas = 3;
constexpr float kDecayTip = 0.1F;  // cm; keeps the daughters of b hadrons

/// A helix in a layer's box.
struct Passage {
  uint32_t layer;
  Interval<float> r, z;  ///< from where it enters to where it leaves
  float arc;             ///< to the middle
};

struct SweptTrack {
  float cotTheta;
  std::vector<Passage> passages;  ///< from the inside out
};

/// Follows it until it turns back to the beam.
void follow(const Context& context, float z0, float cotTheta, float curvature, SweptTrack& track) {
  const auto arcTo = [=](float r) { return 2 / curvature * std::asin(std::clamp(r * curvature / 2, 0.F, 1.F)); };
  const auto radiusAt = [=](float arc) { return 2 / curvature * std::sin(arc * curvature / 2); };
  track.cotTheta = cotTheta;
  track.passages.clear();
  for (uint32_t index = 0; index < context.layerCount; ++index) {
    const LayerShape& layer = context.layers[index];
    if (!layer.barrel && layer.z.middle() * cotTheta < 0) continue;
    const auto [near, far] = std::minmax({(layer.z.low - z0) / cotTheta, (layer.z.high - z0) / cotTheta});
    if (far < layer.r.low) continue;
    const Interval<float> arc = Interval<float>{arcTo(layer.r.low), arcTo(layer.r.high)}.within({near, far});
    if (arc.low >= arc.high) continue;
    track.passages.push_back({index,
                              {radiusAt(arc.low), radiusAt(arc.high)},
                              {z0 + cotTheta * arc.low, z0 + cotTheta * arc.high},
                              arc.middle()});
  }
  std::ranges::sort(track.passages, {}, &Passage::arc);
}

template <class Visit>
void sweep(const Context& context, std::initializer_list<float> curvatures, Visit visit) {
  SweptTrack track{};
  for (int eta = -kEtaSteps; eta < kEtaSteps; ++eta) {
    const float cotTheta = std::sinh((static_cast<float>(eta) + 0.5F) * kEtaStep);
    for (int origin = -kOriginSteps; origin <= kOriginSteps; ++origin) {
      for (const float curvature : curvatures) {
        follow(context, context.settings.tracks.doublets.maxZ0 * static_cast<float>(origin) / kOriginSteps, cotTheta,
               curvature, track);
        visit(track);
      }
    }
  }
}

struct SeenPair {
  LayerPair pair{.maxDeltaPhi = 0, .minInnerZ = INFINITY, .maxInnerZ = -INFINITY, .maxDeltaR = 0, .startsTrack = false};
  uint32_t tracks = 0;

  void add(const Passage& inner, const Passage& outer, bool starts, float maxCurvature) {
    const float curvature = std::min(maxCurvature, 2 / outer.r.high);
    const auto turn = [=](float r) { return std::asin(std::min(r * curvature / 2, 1.F)); };
    pair = {inner.layer,
            outer.layer,
            std::max(pair.maxDeltaPhi, turn(outer.r.high) - turn(inner.r.low)),
            std::min({pair.minInnerZ, inner.z.low, inner.z.high}),
            std::max({pair.maxInnerZ, inner.z.low, inner.z.high}),
            std::max(pair.maxDeltaR, outer.r.high - inner.r.low),
            pair.startsTrack || starts};
    ++tracks;
  }

  /// Rounded outwards, to be readable, and within the ranges of the keys.
  [[nodiscard]] LayerPair widened() const {
    const auto up = [](float value, float slack, float perUnit, float most) {
      return std::min(std::ceil((value + kSlack * std::abs(value) + slack) * perUnit) / perUnit, most);
    };
    const auto upCm = [&](float value) { return up(value, kSlackCm, 10, 1000); };
    return {pair.inner,
            pair.outer,
            up(pair.maxDeltaPhi, 0.002F, 1000, 1),
            -upCm(-pair.minInnerZ),
            upCm(pair.maxInnerZ),
            upCm(pair.maxDeltaR),
            pair.startsTrack};
  }
};

LayerPairs derivePairs(const Context& context, float maxCurvature) {
  const size_t skipped = context.settings.tracks.doublets.maxSkippedLayers;
  std::vector<SeenPair> seen(size_t{kMaxLayers} * kMaxLayers);
  sweep(context, {maxCurvature / 100, maxCurvature / 2, maxCurvature}, [&](const SweptTrack& track) {
    const std::vector<Passage>& at = track.passages;
    for (size_t i = 0; i < at.size(); ++i) {
      for (size_t o = i + 1; o < std::min(at.size(), i + skipped + 2); ++o) {
        seen[at[i].layer * kMaxLayers + at[o].layer].add(at[i], at[o], i <= skipped, maxCurvature);
      }
    }
  });
  // Layers that overlap may be met in either order, and a list has no room for every pair: the rarer ones give way.
  std::ranges::stable_sort(seen, std::greater(), &SeenPair::tracks);
  LayerPairs pairs;
  const auto listed = [&] { return std::span(pairs.items).first(pairs.count); };
  for (const SeenPair& next : View<SeenPair>(seen).first(kMaxLayerPairs)) {
    const auto reverses = [&](const LayerPair& pair) {
      return pair.inner == next.pair.outer && pair.outer == next.pair.inner;
    };
    if (next.tracks > 0 && std::ranges::none_of(listed(), reverses)) pairs.items[pairs.count++] = next.widened();
  }
  if (pairs.count == 0)
    throw std::invalid_argument("tracks.layer_pairs is auto, but no track from the beam crosses two layers");
  std::ranges::sort(listed(), {}, [](const LayerPair& pair) { return std::pair(pair.inner, pair.outer); });
  return pairs;
}

/// What three hits on neighbouring layers need at the lowest pT, on average over the tracks that cross them.
class TripletNeeds {
 public:
  TripletNeeds(const Context& context, const PixelDetector& detector) : context_(context) {
    for (const Module& module : detector.modules) {
      errors_[module.layer] = std::max({errors_[module.layer], module.x.sigma[1], module.y.sigma[1]});
    }
  }

  void add(const SweptTrack& track) {
    const MaterialSettings& material = context_.settings.tracks.material;
    const std::vector<Passage>& at = track.passages;
    const float secant = std::hypot(1.F, track.cotTheta);
    const float perX0 = square(kHighland / context_.settings.tracks.doublets.minPt);
    const auto kink2 = [&](size_t i) {  // the variance of the change in azimuth
      const float slant = context_.layers[at[i].layer].barrel ? secant : secant / std::abs(track.cotTheta);
      return perX0 * (material.perLayer.orLast(at[i].layer) * slant +
                      material.perCm * secant * (at[i].arc - (i > 0 ? at[i - 1].arc : 0)));
    };
    float tip2 = perX0 * material.beamPipe * secant * square(material.beamPipeRadius);
    for (size_t i = 0; i + 2 < at.size(); ++i) {
      const float r1 = at[i].r.middle(), r2 = at[i + 1].r.middle(), r3 = at[i + 2].r.middle();
      const float d1 = r2 - r1, d2 = r3 - r2, dr = r3 - r1;
      tip2 += kink2(i) * square(r1);
      if (std::min(d1, d2) < kSlackCm) continue;
      // z is linear in the arc, not in r; a kink moves the middle hit off the line by kink d1 d2/dr.
      const float curved =
          std::abs(track.cotTheta) / secant * std::abs(at[i].arc * d2 + at[i + 2].arc * d1 - at[i + 1].arc * dr) / dr;
      const float error = errors_[at[i + 1].layer];
      const float spread2 = kink2(i + 1) * square(d1 * d2 / dr) + 1.5F * square(error);
      bend[at[i + 1].layer].add((curved + kSigmas * std::sqrt(spread2)) / dr);
      // The parabola through the hits, at r = 0.
      const float weights2 = square(r2 * r3 / (d1 * dr)) + square(r1 * r3 / (d1 * d2)) + square(r1 * r2 / (d2 * dr));
      tip[at[i].layer].add(kDecayTip +
                           kSigmas * std::sqrt(tip2 + kink2(i + 1) * square(r1 * r2 / dr) + weights2 * square(error)));
    }
  }

  struct Mean {
    double sum = 0, count = 0;

    void add(float value) {
      sum += value;
      ++count;
    }
  };
  using Means = std::array<Mean, kMaxLayers>;
  Means bend{}, tip{};

 private:
  const Context& context_;
  std::array<float, kMaxLayers> errors_{};
};

/// Rounded up to a thousandth of `most`. A layer that no triplet has in that place gets the least.
PerLayer byLayer(const TripletNeeds::Means& means, uint32_t layers, float most) {
  const double perUnit = std::round(1000 / most);
  PerLayer values;
  for (const auto& [sum, count] : std::span(means).first(layers)) {
    values.items[values.count++] =
        static_cast<float>(std::clamp(std::ceil(sum / std::max(count, 1.0) * perUnit), 1.0, 1000.0) / perUnit);
  }
  return values;
}

}  // namespace

TrackSettings withDerivedCuts(const Context& context, const PixelDetector& detector) {
  TrackSettings settings = context.settings.tracks;
  const float maxCurvature = context.gevPerCm / settings.doublets.minPt;
  if (settings.layerPairs.count == 0) settings.layerPairs = derivePairs(context, maxCurvature);
  TripletSettings& triplets = settings.triplets;
  if (triplets.maxBend.count > 0 && triplets.maxTip.count > 0) return settings;
  TripletNeeds needs(context, detector);
  sweep(context, {maxCurvature}, [&](const SweptTrack& track) { needs.add(track); });
  if (triplets.maxBend.count == 0) triplets.maxBend = byLayer(needs.bend, context.layerCount, 0.1F);
  if (triplets.maxTip.count == 0) triplets.maxTip = byLayer(needs.tip, context.layerCount, 1);
  return settings;
}

}  // namespace hairtrigger
