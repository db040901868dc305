// `record`: what arrives on one or more links, into a recording.
#include <fmt/format.h>

#include <deque>
#include <mutex>

#include "daemon/ledger.hpp"
#include "daemon/stop_signal.hpp"
#include "daemon/threads.hpp"
#include "monitoring/log.hpp"
#include "tools/link_flags.hpp"
#include "tools/new_recording.hpp"
#include "tools/open_files.hpp"
#include "tools/progress.hpp"
#include "tools/result_files.hpp"

namespace hairtrigger {
namespace {

constexpr std::chrono::seconds kPatience{2};  // for messages on their way when a signal comes

class RecordCommand final : public Command {
 public:
  Options options() override {
    return link_.after(
        {{"FILE", &file_, "The recording to write", Option::required},
         {"--from ENDPOINT", &endpoints_,
          "Where to connect, such as tcp://127.0.0.1:5556; repeat it to collect from several", Option::required},
         {"--socket",
          &socket_,
          "sub for a sender whose socket is pub; pull for push",
          Option::optional,
          {"sub", "pull"}},
         {"--topic NAME", &topics_, "A topic to store; may be repeated. By default, all"},
         {"--count N", &count_, "Stop after this many events or results; by default, at SIGINT or SIGTERM",
          Option::positive},
         {"--force", &force_, kForceHelp}});
  }

  int run() override {
    StopSignal stop;
    const IfExists ifExists = checkNewRecording(file_, force_);  // before taking any message from the sender
    const std::vector<std::string> endpoints = splitEndpoints(endpoints_, "--from");
    LinkOptions options = link_.load(endpoints);
    options.pattern = socket_ == "sub" ? Pattern::pubSub : Pattern::pushPull;
    options.topics = topics_;
    allowManyOpenFiles();
    std::deque<std::optional<Receiver>> links;
    for (const std::string& endpoint : endpoints) links.emplace_back(std::in_place, endpoint, options);
    writer_.emplace(file_, "", ifExists);  // under its own name, since what it has is all there is

    const auto collect = [&](size_t link) {
      links[link]->run([&](Arrival arrival) { return store(arrival, endpoints[link]); }, stop.token(), kPatience);
      stop.raise();
      links[link].reset();  // side by side, since each absent peer costs Socket::kWait
    };
    logInfo(fmt::format("recording from {}", fmt::join(endpoints, " ")));
    runTasks(links.size(), collect, [&] { stop.raise(); });
    logInfo(fmt::format("recorded {}{}; {}", progress_ ? progress_->summary(counted_) : "0 events",
                        others_ > 0 ? fmt::format(" and {} messages of other topics", others_) : "", ledger_.faults()));
    return 0;
  }

 private:
  /// A subscription is only a prefix, and a PULL socket has none.
  [[nodiscard]] bool wants(std::string_view topic) const {
    return topics_.empty() || std::ranges::find(topics_, topic) != topics_.end();
  }

  /// Each event counts once, however many streams hold it, unless only streams are stored.
  [[nodiscard]] bool counts(std::string_view topic, const Message& message) const {
    return !wants(kResultTopic) || isEventResult(topic, message) || std::holds_alternative<EventView>(message.body);
  }

  [[nodiscard]] bool hasEnough() const { return count_ > 0 && counted_ == count_; }

  bool store(Arrival& arrival, std::string_view link) {
    if (!wants(arrival.topic)) return true;
    const std::scoped_lock lock(mutex_);
    if (hasEnough() || failed_) return false;
    const Message* message = ledger_.receive(arrival, link);
    if (message == nullptr) return true;
    if (!progress_) {
      progress_.emplace("record");
      if (file_ != kStandardOutput) writer_->setDetector(message->envelope.detector);
    }
    failed_ = true;  // until the write returns, so that no other link writes after a failure
    writer_->write(arrival.topic, message->buffer, std::chrono::system_clock::now().time_since_epoch());
    failed_ = false;
    ++(counts(arrival.topic, *message) ? counted_ : others_);
    progress_->updateOutOf(counted_, count_);
    return !hasEnough();
  }

  Ledger ledger_;
  LinkFlags link_{End::connects};
  std::string file_, socket_ = "sub";
  std::vector<std::string> endpoints_, topics_;
  uint64_t count_ = 0;
  bool force_ = false;

  std::mutex mutex_;
  std::optional<RecordingWriter> writer_;
  std::optional<Progress> progress_;  ///< its clock starts with the first message
  uint64_t counted_ = 0, others_ = 0;
  bool failed_ = false;
};

}  // namespace

std::unique_ptr<Command> recordCommand() { return std::make_unique<RecordCommand>(); }

}  // namespace hairtrigger
