// One configuration, ready to run. A reload makes another.
#pragma once

#include "config/config.hpp"
#include "daemon/trouble.hpp"

namespace hairtrigger {

struct Setup {
  Config config;
  std::shared_ptr<const Detector> detector;
  std::shared_ptr<Engine> engine;
  Backend backend = Backend::cpu;  ///< of the engine when it started; it changes its own after a fault
  uint64_t reconstruction = 0;     ///< its id
  std::vector<uint64_t> ids;       ///< of the configuration with each prescale column in force

  [[nodiscard]] uint64_t id() const { return ids[config.menu.column]; }

  /// Without a menu, the daemon sends results and nothing else.
  [[nodiscard]] bool triggers() const { return !config.menu.paths.empty(); }

  [[nodiscard]] bool lostItsDevice() const { return engine->backend() != backend; }

  /// The column of that name, or else the one in force.
  [[nodiscard]] uint32_t columnNamed(std::string_view name) const;
};

/// Where settings and engines come from.
struct Sources {
  std::function<Config()> loadConfig;
  std::function<std::unique_ptr<Engine>(const Config&, const Detector&, const FaultReport&)> startEngine;
};

/// Makes setups, and stores their configurations in the state folder. Each call throws if it cannot make one.
class Setups {
 public:
  explicit Setups(Sources sources) : sources_(std::move(sources)) {}

  Setup first();

  /// Loads the settings and conditions again. It shares the engine, unless the reconstruction has changed.
  Setup reloaded(const Setup& old);

  /// The same configuration, on all of the CPU.
  Setup onCpu(Setup old);

  /// Of the engines that were started here.
  [[nodiscard]] const Trouble& trouble() const { return trouble_; }

 private:
  void startEngine(Setup& setup, Backend backend);

  Sources sources_;
  Trouble trouble_;
};

}  // namespace hairtrigger
