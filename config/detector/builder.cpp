#include "config/detector/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "config/config.hpp"
#include "config/detector/content_hash.hpp"
#include "config/detector/tables.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kMaxIdLength = 64;

void require(bool holds, const std::string& place, std::string_view fault) {
  if (!holds) throw ConfigError(fmt::format("{}: {}", place, fault));
}

double azimuth(double firstDegrees, size_t index, size_t count) {
  return (firstDegrees + 360.0 * static_cast<double>(index) / static_cast<double>(count)) * std::numbers::pi / 180;
}

Point rotated(Point v, double phi) {
  const auto cos = static_cast<float>(std::cos(phi));
  const auto sin = static_cast<float>(std::sin(phi));
  return {v.x * cos - v.y * sin, v.x * sin + v.y * cos, v.z};
}

float inTurn(const std::vector<float>& values, size_t index) {
  return values.empty() ? 0 : values[index % values.size()];
}

/// Makes the modules of regular layers.
class Regular {
 public:
  Regular(PixelDetector& detector, const BlankModules& sensors) : detector_(detector), sensors_(sensors) {}

  void addBarrel(const BarrelLayer& layer) {
    require(!layer.radius.empty(), layer.place, "radius needs a number");
    addLayer({.barrel = true}, layer.place);
    const BlankModule& blank = sensor(layer.sensor, layer.place);
    const ModuleAxis& along = blank.module.y;
    const float step =
        layer.step.value_or(2 * along.pitch * static_cast<float>(detector_.edges[along.firstEdge + along.pixels]));
    for (uint32_t ladder = 0; ladder < layer.ladders; ++ladder) {
      const double phi = azimuth(layer.firstDegrees, ladder, layer.ladders);
      const bool inward = layer.inward == (ladder % 2 == 0 ? Inward::even : Inward::odd);
      const Point ex =
          rotated({0, inward ? 1.F : -1.F, 0}, azimuth(layer.firstDegrees + layer.tiltDegrees, ladder, layer.ladders));
      for (uint32_t position = 0; position < layer.modules; ++position) {
        const float z = step * (static_cast<float>(position) - static_cast<float>(layer.modules - 1) / 2);
        addModule(blank, rotated({inTurn(layer.radius, ladder), 0, z}, phi), ex, {0, 0, -1}, layer.place);
      }
    }
  }

  /// The -z side mirrors the +z side, with local x reversed so that frames stay right-handed.
  void addDisks(const Disks& disks, float side) {
    require(!disks.z.empty() && !disks.rings.empty(), disks.place, "needs at least one z and one ring");
    for (const float z : disks.z) {
      addLayer({.barrel = false}, disks.place);
      for (const Ring& ring : disks.rings) addRing(ring, z, side);
    }
  }

 private:
  void addRing(const Ring& ring, float diskZ, float side) {
    require(ring.xAxis.size() == 3 && ring.yAxis.size() == 3, ring.place, "x_axis and y_axis need three numbers each");
    const Point ex{ring.xAxis[0], ring.xAxis[1], ring.xAxis[2]}, ey{ring.yAxis[0], ring.yAxis[1], ring.yAxis[2]};
    require(areAxes(ex, ey), ring.place, "x_axis and y_axis must be unit vectors at right angles");
    BlankModule blank = sensor(ring.sensor, ring.place);
    blank.module.x.lorentzShift *= side;
    blank.module.x.lorentzWidth *= side;
    for (uint32_t index = 0; index < ring.modules; ++index) {
      const double phi = azimuth(ring.firstDegrees, index, ring.modules);
      const auto placed = [&](Point v) { return rotated({v.x, v.y, side * v.z}, phi); };
      const Point centre{ring.radius, 0, ring.z + (diskZ + inTurn(ring.zSteps, index))};
      addModule(blank, placed(centre), side * placed(ex), placed(ey), ring.place);
    }
  }

  [[nodiscard]] const BlankModule& sensor(const std::string& name, const std::string& place) const {
    require(sensors_.contains(name), place, fmt::format("detector.sensors has no sensor named '{:.80}'", name));
    return sensors_.at(name);
  }

  void addLayer(Layer layer, const std::string& place) {
    require(detector_.layers.size() < kMaxLayers, place, fmt::format("makes more than {} layers", kMaxLayers));
    detector_.layers.push_back(layer);
  }

  void addModule(const BlankModule& blank, Point centre, Point ex, Point ey, const std::string& place) {
    if (detector_.modules.size() == kMaxModules)
      require(false, place, fmt::format("makes more than {} modules", kMaxModules));
    Module& module = detector_.modules.emplace_back(blank.module);
    detector_.chipGrids.push_back(blank.chips);
    module.layer = static_cast<uint8_t>(detector_.layers.size() - 1);
    setFrame(module, centre, ex, ey);
    require(std::abs(centre.z) <= kMaxLength, place, "puts a module more than 1000 cm along z; lengths are in cm");
    require(std::abs(module.originZ) >= kMinLength, place, "puts a module edge-on to the origin");
  }

  PixelDetector& detector_;
  const BlankModules& sensors_;
};

/// All modules share a gain of 1 and a pedestal of 0. Blocks fit the chips, so that a mask can give one the dead code.
void addUnitGains(PixelDetector& detector) {
  uint32_t rowsPerBlock = 0;
  for (size_t i = 0; i < detector.modules.size(); ++i) {
    const uint32_t rows = detector.chipGrids[i].rows;
    if (rows < detector.modules[i].x.pixels) rowsPerBlock = std::gcd(rowsPerBlock, rows);
  }
  detector.gainScale = {.gainMin = 1,
                        .rowsPerBlock = rowsPerBlock > 0 ? rowsPerBlock : kMaxAxisPixels,
                        .deadCode = 255,
                        .noisyCode = 254};
  for (const Module& module : detector.modules) {
    detector.gains.resize(std::max<size_t>(detector.gains.size(), gainBlocks(detector, module)));
  }
}

bool isPlainId(const std::string& id) {
  return id.size() <= kMaxIdLength && std::ranges::all_of(id, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
         });
}

}  // namespace

PixelDetector buildDetector(const Description& description) {
  require(isPlainId(description.id), "detector.id",
          fmt::format("takes up to {} letters, digits, dots, dashes and underscores", kMaxIdLength));
  const bool regular = !description.barrel.empty() || !description.disks.empty();
  require(regular == description.modules.empty(), "detector",
          regular ? "has a table of modules as well as barrel or disks; leave one out"
                  : "needs barrel, disks or a table of modules");
  PixelDetector detector;
  BlankModules sensors;
  for (const SensorType& sensor : description.sensors) {
    require(sensors.emplace(sensor.name, blankModule(detector, sensor)).second, sensor.place,
            "an earlier sensor has this name");
  }
  Regular layers(detector, sensors);
  for (const BarrelLayer& layer : description.barrel) layers.addBarrel(layer);
  for (const float side : {1.F, -1.F}) {
    for (const Disks& disks : description.disks) layers.addDisks(disks, side);
  }
  try {
    if (!regular) readModules(description.modules, sensors, detector);
    if (!description.cabling.empty()) readCabling(description.cabling, detector);
    description.gains.empty() ? addUnitGains(detector) : readGains(description.gains, description.gainScale, detector);
  } catch (const std::runtime_error& error) {
    throw ConfigError(error.what());
  }
  detector.id = description.id.empty() ? fmt::format("custom-{:016x}", contentHash(detector)) : description.id;
  return detector;
}

}  // namespace hairtrigger
