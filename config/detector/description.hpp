// A pixel detector as users write it. config/detector/keys.cpp gives each setting's key, unit, range and meaning.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "kernels/pixel/detector.hpp"

namespace hairtrigger {

/// Along one local axis of a sensor.
struct SensorAxis {
  uint32_t pixels = 0;
  float pitch = 0;
  uint32_t perChip = 0;  ///< 0 for all
  std::vector<uint32_t> big{};
  float lorentzShift = 0;
  std::vector<float> sigma{};
  std::optional<float> edgeSigma{};
};

// Each `place` tells messages where the row was written.

struct SensorType {
  std::string name;
  SensorAxis x, y;
  float thickness = 0;
  std::string place{};
};

enum class Inward : uint8_t { none, even, odd };

struct BarrelLayer {
  std::string sensor{};
  std::vector<float> radius{};
  uint32_t ladders = 0, modules = 1;
  std::optional<float> step{};
  double firstDegrees = 0, tiltDegrees = 0;
  Inward inward = Inward::none;
  std::string place{};
};

struct Ring {
  std::string sensor{};
  float radius = 0;
  uint32_t modules = 0;
  double firstDegrees = 0;
  float z = 0;
  std::vector<float> zSteps{};
  std::vector<float> xAxis{0, -1, 0}, yAxis{1, 0, 0};
  std::string place{};
};

/// Disks that have the same rings.
struct Disks {
  std::vector<float> z{};
  std::vector<Ring> rings{};
  std::string place{};
};

struct Description {
  std::string id;
  std::vector<SensorType> sensors;
  std::vector<BarrelLayer> barrel;
  std::vector<Disks> disks;
  std::string modules, cabling, gains;  ///< CSV files
  GainScale gainScale{.rowsPerBlock = 80, .deadCode = 255, .noisyCode = 254};

  [[nodiscard]] bool empty() const {
    return id.empty() && sensors.empty() && barrel.empty() && disks.empty() && modules.empty() && cabling.empty() &&
           gains.empty();
  }
};

/// Each coordinate that is given replaces that of the conditions.
struct BeamSpot {
  static constexpr float kMaxOffAxis = 2, kMaxAlongAxis = 50;  ///< cm; CMS's beam pipe has a radius of 2.2 cm

  std::optional<float> x, y, z;
};

struct MaskedChip {
  uint32_t module = 0, chip = 0;
  std::string place{};
};

struct Masks {
  std::vector<uint32_t> modules;
  std::vector<MaskedChip> chips;
  std::vector<uint32_t> crystals;
  std::vector<uint32_t> feds{};
};

}  // namespace hairtrigger
