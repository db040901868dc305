// `simulate`: a recording of simulated events, and their truth.
#include <atomic>

#include "daemon/threads.hpp"
#include "simulation/simulator.hpp"
#include "simulation/truth_writer.hpp"
#include "tools/config_options.hpp"
#include "tools/in_order.hpp"
#include "tools/new_recording.hpp"
#include "tools/progress.hpp"

namespace hairtrigger {
namespace {

constexpr int kMaxPileup = 2000;  // an event then takes a few tens of megabytes
constexpr uint64_t kEventsHeldPerThread = 4;

class Simulate final : public Command {
 public:
  Options options() override {
    return config_.after(
        {{"FILE", &file_, "The recording to write", Option::required},
         {"--events", &events_, "How many events; they are numbered from 0", Option::positive},
         {"--pileup", &pileup_, "The mean number of soft collisions beside the hard scatter"},
         {"--seed", &seed_, "The same seed gives the same events"},
         {"--truth", &truth_, "A folder for the true vertices, particles, crossings and showers"},
         {"--dead-fraction", &deadFraction_, "The share of modules that are silently dead"},
         {"--digis", &digis_, "Write pixel digis in place of raw FED data"},
         {"--signal",
          &signal_,
          "The hard scatter",
          Option::optional,
          {simulation::kSignalNames.begin(), simulation::kSignalNames.end()}},
         {"--detectors", &detectors_, "Whose data to write", Option::optional, {"both", "pixel", "ecal"}},
         {"--force", &force_, kForceHelp}});
  }

  int run() override {
    if (pileup_ > kMaxPileup) throw ConfigError("--pileup is at most " + std::to_string(kMaxPileup));
    if (deadFraction_ > 1) throw ConfigError("--dead-fraction is at most 1");
    const Config config = config_.load();
    const Detector detector = loadDetector(config);
    const simulation::Simulator simulator(
        detector, config.physics,
        {.seed = seed_,
         .pileup = static_cast<float>(pileup_),
         .deadFraction = static_cast<float>(deadFraction_),
         .signal = static_cast<simulation::Signal>(std::ranges::find(simulation::kSignalNames, signal_) -
                                                   simulation::kSignalNames.begin()),
         .subdetectors = detectors_ == "both"    ? kPixelsAndEcal
                         : detectors_ == "pixel" ? kPixels
                                                 : kEcal});
    checkNewRecording(file_, force_);  // before the truth that goes with it is replaced
    std::optional<simulation::TruthWriter> truth;
    if (!truth_.empty()) truth.emplace(truth_);
    RecordingWriter recording = newRecording(file_, detector.pixel.id, force_);

    Progress progress("simulate");
    uint64_t written = 0;
    const auto write = [&](const simulation::Event& event) {
      const Envelope envelope{.id = {.run = 1, .lumiSection = 1, .event = written}, .detector = detector.pixel.id};
      recording.write(kEventTopic, encode(envelope, digis_ ? event.digiView() : event.rawView()));
      if (truth) truth->write(written, event.truth);
      progress.updateOutOf(++written, events_);
    };
    generate(simulator, config.engine.threads > 0 ? config.engine.threads : allowedCores(), write);
    if (truth) truth->finish();
    logInfo("simulated " + progress.summary(written));
    return 0;
  }

 private:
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
  std::string file_, truth_, signal_ = "top", detectors_ = "both";
  uint64_t events_ = 100, seed_ = simulation::Options{}.seed;
  double pileup_ = simulation::Options{}.pileup, deadFraction_ = 0;
  bool digis_ = false, force_ = false;
};

}  // namespace

std::unique_ptr<Command> simulateCommand() { return std::make_unique<Simulate>(); }

}  // namespace hairtrigger
