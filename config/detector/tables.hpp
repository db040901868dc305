// The CSV tables of a detector's description. Faults in reading are thrown as std::runtime_error.
#pragma once

#include <filesystem>

#include "config/detector/modules.hpp"

namespace hairtrigger {

/// By Chip::Format.
inline constexpr std::array<std::string_view, 4> kChipFormatNames{"", "masked", "row_column", "double_column"};

/// Calls visit(column, value, least, most) for each number that a row may give in place of what its frame and its
/// sensor imply.
template <class Visit>
void forEachRefinement(auto& module, Visit visit) {
  visit("ez_x", module.ez.x, -kMaxLength, kMaxLength);
  visit("ez_y", module.ez.y, -kMaxLength, kMaxLength);
  visit("ez_z", module.ez.z, -kMaxLength, kMaxLength);
  visit("origin_x", module.x.origin, -kMaxLength, kMaxLength);
  visit("origin_y", module.y.origin, -kMaxLength, kMaxLength);
  visit("origin_z", module.originZ, -kMaxLength, kMaxLength);
  for (const auto& [name, axis] : {std::pair{std::string("x"), &module.x}, {std::string("y"), &module.y}}) {
    visit("lorentz_shift_" + name, axis->lorentzShift, -1.F, 1.F);
    visit("lorentz_width_" + name, axis->lorentzWidth, -2.F, 2.F);
    visit("sigma_" + name, axis->sigma[0], kMinLength, 1.F);
    visit("sigma_" + name + "_one", axis->sigma[1], kMinLength, 1.F);
    visit("sigma_" + name + "_big", axis->sigma[2], kMinLength, 1.F);
  }
}

/// Gives the detector its layers and modules.
void readModules(const std::filesystem::path& file, const BlankModules& sensors, PixelDetector& detector);

void readCabling(const std::filesystem::path& file, PixelDetector& detector);
void readGains(const std::filesystem::path& file, const GainScale& scale, PixelDetector& detector);

}  // namespace hairtrigger
