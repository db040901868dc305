#include "config/detector/ideal_detector.hpp"

#include <algorithm>

#include "config/detector/builder.hpp"
#include "config/detector/modules.hpp"
#include "config/detector/phase1.hpp"

namespace hairtrigger {
namespace {

constexpr float kMicron = 1e-4F;
constexpr float kBarrelThickness = 0.0285F, kDiskThickness = 0.029F;
constexpr uint32_t kModulesPerLadder = 8;
constexpr float kLadderStep = 6.7F;

/// Along one local axis, in µm.
struct Response {
  float lorentzShift;
  std::array<float, 3> sigma;
};

struct Ladders {
  uint32_t ladders;
  double firstDegrees;
  std::array<float, 2> radius;  ///< of even and odd ladders
  uint32_t movedLadder;         ///< this one and the one opposite lie further out, where the half shells meet
  float movedBy;
  Response x, y;
};

constexpr std::array<Ladders, 4> kBarrel{{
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

/// Returns the sensor's name.
std::string addSensor(Description& description, float thickness, const Response& x, const Response& y) {
  const auto respond = [](SensorAxis& axis, const Response& response) {
    axis.lorentzShift = response.lorentzShift * kMicron;
    for (const float sigma : response.sigma) axis.sigma.push_back(sigma * kMicron);
  };
  SensorType& sensor = description.sensors.emplace_back(phase1::sensor());
  sensor.thickness = thickness;
  respond(sensor.x, x);
  respond(sensor.y, y);
  return sensor.name = std::to_string(description.sensors.size());
}

Description geometry() {
  Description description;
  description.id = "ideal-phase1";
  for (const Ladders& layer : kBarrel) {
    std::vector<float> radii(layer.ladders / 2);
    for (uint32_t i = 0; i < radii.size(); ++i)
      radii[i] = layer.radius.at(i % 2) + (i == layer.movedLadder ? layer.movedBy : 0);
    description.barrel.push_back({.sensor = addSensor(description, kBarrelThickness, layer.x, layer.y),
                                  .radius = radii,
                                  .ladders = layer.ladders,
                                  .modules = kModulesPerLadder,
                                  .step = kLadderStep,
                                  .firstDegrees = layer.firstDegrees,
                                  .inward = layer.radius[0] < layer.radius[1] ? Inward::even : Inward::odd});
  }
  Disks disks{.z = {kDiskOffsets.begin(), kDiskOffsets.end()}};
  for (const Panel& panel : kPanels) {
    disks.rings.push_back({.sensor = addSensor(description, kDiskThickness, {panel.lorentzShiftX, kDiskSigmaX},
                                               {panel.lorentzShiftY, kDiskSigmaY}),
                           .radius = panel.centre.x,
                           .modules = static_cast<uint32_t>(2 * panel.steps.size()),
                           .firstDegrees = panel.firstDegrees,
                           .z = panel.centre.z,
                           .zSteps = {panel.steps.begin(), panel.steps.end()},
                           .xAxis = {panel.ex.x, panel.ex.y, panel.ex.z},
                           .yAxis = {panel.ey.x, panel.ey.y, panel.ey.z}});
  }
  description.disks = {disks};
  return description;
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
  detector.chips.resize(detector.feds.size() * kChipsPerFed);

  for (uint32_t index = 0; index < detector.modules.size(); ++index) {
    const Module& module = detector.modules[index];
    if (detector.layers[module.layer].barrel != barrel) continue;
    const auto used = std::ranges::min_element(linksUsed);
    const size_t firstLink = (firstFed + (used - linksUsed.begin())) * kLinksPerFed + *used;
    const uint32_t links = kLinksPerModule.at(std::min<size_t>(module.layer, kLinksPerModule.size() - 1));
    const uint32_t perLink = phase1::kChipsPerModule / links;
    detector.chipGrids[index].turned = barrel && (module.layer == 0 || module.centre.z > 0);
    for (uint32_t chip = 0; chip < phase1::kChipsPerModule; ++chip) {
      detector.chips.at((firstLink + chip / perLink) * kChipsPerLink + chip % perLink) =
          chipOf(detector, index, chip, phase1::formatOf(module));
    }
    *used += links;
  }
}

/// Gains and pedestals vary from column to column about as much as the real ones.
void addGains(PixelDetector& detector, GainUnits units) {
  constexpr float kElectronsPerVcal = 47;
  constexpr uint32_t kCodes = 253;
  layOutGains(detector, {.gainStep = 10.F / kCodes * (units == GainUnits::vcal ? 1 : kElectronsPerVcal),
                         .pedestalStep = 255.F / kCodes,
                         .rowsPerBlock = kChipRows,
                         .deadCode = 255,
                         .noisyCode = 254});
  for (uint32_t i = 0; i < detector.gains.size(); ++i) {
    detector.gains[i] = {.gain = static_cast<uint8_t>(78 + i % 5), .pedestal = static_cast<uint8_t>(8 + 7 * i % 17)};
  }
}

}  // namespace

PixelDetector idealPhase1Detector(GainUnits units) {
  PixelDetector detector = buildDetector(geometry());
  addCabling(detector, /*barrel=*/true, /*firstCrate=*/0, /*crates=*/8, /*fedsPerCrate=*/10);
  addCabling(detector, /*barrel=*/false, /*firstCrate=*/8, /*crates=*/4, /*fedsPerCrate=*/7);
  addGains(detector, units);
  return detector;
}

}  // namespace hairtrigger
