#include "config/detector/tables.hpp"

#include <algorithm>
#include <cmath>

#include "config/detector/conditions_table.hpp"

namespace hairtrigger {
namespace {

uint32_t moduleOf(ConditionsTable& table, const PixelDetector& detector) {
  return table.number("module", 0U, static_cast<uint32_t>(detector.modules.size() - 1));
}

Point pointOf(ConditionsTable& table, const std::string& prefix) {
  const auto component = [&](const char* name) { return table.number(prefix + name, -kMaxLength, kMaxLength); };
  return {component("x"), component("y"), component("z")};
}

void readFrame(ConditionsTable& table, Module& module) {
  const Point ex = pointOf(table, "ex_"), ey = pointOf(table, "ey_");
  if (!areAxes(ex, ey)) table.fail("ex and ey must be unit vectors at right angles");
  setFrame(module, pointOf(table, ""), ex, ey);
  if (table.has("ez_x")) {  // a whole frame is taken as it is
    module.ex = ex;
    module.ey = ey;
  }
  forEachRefinement(module, [&](const std::string& column, float& value, float least, float most) {
    if (table.has(column)) value = table.number(column, least, most);
  });
  for (const auto& [name, axis] : {std::pair{"lorentz_width_x", &module.x}, {"lorentz_width_y", &module.y}}) {
    if (!table.has(name)) axis->lorentzWidth = 2 * axis->lorentzShift;
  }
  if (!isOrthonormal(module)) table.fail("ex, ey and ez are not orthonormal");
  if (std::abs(module.originZ) < kMinLength) table.fail("the module is edge-on to the origin");
}

/// Fills one member of each of the codes from numbers with spaces between them. One number stands for all.
void readCodes(ConditionsTable& table, const std::string& column, std::span<GainCodes> codes,
               uint8_t GainCodes::* member) {
  std::string_view text = table.text(column);
  size_t count = 0;
  for (uint8_t code = 0; !text.empty(); ++count) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), code);
    if (error != std::errc()) table.fail(column + " must be whole numbers from 0 to 255, with spaces between them");
    if (count < codes.size()) codes[count].*member = code;
    text.remove_prefix(std::min(text.find_first_not_of(' ', end - text.begin()), text.size()));
  }
  if (count != 1 && count != codes.size())
    table.fail(fmt::format("{} has {} numbers; the module needs 1 or {}", column, count, codes.size()));
  for (GainCodes& rest : codes.subspan(count)) rest.*member = codes[0].*member;
}

}  // namespace

void readModules(const std::filesystem::path& file, const BlankModules& sensors, PixelDetector& detector) {
  constexpr std::array<std::string_view, 2> kKinds{"disk", "barrel"};
  ConditionsTable table(file, "module");
  std::map<uint32_t, bool> isBarrel;
  while (table.next()) {
    const uint32_t index = table.number("module", 0U, kMaxModules - 1);
    table.claim(index);
    const auto sensor = sensors.find(table.text("sensor"));
    if (sensor == sensors.end())
      table.fail(fmt::format("detector.sensors has no sensor named '{:.80}'", table.text("sensor")));
    detector.modules.resize(std::max<size_t>(detector.modules.size(), index + 1));
    detector.chipGrids.resize(detector.modules.size());
    Module& module = detector.modules[index] = sensor->second.module;
    module.layer = static_cast<uint8_t>(table.number("layer", 0U, kMaxLayers - 1));
    const bool barrel = table.oneOf("kind", kKinds) == 1;
    if (isBarrel.emplace(module.layer, barrel).first->second != barrel)
      table.fail(fmt::format("layer {} mixes barrel and disk modules", module.layer));
    readFrame(table, module);
    detector.chipGrids[index] = sensor->second.chips;
    detector.chipGrids[index].turned = table.has("turned") && table.number("turned", 0, 1) == 1;
  }
  const auto missing = std::ranges::find(detector.chipGrids, 0, &ChipGrid::rows) - detector.chipGrids.begin();
  table.requireRows(std::max<size_t>(detector.modules.size(), 1),
                    fmt::format("module {}; modules count from 0", missing));
  for (const auto& [layer, barrel] : isBarrel) {
    if (layer != detector.layers.size()) {
      throw std::runtime_error(
          fmt::format("{}: layer {} has no modules; layers count from 0", file.string(), detector.layers.size()));
    }
    detector.layers.push_back({barrel});
  }
}

void readCabling(const std::filesystem::path& file, PixelDetector& detector) {
  constexpr uint32_t kMaxFedId = 4095;  // 12 bits in a fragment's header
  ConditionsTable table(file, "fed");
  std::map<uint32_t, uint32_t> fedOfModule;
  while (table.next()) {
    const uint32_t fed = table.number("fed", 0U, kMaxFedId);
    const size_t place = std::ranges::find(detector.feds, fed) - detector.feds.begin();
    if (place == detector.feds.size()) {
      detector.feds.push_back(fed);
      detector.chips.resize(detector.feds.size() * kChipsPerFed);
    }
    if (table.text("module").empty() && !table.has("chip")) continue;
    const uint32_t module = moduleOf(table, detector);
    const ChipGrid& grid = detector.chipGrids[module];
    if (grid.rows != kChipRows || grid.columns != kChipColumns || detector.modules[module].x.pixels > UINT8_MAX) {
      table.fail(
          fmt::format("FED data need chips of {} rows by {} columns, in three rows at most", kChipRows, kChipColumns));
    }
    if (fedOfModule.emplace(module, fed).first->second != fed)
      table.fail(fmt::format("module {} is on two FEDs", module));
    const uint32_t number = table.number("chip", 0U, chipCount(detector, module) - 1);
    table.claim(uint64_t{module} << 32 | number);
    const size_t link = place * kLinksPerFed + table.number("link", 1U, kLinksPerFed) - 1;
    Chip& chip = detector.chips[link * kChipsPerLink + table.number("chip_on_link", 1U, kChipsPerLink) - 1];
    if (chip.format != Chip::Format::uncabled) table.fail("an earlier row has a chip in this place of this link");
    const size_t format = 1 + table.oneOf("format", std::span(kChipFormatNames).subspan(1));
    chip = chipOf(detector, module, number, static_cast<Chip::Format>(format));
  }
  if (detector.feds.empty()) throw std::runtime_error(file.string() + ": needs a row for a FED");
}

void readGains(const std::filesystem::path& file, const GainScale& scale, PixelDetector& detector) {
  if (scale.gainMin == 0 && scale.gainStep == 0)
    throw std::runtime_error("detector.gains: gain_min and gain_step are both 0, so every gain would be");
  layOutGains(detector, scale);
  ConditionsTable table(file, "module");
  while (table.next()) {
    const uint32_t index = moduleOf(table, detector);
    table.claim(index);
    const auto codes = gainsOf(detector, detector.modules[index]);
    readCodes(table, "gain_codes", codes, &GainCodes::gain);
    readCodes(table, "pedestal_codes", codes, &GainCodes::pedestal);
  }
  table.requireRows(detector.modules.size(), "each module");
}

}  // namespace hairtrigger
