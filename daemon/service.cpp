#include "daemon/service.hpp"

#include <fmt/format.h>

#include "config/changes.hpp"
#include "daemon/archive.hpp"
#include "daemon/intake.hpp"
#include "daemon/succession.hpp"
#include "daemon/systemd.hpp"
#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

constexpr std::chrono::milliseconds kControlStep{100}, kSectionStep{20};
constexpr const char* kBookkeeper = "the writer of section summaries";
constexpr float kDrainAfterFault = 60;  // s; the CPU is some fifty times slower
constexpr double kLeastGrace = 5;       // s; for the events under way, and a link's handshake

void logChanges(const Setup& old, const Setup& fresh) {
  constexpr size_t kMostShown = 40;
  std::vector<std::string> changes = changesBetween(old.config, fresh.config);
  if (reconstructionId(old.config, *fresh.detector) != old.reconstruction) changes.emplace_back("the conditions");
  if (const size_t count = changes.size(); count > kMostShown) {
    changes.resize(kMostShown);
    changes.push_back(fmt::format("and {} more", count - kMostShown));
  }
  logInfo(changes.empty() ? "the reload changes nothing"
                          : fmt::format("the reload changes {}", fmt::join(changes, ", ")));
}

class Service {
 public:
  Service(Setup setup, Setups& setups, StopSignal& signals)
      : settings_(setup.config.service),
        setups_(setups),
        trouble_(setups.trouble()),
        signals_(signals),
        deviceTimeout_(setup.config.engine.timeoutSeconds),
        watchdog_(deviceTimeout_),
        sections_(Seconds(settings_.lingerSeconds), Seconds(settings_.idleSeconds)),
        errorStore_(stateFolder(settings_) / "errors", settings_.errorMiB * kMebibyte),
        sectionStore_(stateFolder(settings_) / "sections", settings_.sectionMiB * kMebibyte,
                      Store::WhenFull::deleteOldest),
        outputs_(setup.config),
        intake_(setup.config, sections_),
        monitor_(settings_, [this] { return status(); }) {
    monitor_.setDetector(setup.detector);
    judges_.begin(judgeOf(std::move(setup)));
  }

  Ending run() {
    const std::stop_callback forward(signals_.token(), [&] { stopping_.request_stop(); });
    const std::stop_callback onTrouble(trouble_.token(), [&] { degrade(); });
    const Task abandon = [&] { cancel(); };
    const std::vector<Task> tasks{[&] { intake_.run(stopping_.get_token(), abandon); },
                                  [&] {
                                    judges_.run();
                                    sections_.finish();
                                  },
                                  [&] { keepBooks(); },
                                  [&] {
                                    outputs_.run(monitor_, over_.get_token(), abandon);
                                    over_.request_stop();
                                  },
                                  [&] { control(); },
                                  [&] { supervise(); },
                                  [&] { watchdog_.run(over_.get_token()); }};
    logInfo("monitoring on " + monitor_.address());
    logInfo(fmt::format("ready: events from {}, results on {}, configuration {:016x}, state in {}",
                        fmt::join(settings_.inputEndpoints, " "), fmt::join(outputs_.endpoints(), " "),
                        judge()->setup().id(), stateFolder(settings_).string()));
    notifySystemd("READY=1");
    const std::jthread lastResort([&](const std::stop_token& ended) { leaveIfStuck(ended); });
    try {
      runTasks(tasks, abandon);
    } catch (...) {
      closeBooks();
      throw;
    }
    closeBooks();
    return trouble_.happened() ? Ending::deviceFault : Ending::asked;
  }

 private:
  [[nodiscard]] std::shared_ptr<Judge> judge() const { return judges_.present(); }

  std::shared_ptr<Judge> judgeOf(Setup setup) {
    auto streams = outputs_.routeStreams(setup.config.streams);
    intake_.acceptDetector(setup.detector->pixel.id);
    return std::make_shared<Judge>(std::move(setup), std::move(streams),
                                   Judge::Surroundings{intake_.events(), intake_.ledger(), outputs_, errorStore_,
                                                       monitor_, verdicts_, [this] { cancel(); }});
  }

  void handOver(Setup setup) { judges_.handOver(judgeOf(std::move(setup)), over_.get_token()); }

  /// Setups are made and freed here, off the data path.
  void control() {
    while (!stopping_.stop_requested()) {
      const bool hangup = signals_.awaitHangup(kControlStep);
      const auto current = judge();
      if (current->setup().lostItsDevice() && !stopping_.stop_requested()) handOver(setups_.onCpu(current->setup()));
      if (hangup && !stopping_.stop_requested()) reload(judge()->setup());
    }
  }

  void degrade() {
    const bool exits = settings_.afterFault == AfterFault::exit;
    notifySystemd("STATUS=degraded: " + trouble_.cause());
    logError(exits ? "degraded: draining on the CPU, to be restarted" : "degraded: going on with the CPU");
    if (exits) stopping_.request_stop();
  }

