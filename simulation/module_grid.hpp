#pragma once

#include <optional>

#include "kernels/pixel/detector.hpp"

namespace hairtrigger::simulation {

/// Finds the modules near a point, whatever the detector's layout, by listing them for each cube of a grid.
class ModuleGrid {
 public:
  ModuleGrid(const PixelDetector& detector, float reach);

  /// Includes every module within the reach. Nothing, if the point is outside the box that holds the detector.
  [[nodiscard]] std::optional<View<uint16_t>> near(Point point) const;

 private:
  [[nodiscard]] std::array<int, 3> cellOf(Point point) const;
  [[nodiscard]] size_t indexOf(const std::array<int, 3>& cell) const;

  Point halfBox_;
  float side_ = 1;
  std::array<int, 3> cells_{};
  std::vector<uint32_t> first_;  ///< for each cell, and one past the last, an index in modules_
  std::vector<uint16_t> modules_;
};

}  // namespace hairtrigger::simulation
