#include "tools/reconstruction.hpp"

#include <fmt/format.h>

#include <mutex>

#include "daemon/placement.hpp"
#include "kernels/failover.hpp"
#include "monitoring/log.hpp"
#include "protocol/patatrack.hpp"

namespace hairtrigger {

Detector detectorFor(InputFile& input, Config& config) {
  if (config.pixelConditions.empty() && config.detector.empty() && input->detector() == kPatatrackDetector) {
    const auto folder = absolute(input->path()).parent_path();
    if (!exists(folder / "cablingMap.bin")) {
      throw ConfigError(fmt::format(
          "{} holds CMS raw data, which the built-in ideal detector cannot decode; give --pixel-conditions DIR, or put "
          "cablingMap.bin and the other conditions files beside it",
          input->path().string()));
    }
    config.pixelConditions = folder.string();
  }
  Detector detector = loadDetector(config);
  input.requireDetector(detector.pixel.id);
  return detector;
}

std::unique_ptr<Engine> startEngine(const Config& config, const Detector& detector, const FaultReport& report) {
  static std::once_flag placed;
  std::call_once(placed, place, config.service);
  auto engine = makeEngine(detector, config.physics, config.engine);
  logInfo(fmt::format("backend {}: {}; detector {}; ECAL {}", nameOf(engine->backend()), engine->description(),
                      detector.pixel.id, detector.ecal.id));
  return engine->backend() == Backend::cuda ? withCpuSpare(std::move(engine), config, detector, report)
                                            : std::move(engine);
}

std::unique_ptr<Engine> withCpuSpare(std::unique_ptr<Engine> engine, const Config& config, const Detector& detector,
                                     const FaultReport& report) {
  EngineOptions options = config.engine;
  options.backend = Backend::cpu;
  options.threads = static_cast<uint32_t>(engine->streams().size());
  return withFailover(std::move(engine), makeEngine(detector, config.physics, options), [=](const DeviceFault& fault) {
    logError(fmt::format("the GPU has failed ({}); its events are redone on the CPU", fault.what()));
    if (report) report(fault);
  });
}

}  // namespace hairtrigger
