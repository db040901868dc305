// `bench`: throughput, latency and the time of each stage.
#include "tools/bench.hpp"

#include <fmt/core.h>

#include "tools/config_options.hpp"
#include "tools/reconstruction.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kCoresPerLink = 4, kMaxLinks = 4;  // a link keeps four threads busy, over both processes
constexpr size_t kProfiledEvents = 48;

class Bench final : public Command {
 public:
  Options options() override {
    return config_.after(
        {{"INPUT", &input_, kInputHelp, Option::required},
         {"--seconds S", &load_.seconds, "How long to measure, after a warm-up", Option::positive},
         {"--in-flight N", &load_.inFlight, "Events under way at once; by default, enough to fill the engine",
          Option::positive},
         {"--rate HZ", &load_.rate, "Events a second to offer; by default, as many as are taken", Option::positive},
         {"--through-daemon", &throughDaemon_, "Start a daemon, and measure from send to receive"},
         {"--links N", &load_.links, "Input links to that daemon; by default, from the hardware", Option::positive},
         {"--transport", &load_.transport, "Of that daemon's sockets", Option::optional, {"ipc", "tcp"}},
         {"--json", &json_, "Print JSON"}});
  }

  int run() override {
    if (load_.links > 0 && !throughDaemon_) throw ConfigError("--links needs --through-daemon");
    Config config = config_.load();
    InputFile input(input_);
    const Detector detector = detectorFor(input, config);
    Playlist playlist(input, Playlist::Mode::loopHeld);
    auto engine = startEngine(config, detector);
    chooseLoad(*engine);

    BenchReport report{.load = load_,
                       .backend = std::string(nameOf(engine->backend())),
                       .hardware = engine->description(),
                       .streams = engine->streams().size(),
                       .maxBatch = engine->maxBatch(),
                       .distinctEvents = playlist.held().size(),
                       .stages = {}};
    auto meter = std::make_unique<Meter>(load_);
    if (throughDaemon_) {
      report.stages = profile(*engine, playlist);
      config.engine.backend = engine->backend();
      engine.reset();
      report.peakMemoryMiB = benchDaemon(config, playlist, load_, *meter);
    } else {
      benchEngine(*engine, config, playlist, load_, *meter);
      if (nameOf(engine->backend()) != report.backend) throw std::runtime_error("no figures, since the GPU failed");
      report.peakMemoryMiB = peakMemoryMiB("self");
      report.stages = profile(*engine, playlist);
    }
    if (meter->events.value() == 0) throw std::runtime_error("no event finished in time; give more --seconds");
    const std::string text = json_ ? jsonReport(report, *meter) : textReport(report, *meter);
    meter.reset();  // erases its progress bar
    fmt::print("{}", text);
    return input.close();
  }

 private:
  void chooseLoad(Engine& engine) {
    if (throughDaemon_ && load_.links == 0) {
      load_.links =
          engine.backend() == Backend::cuda ? std::clamp(allowedCores() / kCoresPerLink, size_t{1}, kMaxLinks) : 1;
    }
    if (load_.inFlight > 0) return;
    for (const auto& stream : engine.streams()) load_.inFlight += stream->depth() * engine.maxBatch();
    if (throughDaemon_) load_.inFlight = (2 * load_.inFlight) + load_.links;  // as many again are in the sockets
  }

  /// In batches as large as those of the run.
  [[nodiscard]] std::vector<StageTime> profile(Engine& engine, const Playlist& playlist) const {
    const size_t batch = std::clamp<size_t>(load_.inFlight / engine.streams().size(), 1, engine.maxBatch());
    const size_t count = std::min(playlist.held().size(), kProfiledEvents);
    std::vector<EventView> events;
    while (events.size() < count || events.size() % batch != 0) {
      events.push_back(std::get<EventView>(playlist.held()[events.size() % playlist.held().size()].message.body));
    }
    return engine.profile(events, batch);
  }

  ConfigOptions config_;
  std::string input_;
  Load load_;
  bool throughDaemon_ = false, json_ = false;
};

}  // namespace

double peakMemoryMiB(const std::string& process) {
  std::ifstream status("/proc/" + process + "/status");
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes / 1024;
}

std::unique_ptr<Command> benchCommand() { return std::make_unique<Bench>(); }

}  // namespace hairtrigger
