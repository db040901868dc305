// Conditions: Patatrack's, the ECAL's, and a described detector with its settings. What loads must reconstruct events.
// An input's first line names one file of a valid set. The rest is that file or, as Patatrack's are large, changes to
// it: each a u32 offset and four bytes.
#include <fmt/format.h>

#include "config/detector/description_writer.hpp"
#include "tests/fuzz/bench.hpp"
#include "tests/fuzz/patatrack_files.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/ecal_files.hpp"
#include "tests/support/files.hpp"

namespace hairtrigger::fuzz {
namespace {

using ecal::Files;

constexpr const char* kRegular = R"(detector:
  sensors: [{name: s, rows: 160, columns: 104, chip_rows: 80, chip_columns: 52, pitch_x: 0.1, pitch_y: 0.3, thickness: 0.03}]
  barrel: [{sensor: s, radius: 4, ladders: 4, modules: 1}, {sensor: s, radius: 6, ladders: 4, modules: 1}, {sensor: s, radius: [8, 8.2], ladders: 4, modules: 1}]
  disks: [{z: 20, rings: [{sensor: s, radius: 17, modules: 1}]}]
masks: {modules: [13], chips: [{module: 2, chip: 1}]}
tracks: {layer_pairs: auto, triplets: {max_bend: auto, max_tip: auto}, doublets: {size_cut: false}}
)";

Files describedFiles() {
  std::string cabling = "fed,link,chip_on_link,module,chip,format\n", gains = "module,gain_codes,pedestal_codes\n";
  for (int module = 0; module < 14; ++module) {
    cabling +=
        fmt::format("{0},{1},1,{2},0,row_column\n{0},{1},2,{2},1,double_column\n", module % 2, module + 1, module);
    gains += fmt::format("{},1,2\n", module);
  }
  writeDescription(loadConfig({save(scratch("regular.yaml"), kRegular)},
                              {"detector.cabling=" + save(scratch("cabling.csv"), cabling)}),
                   scratch("described"));
  Files files{{"regular.yaml", kRegular}, {"cabling.csv", cabling}, {"gains.csv", gains}};
  files["modules.csv"] = contentOf(scratch("described/modules.csv"));
  std::istringstream lines(contentOf(scratch("described/detector.yaml")));
  for (std::string line; std::getline(lines, line);) {
    if (line.find('#') == std::string::npos) files["detector.yaml"] += line + '\n';
  }
  return files;
}

Files ecalFiles() {
  using ecal::header, ecal::kGainColumns, ecal::kPulse, ecal::matrixRows;
  Files files = ecal::basicFiles();
  const std::string id = std::to_string(smallEvent(usualDetector(), usualConfig().physics).ecal.detid.at(0));
  const std::string gains = ",200,1,200,1,200,1,2,6\n";
  files["pedestals_simulated.csv"] = fmt::format("subdet,slot,{}\nEB,0{}EE,0{}", kGainColumns, gains, gains);
  files["pedestals.csv"] = fmt::format("detid,{}\n{}{}", kGainColumns, id, gains);
  files["crystal_templates.csv"] = header("detid", "t", 12) + id + kPulse;
  files["crystal_covariances.csv"] = header("detid,row", "c", 12) + matrixRows(id, "1e-6");
  files["intercalibration.csv"] = files["laser_corrections.csv"] = "detid,factor\n" + id + ",1.1\n";
  files["dead_channels.csv"] = "detid\n" + id + "\n";
  files["channel_status.csv"] = "detid,status\n" + id + ",4\n";
  files["time_constants.csv"] = "detid,time\n" + id + ",1.5\n";
  const ecal::Place place = ecal::placeOf(ecal::cellOf(std::stoul(id)));
  files["positions.csv"] = fmt::format("detid,eta,phi\n{},{},{}\n", id, place.eta + 0.01, place.phi);
  return files;
}

/// They are on disk too.
const Files& validFiles() {
  static const Files all = [] {
    Files files = describedFiles();
    files.merge(ecalFiles());
    files.merge(patatrackFiles(usualDetector().pixel));
    for (const auto& [name, content] : files) save(scratch(name), content);
    return files;
  }();
  return all;
}

std::string changed(std::string file, std::string_view changes) {
  while (!changes.empty()) {
    const size_t at = take<uint32_t>(changes) % file.size();
    file.replace(at, 4, changes.substr(0, 4));
    take<uint32_t>(changes);
  }
  return file;
}

/// One that reads the file.
Config configFor(const std::string& name) {
  Config config = usualConfig();
  if (name.ends_with(".bin")) {
    config.pixelConditions = scratch("");
    return config;
  }
  config = loadConfig({scratch(name == "regular.yaml" ? name : "detector.yaml")}, {});
  // A path of the fuzzer's making is never opened.
  config.pixelConditions = config.ecalConditions = "";
  Description& description = config.detector;
  if (!description.modules.empty()) description.modules = scratch("modules.csv");
  description.cabling = scratch("cabling.csv");
  description.gains = name == "gains.csv" ? scratch(name) : "";
  if (name == "gains.csv") description.gainScale.gainMin = 1;
  if (name.ends_with(".csv") && std::ranges::count(kDescriptionFiles, name) == 0) config.ecalConditions = scratch("");
  return config;
}

/// Whether the files were accepted.
bool use(const std::string& name) {
  static const simulation::Event phase1 = smallEvent(usualDetector(), usualConfig().physics);
  static const simulation::Event described = [] {
    const Config config = loadConfig({save(scratch("valid.yaml"), kRegular)}, {});
    return smallEvent(loadDetector(config), config.physics);
  }();
  try {
    const Config config = configFor(name);
    Bench bench(config, loadDetector(config));
    accepted(bench.process({}, name.ends_with(".bin") ? phase1.rawView() : described.digiView()));
    return true;
  } catch (const ConfigError&) {
    return false;
  } catch (const std::invalid_argument&) {
    return false;
  }
}

}  // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const auto& [name, content] : validFiles()) {
    if (!name.ends_with(".bin")) {
      all.push_back(fmt::format("{}\n{}", name, content));
      continue;
    }
    // The start, the middle of a table, and the counts near the end.
    for (const size_t at : {size_t{4}, content.size() * 3 / 4 / 4 * 4, size_t{24028}, size_t{211456}}) {
      if (at + 4 > content.size()) continue;
      append(all.emplace_back(name + '\n'), static_cast<uint32_t>(at));
      all.back() += content.substr(at, 4);
    }
  }
  for (const char* name : {"regular.yaml", "gains.csv", "nominal.csv", "gain.bin"}) check(use(name));
  return all;
}

void tryInput(std::string_view input) {
  const auto valid = validFiles().find(std::string(input.substr(0, input.find('\n'))));
  if (valid == validFiles().end()) return;
  const auto& [name, content] = *valid;
  input.remove_prefix(std::min(input.size(), name.size() + 1));
  save(scratch(name), name.ends_with(".bin") ? changed(content, input) : std::string(input));
  use(name);
  save(scratch(name), content);
}

}  // namespace hairtrigger::fuzz
