// What every loader needs to make a module: its pixels, its frame and its chips.
#pragma once

#include <map>

#include "config/detector/description.hpp"
#include "kernels/pixel/detector.hpp"

namespace hairtrigger {

inline constexpr float kMinLength = 1e-6F, kMaxLength = 1000;  // cm
inline constexpr size_t kMaxGains = size_t{1} << 24;           ///< the kernels index them with floats
inline constexpr uint32_t kChipsPerFed = kLinksPerFed * kChipsPerLink;

/// Still without a frame, a layer and gains.
struct BlankModule {
  Module module;
  ChipGrid chips;
};
using BlankModules = std::map<std::string, BlankModule, std::less<>>;

/// Adds the sensor's pixel edges to the detector, unless it has them. Throws ConfigError.
BlankModule blankModule(PixelDetector& detector, const SensorType& sensor);

/// Whether they are unit vectors at right angles, apart from rounding.
bool areAxes(Point ex, Point ey);

/// Makes the axes orthonormal, starting from `ex`.
void setFrame(Module& module, Point centre, Point ex, Point ey);

bool isOrthonormal(const Module& module);

/// The lowest row and column of a chip.
struct ChipCorner {
  uint32_t row, column;
  bool rowsRise;  ///< with the chip's own rows; its columns then fall, and otherwise rise
};

uint32_t chipCount(const PixelDetector& detector, uint32_t module);
ChipCorner cornerOf(const PixelDetector& detector, uint32_t module, uint32_t chip);
Chip chipOf(const PixelDetector& detector, uint32_t module, uint32_t chip, Chip::Format format);
uint32_t numberOf(const PixelDetector& detector, const Chip& chip);

/// The blocks of rows in a column, each of which has its own gain codes.
inline uint32_t gainBlocks(const PixelDetector& detector, const Module& module) {
  return (module.x.pixels + detector.gainScale.rowsPerBlock - 1) / detector.gainScale.rowsPerBlock;
}

/// Gives each module codes of its own, all 0. Throws ConfigError.
void layOutGains(PixelDetector& detector, const GainScale& scale);

auto gainsOf(auto& detector, const Module& module) {
  return std::span(detector.gains).subspan(module.firstGain, size_t{module.gainsPerColumn} * module.y.pixels);
}

}  // namespace hairtrigger
