#include "config/phase1.hpp"

namespace hairtrigger::phase1 {
namespace {

void appendEdges(std::vector<int16_t>& edges, uint32_t pixels, uint32_t perChip, bool bigAtEnds) {
  std::vector<int> sums{0};
  for (uint32_t pixel = 0; pixel < pixels; ++pixel) {
    const bool atChipEdge = pixel % perChip == 0 || pixel % perChip == perChip - 1;
    const bool atEnd = pixel == 0 || pixel == pixels - 1;
    sums.push_back(sums.back() + (atChipEdge && (bigAtEnds || !atEnd) ? 2 : 1));
  }
  for (const int sum : sums) edges.push_back(static_cast<int16_t>(sum - sums.back() / 2));
}

}  // namespace

std::vector<int16_t> edges() {
  std::vector<int16_t> all;
  appendEdges(all, kRows, kChipRows, false);
  appendEdges(all, kColumns, kChipColumns, true);
  return all;
}

Module blankModule() {
  Module module;
  module.x = {.pixels = kRows, .firstEdge = 0, .edgeSigma = 0.0050F};
  module.y = {.pixels = kColumns, .firstEdge = kRows + 1, .edgeSigma = 0.0085F};
  return module;
}

Chip chip(uint16_t module, uint32_t layer, bool turned, uint32_t number) {
  // Chips are numbered along one side of the module and back along the other.
  const uint32_t side = kChipsPerModule / 2;
  const bool lowRows = (number < side) != turned;
  const uint32_t columnsBefore = number % side * kChipColumns;
  return {.module = module,
          .firstColumn = static_cast<uint16_t>(lowRows ? kColumns - 1 - columnsBefore : columnsBefore),
          .firstRow = static_cast<uint8_t>(lowRows ? 0 : kRows - 1),
          .rowStep = static_cast<int8_t>(lowRows ? 1 : -1),
          .columnStep = static_cast<int8_t>(lowRows ? -1 : 1),
          .format = layer == 0 ? Chip::Format::rowColumn : Chip::Format::doubleColumn};
}

}  // namespace hairtrigger::phase1
