#include "kernels/context.hpp"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace hairtrigger {
namespace {

constexpr float kGevPerCmTesla = 0.0114256972711507F / 3.8F;  // CMS's nominal figure for 3.8 T
constexpr float kNoCut = 1e6F;
constexpr float kLayerMargin = 0.05F;  // cm; Lorentz drift can place a hit beyond its sensor
constexpr float kPhiMargin = 0.03F;    // rad that a track turns while it crosses a layer
constexpr size_t kUncabledGroupSize = 8;

using Lists = std::vector<std::vector<uint16_t>>;

template <class T>
const T* uploaded(const std::vector<T>& values, const Upload& upload) {
  return static_cast<const T*>(upload(values.data(), values.size() * sizeof(T)));
}

Index uploadedIndex(const Lists& lists, const Upload& upload) {
  std::vector<uint32_t> start{0};
  std::vector<uint16_t> items;
  for (const auto& list : lists) {
    items.insert(items.end(), list.begin(), list.end());
    start.push_back(static_cast<uint32_t>(items.size()));
  }
  return {uploaded(start, upload), uploaded(items, upload)};
}

void widen(Interval<float>& interval, float value, float margin) {
  interval = {std::min(interval.low, value - margin), std::max(interval.high, value + margin)};
}

Sensor sensorOf(const Module& module, const PixelDetector& detector, const MaterialSettings& material) {
  const auto half = [&](const ModuleAxis& axis) {
    return axis.pitch * static_cast<float>(detector.edges[axis.firstEdge + axis.pixels]);
  };
  return {.centre = module.centre,
          .halfX = half(module.x),
          .ex = module.ex,
          .halfY = half(module.y),
          .ey = module.ey,
          .material = material.perLayer.orLast(module.layer),
          .ez = module.ez,
          .layer = module.layer,
          .barrel = detector.layers[module.layer].barrel};
}

/// Corners, middles of the sides and centre: together they come within 0.01 cm of the extremes in r.
std::vector<Point> outline(const Sensor& sensor) {
  std::vector<Point> points;
  for (const float u : {-1.F, -0.5F, 0.F, 0.5F, 1.F}) {
    for (const float v : {-1.F, 0.F, 1.F}) {
      points.push_back(sensor.centre + u * sensor.halfX * sensor.ex + v * sensor.halfY * sensor.ey);
    }
  }
  return points;
}

void addGeometry(Context& context, const PixelDetector& detector, const Upload& upload) {
  context.moduleCount = static_cast<uint32_t>(detector.modules.size());
  context.layerCount = static_cast<uint32_t>(detector.layers.size());
  for (uint32_t layer = 0; layer < context.layerCount; ++layer) {
    context.layers[layer] = {{kNoCut, -kNoCut}, {kNoCut, -kNoCut}, detector.layers[layer].barrel};
  }
  std::vector<Module> modules = detector.modules;
  std::vector<Sensor> sensors;
  Lists byPhi(size_t{context.layerCount} * kPhiBins);
  for (uint32_t index = 0; index < context.moduleCount; ++index) {
    Module& module = modules[index];
    module.centre = module.centre - detector.beamSpot;
    sensors.push_back(sensorOf(module, detector, context.settings.tracks.material));
    LayerShape& layer = context.layers[module.layer];
    const float phi = azimuth(module.centre.x, module.centre.y);
    Interval<float> turn;
    for (const Point& point : outline(sensors.back())) {
      widen(layer.r, sqrt(square(point.x) + square(point.y)), kLayerMargin);
      widen(layer.z, point.z, kLayerMargin);
      widen(turn, angleBetween(azimuth(point.x, point.y), phi), kPhiMargin);
    }
    const auto first = static_cast<uint32_t>(unwrappedPhiBin(phi + turn.low));
    const auto last = std::min(static_cast<uint32_t>(unwrappedPhiBin(phi + turn.high)), first + kPhiBins - 1);
    for (uint32_t bin = first; bin <= last; ++bin) {
      byPhi[module.layer * kPhiBins + bin % kPhiBins].push_back(static_cast<uint16_t>(index));
    }
  }
  for (LayerShape& layer : std::span(context.layers).first(context.layerCount)) {
    const Interval<float> along = layer.barrel ? layer.z : layer.r;
    layer.alongStart = along.low;
    layer.alongScale = kAlongBins / (along.high - along.low);
  }
  context.modules = uploaded(modules, upload);
  context.sensors = uploaded(sensors, upload);
  context.edges = uploaded(detector.edges, upload);
  context.modulesByPhi = uploadedIndex(byPhi, upload);
}

Lists groupModules(const PixelDetector& detector) {
  Lists groups(detector.feds.size());
  std::vector<bool> cabled(detector.modules.size());
  for (size_t slot = 0; slot < detector.chips.size(); ++slot) {
    const Chip& chip = detector.chips[slot];
    if (chip.format < Chip::Format::rowColumn || cabled[chip.module]) continue;
    cabled[chip.module] = true;
    groups[slot / kLinksPerFed / kChipsPerLink].push_back(chip.module);
  }
  size_t uncabled = 0;
  for (size_t module = 0; module < cabled.size(); ++module) {
    if (cabled[module]) continue;
    if (uncabled++ % kUncabledGroupSize == 0) groups.emplace_back();
    groups.back().push_back(static_cast<uint16_t>(module));
  }
  return groups;
}

void addReadout(Context& context, const PixelDetector& detector, const Upload& upload) {
  const PixelSettings& settings = context.settings.pixel;
  const Lists groups = groupModules(detector);
  std::vector<Readout> readouts(detector.modules.size());
  std::vector<uint16_t> moduleGroup(detector.modules.size());
  for (size_t group = 0; group < groups.size(); ++group) {
    uint16_t slot = 0;
    for (const uint16_t index : groups[group]) {
      const Module& module = detector.modules[index];
      moduleGroup[index] = static_cast<uint16_t>(group);
      readouts[index] = {module.firstGain, module.gainsPerColumn, slot++,
                         settings.electronsPerVcal.orLast(module.layer), settings.electronOffset.orLast(module.layer)};
    }
  }
  context.groupCount = static_cast<uint32_t>(groups.size());
  context.groupModules = uploadedIndex(groups, upload);
  context.moduleGroup = uploaded(moduleGroup, upload);
  context.readouts = uploaded(readouts, upload);
  context.feds = uploaded(detector.feds, upload);
  context.chips = uploaded(detector.chips, upload);
  context.gains = uploaded(detector.gains, upload);
  context.gainScale = detector.gainScale;
  context.blocksPerRow = (uint64_t{1} << 32) / detector.gainScale.rowsPerBlock + 1;
}

PairCuts cutsOf(const LayerPair& pair, const Context& context, const PixelDetector& detector) {
  const DoubletSettings& settings = context.settings.tracks.doublets;
  const bool fromBarrel = settings.sizeCut && detector.layers[pair.inner].barrel;
  const bool toDisk = !detector.layers[pair.outer].barrel;
  const auto module = std::ranges::find(detector.modules, pair.inner, &Module::layer);
  return {.inner = pair.inner,
          .outer = pair.outer,
          .startsTrack = pair.startsTrack,
          .innerZ = {pair.minInnerZ, pair.maxInnerZ},
          .maxDeltaPhi = pair.maxDeltaPhi,
          .maxDeltaR = settings.z0Cut ? pair.maxDeltaR : kNoCut,
          .maxZ0 = settings.z0Cut ? settings.maxZ0 : kNoCut,
          .minDiameter2 = settings.ptCut ? square(2 * settings.minPt / context.gevPerCm) : 0,
          .maxSizeDifference = fromBarrel && !toDisk ? settings.maxSizeDifference.orLast(pair.inner) : kNoCut,
          .minInnerSize = fromBarrel && toDisk ? settings.minSizeTowardsDisk.orLast(pair.inner) : 0,
          .maxSizeMismatch = fromBarrel && toDisk ? settings.maxSizeMismatch : kNoCut,
          .sizePerSlope = module == detector.modules.end() ? 0 : 8 * module->thickness / module->y.pitch};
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

void addPairs(Context& context, const PixelDetector& detector) {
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
  context.maxHits = longestPath(pairs);
  if (settings.minHits > context.maxHits) {
    throw std::invalid_argument("tracks.min_hits is " + std::to_string(settings.minHits) +
                                ", but no path through tracks.layer_pairs has more than " +
                                std::to_string(context.maxHits) + " layers");
  }
}

}  // namespace

Context makeContext(const PixelDetector& detector, const Settings& settings, const Upload& upload) {
  if (settings.tracks.minQuality == Quality::loose && settings.tracks.cost.maxLoose < settings.tracks.cost.maxTight) {
    throw std::invalid_argument("tracks.cost.max_loose is below tracks.cost.max_tight");
  }
  Context context;
  context.settings = settings;
  context.gevPerCm = kGevPerCmTesla * settings.fieldTesla;
  context.maxCurvature = context.gevPerCm / settings.tracks.triplets.minPt;
  addGeometry(context, detector, upload);
  addReadout(context, detector, upload);
  addPairs(context, detector);
  return context;
}

}  // namespace hairtrigger
