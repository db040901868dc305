#include "simulation/module_grid.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "simulation/geometry.hpp"

namespace hairtrigger::simulation {
namespace {

constexpr float kMaxCells = 1e6;

Point absolute(Point v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

Point maximum(Point a, Point b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }

Point halfSizes(const PixelDetector& detector, const Module& module) {
  return {halfSize(detector, module.x), halfSize(detector, module.y), 0};
}

/// Half the sides of the box that holds a module and all within `margin` of it.
Point halfBounds(const PixelDetector& detector, const Module& module, float margin) {
  const Point half = halfSizes(detector, module);
  return half.x * absolute(module.ex) + half.y * absolute(module.ey) + Point{margin, margin, margin};
}

}  // namespace

ModuleGrid::ModuleGrid(const PixelDetector& detector, float reach) {
  for (const Module& module : detector.modules) {
    halfBox_ = maximum(halfBox_, absolute(module.centre) + halfBounds(detector, module, reach));
  }
  side_ = std::max(reach, std::cbrt(8 * halfBox_.x * halfBox_.y * halfBox_.z / kMaxCells));
  cells_ = cellOf(halfBox_);
  for (int& count : cells_) ++count;

  const float margin = reach + side_ * std::numbers::sqrt3_v<float> / 2;  // from a cell's centre
  std::vector<std::pair<uint32_t, uint16_t>> entries;
  for (size_t index = 0; index < detector.modules.size(); ++index) {
    const Module& module = detector.modules[index];
    const Point half = halfSizes(detector, module), bounds = halfBounds(detector, module, reach);
    const auto low = cellOf(module.centre - bounds), high = cellOf(module.centre + bounds);
    for (int x = low[0]; x <= std::min(high[0], cells_[0] - 1); ++x) {
      for (int y = low[1]; y <= std::min(high[1], cells_[1] - 1); ++y) {
        for (int z = low[2]; z <= std::min(high[2], cells_[2] - 1); ++z) {
          const Point centre = side_ * Point{x + 0.5F, y + 0.5F, z + 0.5F} - halfBox_;
          const Point gap = maximum(absolute(toLocal(module, centre - module.centre)) - half, {});
          if (length(gap) <= margin) entries.emplace_back(indexOf({x, y, z}), index);
        }
      }
    }
  }

  first_.resize(cells_[0] * cells_[1] * cells_[2] + 1);
  for (const auto& [cell, module] : entries) ++first_[cell];
  std::inclusive_scan(first_.begin(), first_.end(), first_.begin());
  modules_.resize(entries.size());
  for (const auto& [cell, module] : entries) modules_[--first_[cell]] = module;
}

std::optional<View<uint16_t>> ModuleGrid::near(Point point) const {
  const Point offset = absolute(point);
  if (!(offset.x < halfBox_.x && offset.y < halfBox_.y && offset.z < halfBox_.z)) return std::nullopt;
  const size_t index = indexOf(cellOf(point));
  return View<uint16_t>(modules_).subspan(first_[index], first_[index + 1] - first_[index]);
}

std::array<int, 3> ModuleGrid::cellOf(Point point) const {
  const Point scaled = 1 / side_ * (point + halfBox_);
  return {static_cast<int>(scaled.x), static_cast<int>(scaled.y), static_cast<int>(scaled.z)};
}

size_t ModuleGrid::indexOf(const std::array<int, 3>& cell) const {
  return (cell[0] * cells_[1] + cell[1]) * cells_[2] + cell[2];
}

}  // namespace hairtrigger::simulation
