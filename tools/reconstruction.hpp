// Setting up a detector and an engine.
#pragma once

#include "config/config.hpp"
#include "tools/input_file.hpp"

namespace hairtrigger {

/// The detector for a file's events. If the settings name no conditions, any that lie beside a raw.bin are written
/// into them. Throws ConfigError if the file is for another detector.
Detector detectorFor(InputFile& input, Config& config);

/// Makes the engine, and logs what it runs on. A GPU gets a spare.
std::unique_ptr<Engine> startEngine(const Config& config, const Detector& detector, const FaultReport& report = {});

/// After a device fault, logs it, reports it and goes on with the CPU.
std::unique_ptr<Engine> withCpuSpare(std::unique_ptr<Engine> engine, const Config& config, const Detector& detector,
                                     const FaultReport& report);

}  // namespace hairtrigger
