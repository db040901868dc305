#include "config/detector/modules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "config/config.hpp"

namespace hairtrigger {
namespace {

Point unit(Point v) { return 1 / std::sqrt(dot(v, v)) * v; }

/// `pixels` is the key, rows or columns.
ModuleAxis axisOf(std::vector<int16_t>& allEdges, const SensorAxis& axis, const std::string& place,
                  const char* pixels) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) throw ConfigError(fmt::format("{}: {}", place, fmt::format(fmt::runtime(fault), pixels)));
  };
  require(axis.perChip == 0 || axis.pixels % axis.perChip == 0, "{0} is not a multiple of chip_{0}");
  require(axis.sigma.size() <= 3, "sigma_x and sigma_y take three numbers at most");
  std::vector<int16_t> edges(axis.pixels + 1, 1);
  edges[0] = 0;
  for (const uint32_t big : axis.big) {
    require(big < axis.pixels, "big_{0} names one that does not exist; {0} count from 0");
    edges[big + 1] = 2;
  }
  const int pitches = std::accumulate(edges.begin(), edges.end(), 0);
  require(pitches % 2 == 0, "the number of {}, with big ones counted twice, must be even");
  edges[0] = static_cast<int16_t>(-pitches / 2);
  std::inclusive_scan(edges.begin(), edges.end(), edges.begin());
  const auto first = std::ranges::search(allEdges, edges).begin() - allEdges.begin();
  require(first <= UINT16_MAX, "the sensors have too many different layouts of {}");
  if (first == std::ssize(allEdges)) allEdges.insert(allEdges.end(), edges.begin(), edges.end());

  const auto sigma = [&](size_t i) {
    return axis.sigma.empty() ? std::max(axis.pitch / std::sqrt(12.F), kMinLength)
                              : axis.sigma[std::min(i, axis.sigma.size() - 1)];
  };
  return {.pixels = static_cast<uint16_t>(axis.pixels),
          .firstEdge = static_cast<uint16_t>(first),
          .pitch = axis.pitch,
          .lorentzShift = axis.lorentzShift,
          .lorentzWidth = 2 * axis.lorentzShift,
          .sigma = {sigma(0), sigma(1), sigma(2)},
          .edgeSigma = axis.edgeSigma.value_or(std::max(axis.pitch / 2, kMinLength))};
}

}  // namespace

BlankModule blankModule(PixelDetector& detector, const SensorType& sensor) {
  const auto perChip = [](const SensorAxis& axis) {
    return static_cast<uint16_t>(axis.perChip > 0 ? axis.perChip : axis.pixels);
  };
  Module module;
  module.x = axisOf(detector.edges, sensor.x, sensor.place, "rows");
  module.y = axisOf(detector.edges, sensor.y, sensor.place, "columns");
  module.thickness = sensor.thickness;
  return {module, {perChip(sensor.x), perChip(sensor.y)}};
}

bool areAxes(Point ex, Point ey) {
  constexpr float kRounding = 0.02F;
  return std::max({std::abs(dot(ex, ex) - 1), std::abs(dot(ey, ey) - 1), std::abs(dot(ex, ey))}) < kRounding;
}

void setFrame(Module& module, Point centre, Point ex, Point ey) {
  module.centre = centre;
  module.ex = unit(ex);
  module.ey = unit(ey - dot(ey, module.ex) * module.ex);
  module.ez = cross(module.ex, module.ey);
  module.x.origin = -dot(centre, module.ex);
  module.y.origin = -dot(centre, module.ey);
  module.originZ = -dot(centre, module.ez);
}

bool isOrthonormal(const Module& module) {
  const auto near = [](Point a, Point b, float product) { return std::abs(dot(a, b) - product) < 1e-3F; };
  const Point &x = module.ex, &y = module.ey, &z = module.ez;
  return near(x, x, 1) && near(y, y, 1) && near(z, z, 1) && near(x, y, 0) && near(y, z, 0) && near(z, x, 0);
}

uint32_t chipCount(const PixelDetector& detector, uint32_t module) {
  const ChipGrid& grid = detector.chipGrids[module];
  return detector.modules[module].x.pixels / grid.rows * (detector.modules[module].y.pixels / grid.columns);
}

ChipCorner cornerOf(const PixelDetector& detector, uint32_t module, uint32_t chip) {
  const ChipGrid& grid = detector.chipGrids[module];
  const uint32_t rows = detector.modules[module].x.pixels, columns = detector.modules[module].y.pixels;
  const uint32_t perSide = columns / grid.columns;
  const uint32_t rowsBefore = chip / perSide * grid.rows, columnsBefore = chip % perSide * grid.columns;
  const bool rowsRise = (chip / perSide % 2 == 0) != grid.turned;
  return {grid.turned ? rows - grid.rows - rowsBefore : rowsBefore,
          rowsRise ? columns - grid.columns - columnsBefore : columnsBefore, rowsRise};
}

Chip chipOf(const PixelDetector& detector, uint32_t module, uint32_t chip, Chip::Format format) {
  const auto [row, column, rowsRise] = cornerOf(detector, module, chip);
  return {.module = static_cast<uint16_t>(module),
          .firstColumn = static_cast<uint16_t>(rowsRise ? column + kChipColumns - 1 : column),
          .firstRow = static_cast<uint8_t>(rowsRise ? row : row + kChipRows - 1),
          .rowStep = static_cast<int8_t>(rowsRise ? 1 : -1),
          .columnStep = static_cast<int8_t>(rowsRise ? -1 : 1),
          .format = format};
}

uint32_t numberOf(const PixelDetector& detector, const Chip& chip) {
  for (uint32_t number = 0;; ++number) {
    const Chip other = chipOf(detector, chip.module, number, chip.format);
    if (other.firstRow == chip.firstRow && other.firstColumn == chip.firstColumn) return number;
  }
}

void layOutGains(PixelDetector& detector, const GainScale& scale) {
  detector.gainScale = scale;
  size_t count = 0;
  for (Module& module : detector.modules) {
    module.firstGain = static_cast<uint32_t>(count);
    module.gainsPerColumn = static_cast<uint16_t>(gainBlocks(detector, module));
    count += size_t{module.gainsPerColumn} * module.y.pixels;
    if (count > kMaxGains) throw ConfigError("detector.gains: more than 2^24 blocks; raise rows_per_block");
  }
  detector.gains.assign(count, {});
}

}  // namespace hairtrigger
