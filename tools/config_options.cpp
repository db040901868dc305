#include "tools/config_options.hpp"

#include "monitoring/log.hpp"

namespace hairtrigger {

Options ConfigOptions::after(Options own) {
  own.insert(
      own.end(),
      {{"--config FILE", &files_,
        "A YAML file of settings, a menu or a detector; may be repeated, and later files win"},
       {"--set KEY=VALUE", &overrides_, "Any setting that check-config prints; may be repeated, and wins over files"},
       {"--pixel-conditions DIR", &pixelConditions_, "A folder of pixel conditions, in place of the ideal detector"},
       {"--ecal-conditions DIR", &ecalConditions_, "A folder of ECAL conditions, in place of the nominal ones"},
       {"--backend",
        &backend_,
        "Where to reconstruct; by default, on the GPU if there is one",
        Option::optional,
        {"auto", "cpu", "cuda"}},
       {"--threads N", &threads_, "Threads of the CPU back end; by default, one for each core"}});
  return own;
}

Config ConfigOptions::load() const {
  std::vector<std::string> overrides = overrides_;
  if (!backend_.empty()) overrides.push_back("engine.backend=" + backend_);
  if (threads_ != 0) overrides.push_back("engine.threads=" + std::to_string(threads_));
  Config config = loadConfig(files_, overrides);
  if (!pixelConditions_.empty()) config.pixelConditions = pixelConditions_;  // a path need not be valid YAML
  if (!ecalConditions_.empty()) config.ecalConditions = ecalConditions_;
  std::ranges::for_each(config.warnings, logWarning);
  return config;
}

}  // namespace hairtrigger
