#include "kernels/context.hpp"

#include <algorithm>
#include <list>
#include <stdexcept>

#include "kernels/tracks/blind_areas.hpp"
#include "kernels/tracks/derive.hpp"
#include "kernels/tracks/layer_pairs.hpp"

namespace hairtrigger {
namespace {

constexpr Interval<float> kEmpty{1e6F, -1e6F};
constexpr float kLayerMargin = 0.05F;  // cm; Lorentz drift can place a hit beyond its sensor
constexpr float kPhiMargin = 0.03F;    // rad that a track turns while it crosses a layer
constexpr size_t kUncabledGroupSize = 3;

using Lists = std::vector<std::vector<uint16_t>>;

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
  const auto& [x, y] = std::tie(module.x, module.y);
  const Point parts{1, std::copysign(1.F, module.centre.x), std::copysign(1.F, module.centre.y)};
  return {
      {module.ex, material.perLayer.orLast(module.layer)},
      {module.ey, half(x)},
      {module.ez, half(y)},
      {{module.thickness / x.pitch, x.lorentzWidth / x.pitch, module.thickness / y.pitch}, y.lorentzWidth / y.pitch},
      {module.centre - detector.beamSpot, 0},
      {detector.layers[module.layer].barrel ? parts : Point{}, 0}};
}

struct Bounds {
  Interval<float> r = kEmpty, z = kEmpty, phi = kEmpty;
};

/// From a grid of points on the sensor, which comes well within the margins of its extremes.
Bounds boundsOf(const Sensor& sensor) {
  const Point centre = sensor.centre.xyz;
  const float phi = azimuth(centre.x, centre.y);
  Bounds bounds;
  for (const float u : {-1.F, -0.5F, 0.F, 0.5F, 1.F}) {
    for (const float v : {-1.F, 0.F, 1.F}) {
      const Point point =
          centre + u * sensor.eyAndHalfX.w * sensor.exAndMaterial.xyz + v * sensor.ezAndHalfY.w * sensor.eyAndHalfX.xyz;
      widen(bounds.r, sqrt(square(point.x) + square(point.y)), kLayerMargin);
      widen(bounds.z, point.z, kLayerMargin);
      widen(bounds.phi, phi + angleBetween(azimuth(point.x, point.y), phi), kPhiMargin);
    }
  }
  return bounds;
}

/// Lists the module wherever a track from the beam that goes through it can cross the middle of its layer.
void listAsNearby(Lists& lists, uint16_t module, uint32_t layerIndex, const Bounds& bounds, const Context& context) {
  const LayerShape& layer = context.layers[layerIndex];
  Interval<float> along = kEmpty;
  for (const float z0 : {-context.settings.tracks.maxZip, context.settings.tracks.maxZip}) {
    for (const float r : {bounds.r.low, bounds.r.high}) {
      for (const float z : {bounds.z.low, bounds.z.high}) {
        const float stretch = layer.barrel ? layer.r.middle() / r : (layer.z.middle() - z0) / (z - z0);
        widen(along, layer.alongBin(stretch * r, z0 + stretch * (z - z0)), 0);
      }
    }
  }
  const auto first = modulePhiBin(bounds.phi.low);
  const auto last = std::min(modulePhiBin(bounds.phi.high), first + kModulePhiBins - 1);
  for (uint32_t phi = first; phi <= last; ++phi) {
    for (uint32_t key = nearbyKey(layerIndex, phi, along.low); key <= nearbyKey(layerIndex, phi, along.high); ++key) {
      lists[key].push_back(module);
    }
  }
}

void addGeometry(Context& context, const PixelDetector& detector, const Upload& upload) {
  context.moduleCount = static_cast<uint32_t>(detector.modules.size());
  context.layerCount = static_cast<uint32_t>(detector.layers.size());
  for (uint32_t layer = 0; layer < context.layerCount; ++layer) {
    context.layers[layer] = {kEmpty, kEmpty, detector.layers[layer].barrel};
  }
  std::vector<Module> modules = detector.modules;
  std::vector<Sensor> sensors;
  std::vector<Bounds> bounds;
  for (Module& module : modules) {
    sensors.push_back(sensorOf(module, detector, context.settings.tracks.material));
    module.centre = sensors.back().centre.xyz;
    const Bounds& own = bounds.emplace_back(boundsOf(sensors.back()));
    for (const float r : {own.r.low, own.r.high}) widen(context.layers[module.layer].r, r, 0);
    for (const float z : {own.z.low, own.z.high}) widen(context.layers[module.layer].z, z, 0);
  }
  for (LayerShape& layer : std::span(context.layers).first(context.layerCount)) {
    const Interval<float> along = layer.barrel ? layer.z : layer.r;
    layer.alongStart = along.low;
    layer.alongScale = kAlongBins / (along.high - along.low);
  }
  Lists nearby(size_t{context.layerCount} * kModulePhiBins * kModuleBins);
  for (size_t i = 0; i < modules.size(); ++i) {
    listAsNearby(nearby, static_cast<uint16_t>(i), modules[i].layer, bounds[i], context);
  }
  context.modules = uploaded(modules, upload);
  context.beamSpot = detector.beamSpot;
  context.sensors = uploaded(sensors, upload);
  context.edges = uploaded(detector.edges, upload);
  context.nearbyModules = uploadedIndex(nearby, upload);
}

void addTwoHitRegions(Context& context, const PixelDetector& detector, const Upload& upload) {
  if (context.settings.tracks.minHits > 2 || detector.masks.empty()) return;
  std::list<std::vector<std::byte>> tables;
  const Upload keep = [&](const void* bytes, size_t size) -> const void* {
    const auto* first = static_cast<const std::byte*>(bytes);
    return tables.emplace_back(first, first + size).data();
  };
  Context onHost = context;
  addGeometry(onHost, detector, keep);
  addBlindAreas(onHost, detector, keep);
  const std::vector<uint8_t> marks = modulesInLineWithMasks(onHost, detector);
  if (!marks.empty()) context.inLineWithMasks = uploaded(marks, upload);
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
  // Modules far apart share a group, so that no group holds only the busiest.
  const size_t first = groups.size();
  const size_t more = (std::ranges::count(cabled, false) + kUncabledGroupSize - 1) / kUncabledGroupSize;
  groups.resize(first + more);
  for (size_t module = 0, dealt = 0; module < cabled.size(); ++module) {
    if (!cabled[module]) groups[first + dealt++ % more].push_back(static_cast<uint16_t>(module));
  }
  return groups;
}

std::vector<ChipAddress> addressesOf(const std::vector<Chip>& chips) {
  std::vector<ChipAddress> addresses;
  addresses.reserve(chips.size());
  for (const Chip& chip : chips) {
    addresses.push_back({{static_cast<float>(chip.firstRow * chip.rowStep),
                          static_cast<float>(chip.firstColumn * chip.columnStep), static_cast<float>(chip.module)},
                         static_cast<float>(chip.format)});
  }
  return addresses;
}

void addReadout(Context& context, const PixelDetector& detector, const Upload& upload) {
  constexpr size_t kExactInFloat = size_t{1} << 24;
  uint32_t rows = 0;
  uint32_t columns = 0;
  for (const Module& module : detector.modules) {
    rows = std::max<uint32_t>(rows, module.x.pixels);
    columns = std::max<uint32_t>(columns, module.y.pixels);
  }
  context.keysPerColumn = {rows + 1};
  context.columnsPerSlot = {columns + 1};
  const size_t keysPerSlot = size_t{rows + 1} * (columns + 1);

  const PixelSettings& settings = context.settings.pixel;
  const Lists groups = groupModules(detector);
  std::vector<Readout> readouts(detector.modules.size());
  std::vector<uint16_t> moduleGroup(detector.modules.size());
  for (size_t group = 0; group < groups.size(); ++group) {
    if (std::max(groups[group].size() * keysPerSlot, detector.gains.size()) > kExactInFloat) {
      throw std::invalid_argument(
          "the pixel conditions have more than 2^24 pixels on one FED, or more than 2^24 gains");
    }
    for (size_t slot = 0; const uint16_t index : groups[group]) {
      const Module& module = detector.modules[index];
      moduleGroup[index] = static_cast<uint16_t>(group);
      readouts[index] = {
          {{static_cast<float>(slot++ * keysPerSlot + rows + 2), static_cast<float>(module.firstGain),
            static_cast<float>(module.gainsPerColumn)},
           0},
          {{settings.slope(module.layer), settings.offset(module.layer), static_cast<float>(module.x.pixels)},
           static_cast<float>(module.y.pixels)}};
    }
  }
  context.groupCount = static_cast<uint32_t>(groups.size());
  context.groupModules = uploadedIndex(groups, upload);
  context.moduleGroup = uploaded(moduleGroup, upload);
  context.readouts = uploaded(readouts, upload);
  context.feds = uploaded(detector.feds, upload);
  context.chips = uploaded(addressesOf(detector.chips), upload);
  context.gains = uploaded(detector.gains, upload);
  context.gainScale = detector.gainScale;
}

}  // namespace

Context makeContext(const Detector& detector, const Settings& settings, const Upload& upload) {
  if (settings.tracks.minQuality == Quality::loose && settings.tracks.cost.maxLoose < settings.tracks.cost.maxTight) {
    throw std::invalid_argument("tracks.cost.max_loose is below tracks.cost.max_tight");
  }
  Context context;
  context.settings = settings;
  context.gevPerCm = kGevPerCmTesla * settings.fieldTesla;
  context.maxCurvature = context.gevPerCm / settings.tracks.triplets.minPt;
  addGeometry(context, detector.pixel, upload);
  addReadout(context, detector.pixel, upload);
  addBlindAreas(context, detector.pixel, upload);
  addTwoHitRegions(context, detector.pixel, upload);
  context.settings.tracks = withDerivedCuts(context, detector.pixel);
  addLayerPairs(context, detector.pixel);
  context.ecal = ecal::makeTables(detector.ecal, upload);
  return context;
}

}  // namespace hairtrigger
