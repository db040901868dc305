// The module of the CMS Phase-1 pixel detector: 2 x 8 chips, with big pixels where two chips meet.
#pragma once

#include "kernels/pixel/detector.hpp"

namespace hairtrigger::phase1 {

inline constexpr uint32_t kChipsPerModule = 16;
inline constexpr uint16_t kRows = 2 * kChipRows;
inline constexpr uint16_t kColumns = 8 * kChipColumns;
inline constexpr uint32_t kFirstFed = 1200;

/// PixelDetector::edges, for modules that begin as blankModule().
std::vector<int16_t> edges();

/// Has the pixel counts, the edges and the errors of clusters at the edge.
Module blankModule();

/// Chip `number` (0 to 15) of a module. The barrel's modules at +z, and all of its layer 0, are `turned` by 180°.
Chip chip(uint16_t module, uint32_t layer, bool turned, uint32_t number);

}  // namespace hairtrigger::phase1
