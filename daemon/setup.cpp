#include "daemon/setup.hpp"

#include <fmt/format.h>

#include "config/key_text.hpp"
#include "daemon/archive.hpp"

namespace hairtrigger {
namespace {

/// The settings that are not physics, and yet may change in a running daemon.
bool reloadable(std::string_view key) {
  return key.starts_with("conditions.") || key == "output.content" || key == "output.hits" || key == "errors.ignore";
}

void refuseWhatNeedsARestart(Config old, Config now) {
  const Keys before = serviceKeys(old);
  const Keys after = serviceKeys(now);
  for (size_t i = 0; i < before.size(); ++i) {
    if (!reloadable(before[i].name) && toFlowYaml({before[i]}) != toFlowYaml({after[i]})) {
      throw ConfigError(fmt::format("a change of {} needs a restart", before[i].name));
    }
  }
  // As a file that is still being written would.
  if (now.menu.paths.empty() && !old.menu.paths.empty()) throw ConfigError("removing the menu needs a restart");
  for (const StreamSettings& stream : old.streams) {
    if (!stream.required || std::ranges::count(now.streams, stream.name, &StreamSettings::name) > 0) continue;
    throw ConfigError(
        fmt::format("it would remove the required stream {}; if that is meant, first reload with its "
                    "`required: false`",
                    stream.name));
  }
}

Setup withoutEngine(Config config) {
  Setup setup;
  setup.detector = std::make_shared<Detector>(loadDetector(config));
  setup.config = config;
  setup.reconstruction = reconstructionId(config, *setup.detector);
  for (config.menu.column = 0; config.menu.column < config.menu.columns.size(); ++config.menu.column) {
    setup.ids.push_back(configurationId(config, setup.reconstruction));
  }
  return setup;
}

}  // namespace

uint32_t Setup::columnNamed(std::string_view name) const {
  const auto& columns = config.menu.columns;
  const auto found = std::ranges::find(columns, name);
  return found == columns.end() ? config.menu.column : static_cast<uint32_t>(found - columns.begin());
}

Setup Setups::first() {
  Setup setup = withoutEngine(sources_.loadConfig());
  startEngine(setup, setup.config.engine.backend);
  archive(setup);
  return setup;
}

Setup Setups::reloaded(const Setup& old) {
  const Config config = sources_.loadConfig();
  refuseWhatNeedsARestart(old.config, config);
  Setup setup = withoutEngine(config);
  const auto& [before, after] = std::tie(old.detector->pixel, setup.detector->pixel);
  if (before.modules.size() != after.modules.size() || before.feds != after.feds) {
    throw ConfigError("a detector with other modules or FEDs needs a restart");
  }
  if (setup.reconstruction == old.reconstruction && config.engine == old.config.engine) {
    setup.engine = old.engine;
    setup.backend = old.backend;
  } else {
    startEngine(setup, old.backend);
  }
  archive(setup);
  return setup;
}

Setup Setups::onCpu(Setup old) {
  startEngine(old, Backend::cpu);
  return old;
}

void Setups::startEngine(Setup& setup, Backend backend) {
  Config config = setup.config;
  config.engine.backend = backend;
  setup.engine =
      sources_.startEngine(config, *setup.detector, [this](const DeviceFault& fault) { trouble_.report(fault); });
  setup.backend = setup.engine->backend();
}

}  // namespace hairtrigger
