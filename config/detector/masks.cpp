#include "config/detector/masks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "config/config.hpp"
#include "config/detector/modules.hpp"

namespace hairtrigger {
namespace {

using ChipsByModule = std::map<uint32_t, std::set<uint32_t>>;

/// Gives the module a copy of its codes, which it may share with others.
void ownGains(PixelDetector& detector, Module& module) {
  const auto first = static_cast<uint32_t>(detector.gains.size());
  const uint32_t blocks = gainBlocks(detector, module);
  if (first + size_t{blocks} * module.y.pixels > kMaxGains)
    throw ConfigError("masks.chips: too many modules have masked chips");
  for (uint32_t column = 0; column < module.y.pixels; ++column) {
    for (uint32_t block = 0; block < blocks; ++block) {
      detector.gains.push_back(detector.gains[module.firstGain + column * module.gainsPerColumn + block]);
    }
  }
  module.firstGain = first;
  module.gainsPerColumn = static_cast<uint16_t>(blocks);
}

void maskChip(PixelDetector& detector, uint32_t index, uint32_t chip) {
  const Module& module = detector.modules[index];
  const ChipGrid& grid = detector.chipGrids[index];
  const ChipCorner corner = cornerOf(detector, index, chip);
  const uint32_t endRow = corner.row + grid.rows, endColumn = corner.column + grid.columns;
  const uint32_t rowsPerBlock = detector.gainScale.rowsPerBlock;
  for (uint32_t column = corner.column; column < endColumn; ++column) {
    for (uint32_t block = corner.row / rowsPerBlock; block * rowsPerBlock < endRow; ++block) {
      detector.gains[module.firstGain + column * module.gainsPerColumn + block].pedestal =
          static_cast<uint8_t>(detector.gainScale.deadCode);
    }
  }
  detector.masks.push_back(areaOf(detector, index, {corner.row, grid.rows}, {corner.column, grid.columns}));
}

void requireModule(const PixelDetector& detector, uint32_t module, const std::string& place) {
  if (module < detector.modules.size()) return;
  throw ConfigError(
      fmt::format("{}: there is no module {}; the detector has 0 to {}", place, module, detector.modules.size() - 1));
}

ChipsByModule checkedChips(const Masks& masks, const PixelDetector& detector) {
  ChipsByModule chips;
  for (const auto& [module, chip, place] : masks.chips) {
    requireModule(detector, module, place);
    const uint32_t count = chipCount(detector, module), rows = detector.chipGrids[module].rows;
    if (chip >= count)
      throw ConfigError(fmt::format("{}: there is no chip {}; the module has 0 to {}", place, chip, count - 1));
    if (rows < detector.modules[module].x.pixels && rows % detector.gainScale.rowsPerBlock != 0) {
      throw ConfigError(place + ": the chip shares its gain codes with another, so it cannot be masked alone");
    }
    chips[module].insert(chip);
  }
  return chips;
}

std::set<uint32_t> maskedModules(const Masks& masks, const PixelDetector& detector) {
  std::set<uint32_t> modules(masks.modules.begin(), masks.modules.end());
  for (const uint32_t fed : masks.feds) {
    const auto found = std::ranges::find(detector.feds, fed);
    if (found == detector.feds.end()) throw ConfigError(fmt::format("masks.feds: the cabling has no FED {}", fed));
    for (const Chip& chip :
         std::span(detector.chips).subspan((found - detector.feds.begin()) * kChipsPerFed, kChipsPerFed)) {
      if (chip.format != Chip::Format::uncabled) modules.insert(chip.module);
    }
  }
  return modules;
}

void maskPixels(const Masks& masks, PixelDetector& detector) {
  ChipsByModule chips = checkedChips(masks, detector);
  const std::set<uint32_t> modules = maskedModules(masks, detector);
  const auto deadColumn = static_cast<uint32_t>(detector.gains.size());
  if (!modules.empty())
    detector.gains.resize(deadColumn + kMaxAxisPixels, {.pedestal = static_cast<uint8_t>(detector.gainScale.deadCode)});
  for (const uint32_t module : modules) {
    requireModule(detector, module, "masks.modules");
    chips.erase(module);
    detector.modules[module].firstGain = deadColumn;
    detector.modules[module].gainsPerColumn = 0;
    detector.masks.push_back({module, -INFINITY, INFINITY, -INFINITY, INFINITY});
  }
  for (const auto& [module, numbers] : chips) {
    ownGains(detector, detector.modules[module]);
    for (const uint32_t chip : numbers) maskChip(detector, module, chip);
  }
  std::ranges::stable_sort(detector.masks, {}, &MaskedArea::module);
  // So that even their impossible words are ignored.
  for (Chip& chip : detector.chips) {
    if (chip.format == Chip::Format::uncabled) continue;
    if (modules.contains(chip.module) ||
        (chips.contains(chip.module) && chips[chip.module].contains(numberOf(detector, chip)))) {
      chip.format = Chip::Format::masked;
    }
  }
}

void maskCrystals(const Masks& masks, ecal::Detector& detector) {
  std::set<uint32_t> dead(detector.dead.begin(), detector.dead.end());
  for (const uint32_t detid : masks.crystals) {
    if (!std::ranges::binary_search(detector.cells, ecal::cellOf(detid)))
      throw ConfigError(fmt::format("masks.crystals: {} is not a crystal", detid));
    dead.insert(ecal::cellOf(detid));
  }
  detector.dead.assign(dead.begin(), dead.end());
}

}  // namespace

void applyMasks(const Masks& masks, Detector& detector) {
  maskPixels(masks, detector.pixel);
  maskCrystals(masks, detector.ecal);
}

}  // namespace hairtrigger
