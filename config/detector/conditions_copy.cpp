#include "config/detector/conditions_copy.hpp"

#include <xxhash.h>

#include <fstream>

#include "config/detector/ecal_conditions.hpp"
#include "config/detector/patatrack_conditions.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;

/// Calls visit(setting, its place in a copy) for each setting that names a folder or a file.
void forEachPath(auto& config, auto visit) {
  for (const auto& [setting, place] : {std::pair{&config.pixelConditions, "pixel"},
                                       {&config.ecalConditions, "ecal"},
                                       {&config.detector.modules, "pixel/modules.csv"},
                                       {&config.detector.cabling, "pixel/cabling.csv"},
                                       {&config.detector.gains, "pixel/gains.csv"}}) {
    if (!setting->empty()) visit(*setting, fs::path(place));
  }
}

uint64_t hashOf(const fs::path& file, uint64_t hash) {
  std::ifstream stream(file, std::ios::binary);
  for (std::string block(size_t{1} << 16, '\0'); stream.read(block.data(), std::ssize(block)).gcount() > 0;) {
    hash = XXH3_64bits_withSeed(block.data(), static_cast<size_t>(stream.gcount()), hash);
  }
  return hash;
}

}  // namespace

uint64_t copyConditions(const Config& config, const fs::path& folder) {
  uint64_t hash = 0;
  const auto copy = [&](const fs::path& from, const fs::path& place) {
    create_directories((folder / place).parent_path());
    copy_file(from, folder / place);
    hash = hashOf(folder / place, XXH3_64bits_withSeed(place.c_str(), place.native().size(), hash));
  };
  forEachPath(config, [&](const fs::path& from, const fs::path& place) {
    if (place == "pixel") {
      for (const auto& name : kPatatrackFiles) copy(from / name, place / name);
    } else if (place == "ecal") {
      for (const auto& name : ecal::conditionsFiles(from)) copy(from / name, place / name);
    } else {
      copy(from, place);
    }
  });
  return hash;
}

Config withConditionsIn(Config config, const fs::path& folder) {
  forEachPath(config, [&](std::string& setting, const fs::path& place) { setting = absolute(folder) / place; });
  return config;
}

}  // namespace hairtrigger
