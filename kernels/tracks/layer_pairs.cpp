#include "kernels/tracks/layer_pairs.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace hairtrigger {
namespace {

constexpr float kNoCut = 1e6F;

PairCuts cutsOf(const LayerPair& pair, const Context& context, const PixelDetector& detector) {
  const DoubletSettings& settings = context.settings.tracks.doublets;
  const OneVertexSettings& oneVertex = context.settings.tracks.oneVertex;
  const bool fromBarrel = settings.sizeCut && detector.layers[pair.inner].barrel;
  const bool toDisk = !detector.layers[pair.outer].barrel;
  const auto sizeCutOf = [&](uint32_t layer, float most) {
    const auto module = std::ranges::find(detector.modules, layer, &Module::layer);
    if (!settings.sizeCut || !detector.layers[layer].barrel || module == detector.modules.end()) {
      return SizeCut{1, {-kNoCut, kNoCut}};
    }
    return SizeCut{
        8 * module->thickness / module->y.pitch,
        {-std::min(settings.maxSizeDeficit.orLast(layer), most), std::min(settings.maxSizeExcess.orLast(layer), most)}};
  };
  return {.inner = pair.inner,
          .outer = pair.outer,
          .startsTrack = pair.startsTrack,
          .innerZ = {pair.minInnerZ, pair.maxInnerZ},
          .maxDeltaPhi = pair.maxDeltaPhi,
          .maxDeltaR = settings.z0Cut ? pair.maxDeltaR : kNoCut,
          .maxZ0 = oneVertex.enabled ? oneVertex.maxZ0
                   : settings.z0Cut  ? settings.maxZ0
                                     : kNoCut,
          .minDiameter2 = settings.ptCut ? square(2 * settings.minPt / context.gevPerCm) : 0,
          .maxSizeDifference = fromBarrel && !toDisk ? settings.maxSizeDifference.orLast(pair.inner) : kNoCut,
          .minInnerSize = fromBarrel && toDisk ? settings.minSizeTowardsDisk.orLast(pair.inner) : 0,
          .innerSize = sizeCutOf(pair.inner, toDisk ? settings.maxSizeMismatch : kNoCut),
          .outerSize = sizeCutOf(pair.outer, kNoCut)};
}

uint32_t longestPath(View<PairCuts> pairs) {
  std::array<uint32_t, kMaxLayers> stepsTo{};
  for (uint32_t hits = 1; hits <= kMaxTrackHits; ++hits) {
    const auto before = stepsTo;
    for (const PairCuts& pair : pairs) stepsTo[pair.outer] = std::max(stepsTo[pair.outer], before[pair.inner] + 1);
    if (stepsTo == before) return hits;
  }
  throw std::invalid_argument("tracks.layer_pairs: the pairs form a cycle, or a path through more than " +
                              std::to_string(kMaxTrackHits) + " layers");
}

}  // namespace

void addLayerPairs(Context& context, const PixelDetector& detector) {
  const TrackSettings& settings = context.settings.tracks;
  context.pairs.count = std::min(settings.layerPairs.count, settings.doublets.pairCount);
  const auto pairs = std::span(context.pairs.items).first(context.pairs.count);
  for (size_t row = 0; row < pairs.size(); ++row) {
    const LayerPair& pair = settings.layerPairs.items[row];
    const auto refuse = [&](const std::string& reason) {
      throw std::invalid_argument("tracks.layer_pairs: the pair " + std::to_string(pair.inner) + " to " +
                                  std::to_string(pair.outer) + " " + reason);
    };
    if (std::max(pair.inner, pair.outer) >= context.layerCount) {
      refuse("names a layer that the detector lacks; it has " + std::to_string(context.layerCount));
    }
    if (pair.minInnerZ > pair.maxInnerZ) refuse("has min_inner_z above max_inner_z");
    for (const PairCuts& earlier : pairs.first(row)) {
      if (earlier.inner == pair.inner && earlier.outer == pair.outer) refuse("is listed twice");
    }
    pairs[row] = cutsOf(pair, context, detector);
  }
  std::ranges::stable_sort(pairs, {}, &PairCuts::outer);
  for (uint32_t layer = 0; layer <= kMaxLayers; ++layer) {
    context.firstPairInto[layer] =
        static_cast<uint32_t>(std::ranges::lower_bound(pairs, layer, {}, &PairCuts::outer) - pairs.begin());
  }
  for (size_t pair = 0; pair < pairs.size(); ++pair) {
    if (context.hasPairInto(pairs[pair].inner))
      context.outerPairs.items[context.outerPairs.count++] = static_cast<uint8_t>(pair);
  }
  context.maxHits = longestPath(pairs);
  if (settings.minHits > context.maxHits) {
    throw std::invalid_argument("tracks.min_hits is " + std::to_string(settings.minHits) +
                                ", but no path through tracks.layer_pairs has more than " +
                                std::to_string(context.maxHits) + " layers");
  }
}

}  // namespace hairtrigger
