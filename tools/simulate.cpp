// `simulate`: a recording of simulated events, and their truth.
#include <atomic>

#include "daemon/threads.hpp"
#include "monitoring/log.hpp"
#include "simulation/simulator.hpp"
#include "simulation/truth_writer.hpp"
#include "tools/config_options.hpp"
#include "tools/in_order.hpp"
#include "tools/new_recording.hpp"
#include "tools/progress.hpp"

namespace hairtrigger {
namespace {

using simulation::kDetectorsNames;
using simulation::kMaxPileup;
using simulation::kSignalNames;

constexpr uint64_t kEventsHeldPerThread = 4;

/// The value that an option names, or else the configured one.
template <class Enum>
Enum chosen(const std::string& option, View<std::string_view> names, Enum configured) {
  return option.empty() ? configured : static_cast<Enum>(std::ranges::find(names, option) - names.begin());
}

class Simulate final : public Command {
 public:
  Options options() override {
    return config_.after({{"FILE", &file_, "The recording to write", Option::required},
                          {"--events N", &events_, "How many events; they are numbered from 0", Option::positive},
                          {"--pileup MEAN", &pileup_,
                           "The mean number of soft collisions beside the hard scatter; 50, or 0 for heavy ions"},
                          {"--events-per-section N", &eventsPerSection_,
                           "Begin a new luminosity section after this many events", Option::positive},
                          {"--seed N", &seed_, "The same seed gives the same events"},
                          {"--truth DIR", &truth_, "A folder for the true vertices, particles, crossings and showers"},
                          {"--dead-fraction SHARE", &deadFraction_, "The share of modules that are silently dead"},
                          {"--digis", &digis_, "Write pixel digis in place of raw FED data"},
                          {"--signal",
                           &signal_,
                           "The hard scatter; by default simulation.signal, which is top",
                           Option::optional,
                           {kSignalNames.begin(), kSignalNames.end()}},
                          {"--detectors",
                           &detectors_,
                           "Whose data to write; by default simulation.detectors, which is both",
                           Option::optional,
                           {kDetectorsNames.begin(), kDetectorsNames.end()}},
                          {"--force", &force_, kForceHelp}});
  }

  int run() override {
    if (pileup_ > kMaxPileup) throw ConfigError("--pileup is at most " + std::to_string(kMaxPileup));
    if (deadFraction_ > 1) throw ConfigError("--dead-fraction is at most 1");
    Config config = config_.load();
    config.masks = {};  // a masked module still sends data
    const Detector detector = loadDetector(config);
    const simulation::Simulator simulator(detector, config.physics, optionsFor(config.simulation));
    const bool digis = digis_ || detector.pixel.feds.empty();
    NewRecording recording(file_, detector.pixel.id, force_);
    std::optional<simulation::TruthWriter> truth;
    if (!truth_.empty()) truth.emplace(truth_);

    Progress progress("simulate");
    uint64_t written = 0;
    const auto write = [&](const simulation::Event& event) {
      const auto section = static_cast<uint32_t>(1 + (eventsPerSection_ > 0 ? written / eventsPerSection_ : 0));
      const Envelope envelope{.id = {.run = 1, .lumiSection = section, .event = written},
                              .bunchCrossing = simulation::bunchCrossingOf(static_cast<uint32_t>(written)),
                              .detector = detector.pixel.id};
      recording.write(kEventTopic, encode(envelope, digis ? event.digiView() : event.rawView()));
      if (truth) truth->write(envelope.id, event.truth);
      progress.updateOutOf(++written, events_);
    };
    generate(simulator, config.engine.threads > 0 ? config.engine.threads : allowedCores(), write);
    if (truth) truth->finish();
    recording.finish();
    logInfo("simulated " + progress.summary(written));
    return 0;
  }

 private:
  [[nodiscard]] simulation::Options optionsFor(const simulation::Defaults& defaults) const {
    const auto signal = chosen(signal_, kSignalNames, defaults.signal);
    const auto detectors = chosen(detectors_, kDetectorsNames, defaults.detectors);
    const float usualPileup = signal == simulation::Signal::heavyIon ? 0 : simulation::Options{}.pileup;
    return {.seed = seed_,
            .pileup = static_cast<float>(pileup_.value_or(defaults.pileup.value_or(usualPileup))),
            .deadFraction = static_cast<float>(deadFraction_),
            .signal = signal,
            .subdetectors = std::array{kPixelsAndEcal, kPixels, kEcal}.at(static_cast<size_t>(detectors)),
            .model = defaults.model,
            .faults = defaults.faults};
  }

  void generate(const simulation::Simulator& simulator, size_t threads,
                const std::function<void(const simulation::Event&)>& write) const {
    InOrder<simulation::Event> inOrder(kEventsHeldPerThread * threads, write);
    std::atomic<uint64_t> next = 0;
    std::atomic<bool> cancelled = false;
    const auto work = [&](size_t /*thread*/) {
      for (uint64_t number = next++; number < events_ && !cancelled; number = next++) {
        inOrder.put(number, simulator.event(number));
      }
    };
    runTasks(threads, work, [&] {
      cancelled = true;
      inOrder.cancel();
    });
  }

  ConfigOptions config_;
  std::string file_, truth_, signal_, detectors_;
  uint64_t events_ = 100, eventsPerSection_ = 0, seed_ = simulation::Options{}.seed;
  std::optional<double> pileup_;
  double deadFraction_ = 0;
  bool digis_ = false, force_ = false;
};

}  // namespace

std::unique_ptr<Command> simulateCommand() { return std::make_unique<Simulate>(); }

}  // namespace hairtrigger
