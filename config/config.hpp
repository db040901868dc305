// All settings of the program, and how they are read and shown.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "config/detector/description.hpp"
#include "config/service.hpp"
#include "config/streams.hpp"
#include "kernels/engine.hpp"
#include "kernels/trigger/menu.hpp"
#include "simulation/settings.hpp"

namespace hairtrigger {

/// A wrong call or configuration: exit status 2.
class ConfigError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Config {
  ServiceSettings service;
  EngineOptions engine;
  std::string pixelConditions;  ///< a folder; empty for the built-in ideal detector
  std::string ecalConditions;   ///< a folder; empty for the nominal values
  Description detector;
  BeamSpot beamSpot;
  Masks masks;
  simulation::Defaults simulation;
  Settings physics;
  trigger::Menu menu;
  std::vector<StreamSettings> streams;
  ResultContent resultContent = ResultContent::objects;
  std::vector<std::string> warnings;  ///< of settings that are valid, but do not do what they seem to
};

constexpr std::string_view nameOf(Backend backend) { return backend == Backend::cuda ? "cuda" : "cpu"; }

/// The defaults, then each file, then each `key=value` override. Throws ConfigError.
Config loadConfig(const std::vector<std::string>& files, const std::vector<std::string>& overrides);

/// Every setting, as block YAML that loads again.
std::string toYaml(const Config& config);

/// Identifies all that an engine depends on: the physics settings and the detector.
uint64_t reconstructionId(const Config& config, const Detector& detector);

/// Identifies all that can change a result: those, and any menu with its prescale column.
uint64_t configurationId(const Config& config, const Detector& detector);
uint64_t configurationId(const Config& config, uint64_t reconstruction);

/// The detector that the configuration names, checked.
Detector loadDetector(const Config& config);

}  // namespace hairtrigger
