#include "config/ideal_detector.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "config/phase1.hpp"

namespace hairtrigger {
namespace {

constexpr float kMicron = 1e-4F;
constexpr float kPitchX = 0.010F, kPitchY = 0.015F;
constexpr float kBarrelThickness = 0.0285F, kDiskThickness = 0.029F;
constexpr uint32_t kModulesPerLadder = 8;
constexpr float kLadderStep = 6.7F;

/// Along one local axis, in µm.
struct Response {
  float lorentzShift;
  std::array<float, 3> sigma;
};

struct BarrelLayer {
  uint32_t ladders;
  double firstDegrees;
  std::array<float, 2> radius;  ///< of even and odd ladders
  uint32_t movedLadder;         ///< this one and the one opposite lie further out, where the half shells meet
  float movedBy;
  Response x, y;
};

constexpr std::array<BarrelLayer, 4> kBarrel{{
    {12, 15.917, {3.0561F, 2.7388F}, 2, 0.22F, {-35.3F, {4.4F, 16, 42}}, {0, {21, 43, 87}}},
    {28, 7.372, {6.9351F, 6.5775F}, 6, 0.27F, {-42.4F, {4.2F, 11, 39}}, {0, {19, 43, 87}}},
    {44, 3.973, {11.0369F, 10.7075F}, 10, 0.27F, {-48.9F, {5.1F, 7.6F, 35}}, {0, {15, 43, 77}}},
    {64, 2.759, {15.8152F, 16.1462F}, 15, 0.27F, {-54.3F, {6, 6, 33}}, {0, {13, 37, 59}}},
}};

/// Steps in z of the blades in half a ring.
constexpr std::array<float, 11> kInnerSteps{0, 0.4F, 0.8F, 1.2F, 1.65F, 2.1F, 0, 0.4F, 0.8F, 1.2F, 1.6F};
constexpr std::array<float, 17> kOuterSteps{0, 0.25F, 0.5F, 0.75F, 1, 1.25F, 1.5F, 1.75F, 2.2F,
                                            0, 0.25F, 0.5F, 0.75F, 1, 1.25F, 1.5F, 1.75F};

/// One face of a ring of blades, on the first disk at +z.
struct Panel {
  View<float> steps;
  double firstDegrees;
  Point centre, ex, ey;  ///< radial, azimuthal and z components
  float lorentzShiftX, lorentzShiftY;
};

// clang-format off
constexpr std::array<Panel, 4> kPanels{{
    {kInnerSteps,  3.704, { 7.8167F, 0, 31.876F}, {-0.0370F, -0.9349F,  0.3530F}, {0.9843F,  0.0271F,  0.1747F}, 10.7F, -12.1F},
    {kOuterSteps,  1.989, {12.7896F, 0, 29.836F}, { 0.0633F, -0.9381F,  0.3404F}, {0.9979F,  0.0555F, -0.0328F},  2.4F, -13.8F},
    {kInnerSteps, -3.939, { 7.7777F, 0, 32.069F}, { 0.1004F,  0.9444F, -0.3129F}, {0.9707F, -0.0240F,  0.2392F}, 12.8F,   9.8F},
    {kOuterSteps, -2.116, {12.7906F, 0, 29.988F}, { 0.0612F,  0.9383F, -0.3404F}, {0.9980F, -0.0532F,  0.0328F},  5.0F,  13.1F},
}};
// clang-format on
constexpr std::array<float, 3> kDiskOffsets{0, 7.5F, 17};
constexpr std::array<float, 3> kDiskSigmaX{5.4F, 8, 36}, kDiskSigmaY{8.5F, 11, 53};

Point unit(Point v) { return 1 / std::sqrt(dot(v, v)) * v; }

double azimuth(double firstDegrees, size_t index, size_t count) {
  return (firstDegrees + 360.0 * static_cast<double>(index) / static_cast<double>(count)) * std::numbers::pi / 180;
}

Point rotated(Point v, double phi) {
  const auto cos = static_cast<float>(std::cos(phi));
  const auto sin = static_cast<float>(std::sin(phi));
  return {v.x * cos - v.y * sin, v.x * sin + v.y * cos, v.z};
}

void setAxis(ModuleAxis& axis, float pitch, const Response& response, float origin) {
  axis.pitch = pitch;
  axis.lorentzShift = response.lorentzShift * kMicron;
  axis.lorentzWidth = 2 * axis.lorentzShift;
  axis.origin = origin;
  std::ranges::transform(response.sigma, axis.sigma.begin(), [](float sigma) { return sigma * kMicron; });
}

/// Adds a module to the last layer.
void addModule(PixelDetector& detector, Point centre, Point ex, Point ey, const Response& x, const Response& y) {
  Module module = phase1::blankModule();
  module.layer = static_cast<uint8_t>(detector.layers.size() - 1);
  module.thickness = detector.layers.back().barrel ? kBarrelThickness : kDiskThickness;
  module.centre = centre;
  module.ex = ex = unit(ex);  // the tables are rounded
  module.ey = ey = unit(ey - dot(ey, ex) * ex);
  module.ez = {ex.y * ey.z - ex.z * ey.y, ex.z * ey.x - ex.x * ey.z, ex.x * ey.y - ex.y * ey.x};
  setAxis(module.x, kPitchX, x, -dot(centre, ex));
  setAxis(module.y, kPitchY, y, -dot(centre, ey));
  module.originZ = -dot(centre, module.ez);
  detector.modules.push_back(module);
}

void addBarrelLayer(PixelDetector& detector, const BarrelLayer& layer) {
  detector.layers.push_back({.barrel = true});
  for (uint32_t ladder = 0; ladder < layer.ladders; ++ladder) {
    const double phi = azimuth(layer.firstDegrees, ladder, layer.ladders);
    const bool facesOut = layer.radius.at(ladder % 2) == std::ranges::max(layer.radius);
    const bool moved = ladder % (layer.ladders / 2) == layer.movedLadder;
    const float radius = layer.radius.at(ladder % 2) + (moved ? layer.movedBy : 0);
    const Point ex = rotated({0, facesOut ? -1.F : 1.F, 0}, phi);
    for (uint32_t position = 0; position < kModulesPerLadder; ++position) {
      const float z = kLadderStep * (static_cast<float>(position) - (kModulesPerLadder - 1) / 2.F);
      addModule(detector, rotated({radius, 0, z}, phi), ex, {0, 0, -1}, layer.x, layer.y);
    }
  }
}

/// The -z side mirrors the +z side, with local x reversed so that frames stay right-handed.
void addDisk(PixelDetector& detector, float offset, float side) {
  detector.layers.push_back({.barrel = false});
  for (const Panel& panel : kPanels) {
    const size_t blades = 2 * panel.steps.size();
    for (size_t blade = 0; blade < blades; ++blade) {
      const double phi = azimuth(panel.firstDegrees, blade, blades);
      const auto placed = [&](Point v) { return rotated({v.x, v.y, side * v.z}, phi); };
      const Point centre = panel.centre + Point{0, 0, offset + panel.steps[blade % panel.steps.size()]};
      addModule(detector, placed(centre), side * placed(panel.ex), placed(panel.ey),
                {side * panel.lorentzShiftX, kDiskSigmaX}, {panel.lorentzShiftY, kDiskSigmaY});
    }
  }
}

/// Cables the barrel's or the disks' modules to crates of FEDs. Busier layers have more links a module, so giving
/// each module to the FED with the fewest links in use balances the load.
void addCabling(PixelDetector& detector, bool barrel, uint32_t firstCrate, uint32_t crates, uint32_t fedsPerCrate) {
  constexpr uint32_t kIdsPerCrate = 12;
  constexpr std::array<uint32_t, 3> kLinksPerModule{8, 4, 2};  // layers 0, 1, and the rest
  const size_t firstFed = detector.feds.size();
  std::vector<uint32_t> linksUsed(size_t{crates} * fedsPerCrate);
  for (uint32_t fed = 0; fed < linksUsed.size(); ++fed) {
    detector.feds.push_back(phase1::kFirstFed + (firstCrate + fed / fedsPerCrate) * kIdsPerCrate + fed % fedsPerCrate);
  }
  detector.chips.resize(detector.feds.size() * kLinksPerFed * kChipsPerLink);

  for (size_t index = 0; index < detector.modules.size(); ++index) {
    const Module& module = detector.modules[index];
    if (detector.layers[module.layer].barrel != barrel) continue;
    const auto used = std::ranges::min_element(linksUsed);
    const size_t firstLink = (firstFed + (used - linksUsed.begin())) * kLinksPerFed + *used;
    const uint32_t links = kLinksPerModule.at(std::min<size_t>(module.layer, kLinksPerModule.size() - 1));
    const uint32_t perLink = phase1::kChipsPerModule / links;
    const bool turned = barrel && (module.layer == 0 || module.centre.z > 0);
    for (uint32_t chip = 0; chip < phase1::kChipsPerModule; ++chip) {
      detector.chips.at((firstLink + chip / perLink) * kChipsPerLink + chip % perLink) =
          phase1::chip(static_cast<uint16_t>(index), module.layer, turned, chip);
    }
    *used += links;
  }
}

/// Gains and pedestals vary from column to column about as much as the real ones.
void addGains(PixelDetector& detector) {
  constexpr uint32_t kCodes = 253;
  detector.gainScale = {.gainStep = 10.F / kCodes,
                        .pedestalStep = 255.F / kCodes,
                        .rowsPerBlock = kChipRows,
                        .deadCode = 255,
                        .noisyCode = 254};
  uint32_t count = 0;
  for (Module& module : detector.modules) {
    module.firstGain = count;
    module.gainsPerColumn = phase1::kRows / kChipRows;
    count += module.gainsPerColumn * phase1::kColumns;
  }
  detector.gains.resize(count);
  for (uint32_t i = 0; i < count; ++i) {
    detector.gains[i] = {.gain = static_cast<uint8_t>(78 + i % 5), .pedestal = static_cast<uint8_t>(8 + 7 * i % 17)};
  }
}

}  // namespace

PixelDetector idealPhase1Detector() {
  PixelDetector detector;
  detector.id = "ideal-phase1";
  detector.edges = phase1::edges();
  for (const BarrelLayer& layer : kBarrel) addBarrelLayer(detector, layer);
  for (const float side : {1.F, -1.F}) {
    for (const float offset : kDiskOffsets) addDisk(detector, offset, side);
  }
  addCabling(detector, /*barrel=*/true, /*firstCrate=*/0, /*crates=*/8, /*fedsPerCrate=*/10);
  addCabling(detector, /*barrel=*/false, /*firstCrate=*/8, /*crates=*/4, /*fedsPerCrate=*/7);
  addGains(detector);
  return detector;
}

}  // namespace hairtrigger
