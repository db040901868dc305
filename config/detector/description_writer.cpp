#include "config/detector/description_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "config/detector/tables.hpp"
#include "config/key_text.hpp"
#include "kernels/context.hpp"
#include "protocol/draft.hpp"

namespace hairtrigger {
namespace {

constexpr std::array<std::string_view, 9> kDetectorSettings{"detector.", "masks.",    "beam_spot.", "field",  "pixel.",
                                                            "tracks.",   "vertices.", "limits.",    "memory."};

SensorAxis sensorAxisOf(const PixelDetector& detector, const ModuleAxis& axis, uint32_t perChip) {
  SensorAxis out{.pixels = axis.pixels, .pitch = axis.pitch, .perChip = perChip, .edgeSigma = axis.edgeSigma};
  for (uint32_t pixel = 0; pixel < axis.pixels; ++pixel) {
    if (detector.edges[axis.firstEdge + pixel + 1] - detector.edges[axis.firstEdge + pixel] > 1)
      out.big.push_back(pixel);
  }
  return out;
}

/// Also lists the sensors.
std::string modulesCsv(const PixelDetector& detector, std::vector<SensorType>& sensors) {
  std::string text = "module,layer,kind,sensor,x,y,z,ex_x,ex_y,ex_z,ey_x,ey_y,ey_z";
  forEachRefinement(detector.modules[0], [&](const std::string& column, auto...) { text += ',' + column; });
  text += ",turned\n";
  const auto point = [](Point p) { return fmt::format("{},{},{}", p.x, p.y, p.z); };
  const auto layout = [](const ModuleAxis& a) {
    return fmt::format("{} {} {} {}", a.pixels, a.firstEdge, a.pitch, a.edgeSigma);
  };
  std::map<std::string, std::string> names;
  for (size_t index = 0; const Module& module : detector.modules) {
    const ChipGrid& grid = detector.chipGrids[index];
    std::string& name = names[fmt::format("{} {} {} {} {}", layout(module.x), layout(module.y), module.thickness,
                                          grid.rows, grid.columns)];
    if (name.empty()) {
      name = fmt::format("sensor{}", sensors.size());
      sensors.push_back({name, sensorAxisOf(detector, module.x, grid.rows),
                         sensorAxisOf(detector, module.y, grid.columns), module.thickness});
    }
    text += fmt::format("{},{},{},{},{},{},{}", index++, module.layer,
                        detector.layers[module.layer].barrel ? "barrel" : "disk", name, point(module.centre),
                        point(module.ex), point(module.ey));
    forEachRefinement(module, [&](const std::string&, float value, auto...) { text += fmt::format(",{}", value); });
    text += fmt::format(",{:d}\n", grid.turned);
  }
  return text;
}

std::string cablingCsv(const PixelDetector& detector) {
  std::string text = "fed,link,chip_on_link,module,chip,format\n";
  for (size_t fed = 0; fed < detector.feds.size(); ++fed) {
    const size_t before = text.size();
    for (uint32_t slot = 0; slot < kChipsPerFed; ++slot) {
      const Chip& chip = detector.chips[fed * kChipsPerFed + slot];
      if (chip.format == Chip::Format::uncabled) continue;
      text += fmt::format("{},{},{},{},{},{}\n", detector.feds[fed], slot / kChipsPerLink + 1, slot % kChipsPerLink + 1,
                          chip.module, numberOf(detector, chip), kChipFormatNames.at(static_cast<size_t>(chip.format)));
    }
    if (text.size() == before) text += fmt::format("{},,,,,\n", detector.feds[fed]);
  }
  return text;
}

std::string gainsCsv(const PixelDetector& detector) {
  std::string text = "module,gain_codes,pedestal_codes\n";
  for (size_t index = 0; const Module& module : detector.modules) {
    std::vector<int> gains, pedestals;
    for (const GainCodes codes : gainsOf(detector, module)) {
      gains.push_back(codes.gain);
      pedestals.push_back(codes.pedestal);
    }
    text += fmt::format("{},{},{}\n", index++, fmt::join(gains, " "), fmt::join(pedestals, " "));
  }
  return text;
}

std::string detectorYaml(Config& config) {
  Keys keys = allKeys(config);
  std::erase_if(keys, [](const Key& key) {
    return std::ranges::none_of(kDetectorSettings, [&](std::string_view start) { return key.name.starts_with(start); });
  });
  for (Key& key : keys) {
    if (const auto* path = std::get_if<Path>(&key.field)) key.field = path->text;  // to stay relative
  }
  return toBlockYaml(keys);
}

}  // namespace

void writeDescription(Config config, const std::filesystem::path& folder) {
  config.physics =
      makeContext(loadDetector(config), config.physics, [](const void*, size_t) { return nullptr; }).settings;
  Masks masks = std::exchange(config.masks, {});
  const PixelDetector detector = loadDetector(config).pixel;
  config.masks = std::move(masks);
  config.beamSpot = {detector.beamSpot.x, detector.beamSpot.y, detector.beamSpot.z};

  create_directories(folder);
  std::vector<Draft> drafts;
  const auto save = [&](const char* name, const std::string& text) {
    OutputFile file(drafts.emplace_back(folder / name, IfExists::replaceUnlessRecording).path(), IfExists::replace);
    file.write(text);
    file.flush();
    return name;
  };
  const auto [yaml, modules, cabling, gains] = kDescriptionFiles;
  Description& description = config.detector = {};
  description.id = detector.id;
  description.modules = save(modules, modulesCsv(detector, description.sensors));
  if (!detector.feds.empty()) description.cabling = save(cabling, cablingCsv(detector));
  if (detector.modules[0].gainsPerColumn > 0) {
    description.gains = save(gains, gainsCsv(detector));
    description.gainScale = detector.gainScale;
  }
  save(yaml, detectorYaml(config));
  for (Draft& draft : drafts) draft.commit();
}

}  // namespace hairtrigger
