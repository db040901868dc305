#include "tools/reconstruction.hpp"

#include <fmt/format.h>

#include "monitoring/log.hpp"
#include "protocol/patatrack.hpp"

namespace hairtrigger {

PixelDetector detectorFor(InputFile& input, Config& config) {
  if (config.pixelConditions.empty() && input->detector() == kPatatrackDetector) {
    const auto folder = absolute(input->path()).parent_path();
    if (!exists(folder / "cablingMap.bin")) {
      throw ConfigError(fmt::format(
          "{} holds CMS raw data, which the built-in ideal detector cannot decode; give --pixel-conditions DIR, or put "
          "cablingMap.bin and the other conditions files beside it",
          input->path().string()));
    }
    config.pixelConditions = folder.string();
  }
  PixelDetector detector = loadPixelDetector(config);
  input.requireDetector(detector.id);
  return detector;
}

std::unique_ptr<Engine> startEngine(const Config& config, const PixelDetector& detector) {
  auto engine = makeEngine(detector, config.physics, config.engine);
  logInfo(fmt::format("backend {}: {}; detector {}", nameOf(engine->backend()), engine->description(), detector.id));
  return engine;
}

std::string_view nameOf(Backend backend) { return backend == Backend::cuda ? "cuda" : "cpu"; }

}  // namespace hairtrigger