  void reload(const Setup& old) {
    notifySystemd(
        fmt::format("RELOADING=1\nMONOTONIC_USEC={}", Clock::now().time_since_epoch() / std::chrono::microseconds(1)));
    try {
      const Setup fresh = setups_.reloaded(old);
      handOver(fresh);
      if (fresh.engine != old.engine) monitor_.setDetector(fresh.detector);
      reloads_.add();
      logChanges(old, fresh);
      logInfo(fmt::format("reloaded: configuration {:016x}, reload {}", fresh.id(), reloads_.value()));
    } catch (const std::exception& error) {
      failedReloads_.add();
      logError(fmt::format("the reload is refused, and configuration {:016x} stays: {}", old.id(), error.what()));
    }
    if (!stopping_.stop_requested()) notifySystemd("READY=1");
  }

  /// Ends the outputs, after the last summary.
  void keepBooks() {
    while (judges_.running() || !sections_.empty()) {
      if (!sleepUntil(Clock::now() + kSectionStep, over_.get_token())) return;
      pulse::beat(kBookkeeper);
      publishSummaries();
    }
    outputs_.close();
  }

  void publishSummaries() {
    for (const SectionSummary& summary : sections_.close(Clock::now())) {
      const auto current = judge();
      const std::string& detector = current->setup().detector->pixel.id;
      Buffer message = encode(summary, detector);
      sectionStore_.keep(kSummaryTopic, message, detector);
      if (!current->setup().triggers()) continue;
      while (!outputs_.summaries.queue->awaitRoom(kControlStep)) pulse::beat(kBookkeeper);
      outputs_.summaries.send(std::move(message));
      outputs_.wake();
    }
  }

  void supervise() {
    while (sleepUntil(after(Clock::now(), settings_.statusSeconds), stopping_.get_token())) {
      const std::string counts =
          fmt::format("received={} published={} {} last_input_age_s={:.1f}", intake_.ledger().received(),
                      outputs_.results.topic->sent.value(), intake_.ledger().faults(), intake_.silence().count());
      logInfo("status: " + counts);
      notifySystemd(fmt::format("STATUS={}{}", trouble_.happened() ? "degraded: " : "", counts));
    }
    const float seconds = std::max(settings_.drainSeconds, trouble_.happened() ? kDrainAfterFault : 0);
    notifySystemd("STOPPING=1");
    logInfo(fmt::format("stopping: draining for up to {} s", seconds));
    sleepUntil(after(Clock::now(), seconds), over_.get_token());
    cancel();
  }

  void cancel() {
    stopping_.request_stop();
    over_.request_stop();
    intake_.events().cancel();
    outputs_.close();
    sections_.finish();
  }

  /// A thread that a disk or a driver holds cannot be joined.
  void leaveIfStuck(const std::stop_token& ended) {
    sleepUntil(after(Clock::now(), INFINITY), over_.get_token());
    const double grace = kLeastGrace + settings_.drainSeconds + deviceTimeout_.count();
    if (!sleepUntil(after(Clock::now(), grace), ended)) return;
    logError(fmt::format("a thread is still stuck {:.0f} s after the deadline; leaving without it", grace));
    logClosingCounts();
    std::_Exit(1);
  }

  void closeBooks() {
    publishSummaries();  // of sections that the deadline cut short
    logClosingCounts();
  }

  void logClosingCounts() const {
    outputs_.logLosses();
    const Ledger& ledger = intake_.ledger();
    const uint64_t sent = outputs_.results.topic->sent.value();
    const uint64_t published = sent - std::min<uint64_t>(sent, outputs_.unsent(kResultTopic));
    const uint64_t abandoned = ledger.received() - ledger.rejected() - published;
    (abandoned == 0 ? logInfo : logWarning)(fmt::format("stopped: received={} published={} {} abandoned={}",
                                                        ledger.received(), published, ledger.faults(), abandoned));
  }

  [[nodiscard]] Status status() const {
    Status status;
    status.state = trouble_.happened()          ? Status::State::degraded
                   : stopping_.stop_requested() ? Status::State::draining
                                                : Status::State::running;
    status.trouble = trouble_.cause();
    status.deviceFaults = trouble_.happened() ? 1 : 0;
    status.reloads = reloads_.value();
    status.failedReloads = failedReloads_.value();
    status.sections = sections_.recent();
    judges_.report(status, sections_);
    verdicts_.report(status);
    errorStore_.report(status);
    outputs_.report(status);
    intake_.report(status);  // last, so that no count seems to exceed what was received
    return status;
  }

  Verdicts verdicts_;
  Counter reloads_, failedReloads_;
  ServiceSettings settings_;
  Setups& setups_;
  const Trouble& trouble_;
  StopSignal& signals_;
  std::stop_source stopping_;  ///< take no new input
  std::stop_source over_;      ///< all is drained, or the deadline has passed
  Seconds deviceTimeout_;
  Watchdog watchdog_;
  SectionBook sections_;
  ErrorStore errorStore_;
  Store sectionStore_;
  Outputs outputs_;
  Intake intake_;
  Succession judges_{intake_.events()};
  Monitor monitor_;  ///< last, since its thread reads the rest
};

}  // namespace

Ending serve(const Sources& sources, StopSignal& signals) {
  Setups setups(sources);
  return Service(setups.first(), setups, signals).run();
}

}  // namespace hairtrigger
