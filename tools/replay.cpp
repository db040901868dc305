// `replay`: a file's events, shared out among one or more links.
#include <fmt/format.h>

#include <deque>

#include "config/config.hpp"
#include "daemon/stop_signal.hpp"
#include "daemon/threads.hpp"
#include "monitoring/log.hpp"
#include "protocol/sender.hpp"
#include "tools/command.hpp"
#include "tools/link_flags.hpp"
#include "tools/open_files.hpp"
#include "tools/playlist.hpp"
#include "tools/progress.hpp"

namespace hairtrigger {
namespace {

class Replay final : public Command {
 public:
  Options options() override {
    return link_.after(
        {{"INPUT", &input_, kInputHelp, Option::required},
         {"--to ENDPOINT", &endpoints_,
          "Where to bind, such as tcp://127.0.0.1:5555; repeat it to share the events among links", Option::required},
         {"--socket",
          &socket_,
          "pub for a daemon whose input.socket is sub; push for pull",
          Option::optional,
          {"pub", "push"}},
         {"--count N", &count_, "Events to send, looping with fresh numbers; by default, each once", Option::positive},
         {"--rate HZ", &rate_, "Events a second; by default, as fast as they are taken", Option::positive},
         {"--keep-timing", &keepTiming_, "Send at the intervals at which the recording's events arrived"},
         {"--pause-port PORT", &pausePort_,
          "With push over tcp, the port for nodes that leave, counting up for each link; by default, a free one",
          Option::positive}});
  }

  int run() override {
    if (keepTiming_ && rate_ > 0) throw ConfigError("give --rate or --keep-timing, not both");
    StopSignal signal;
    const std::stop_token stop = signal.token();
    InputFile input(input_);
    Playlist playlist(input, count_ > 0 ? Playlist::Mode::loop : Playlist::Mode::once);
    if (keepTiming_ && playlist.held().front().arrival.count() == 0) {
      throw ConfigError(input_ + " has no arrival times; only `record` stores them");
    }
    std::deque<Sender> links = openLinks(playlist.typicalBytes(), stop);

    Progress progress("replay");
    std::atomic<uint64_t> sent = 0;
    const auto start = Clock::now();
    const auto feed = [&](size_t link) {
      for (auto item = playlist.next(); item && (count_ == 0 || item->index < count_); item = playlist.next()) {
        if (!sleepUntil(after(start, due(*item)), stop) || !links[link].send(kEventTopic, item->message, stop)) break;
        count_ > 0 ? progress.updateOutOf(++sent, count_) : progress.update(++sent, playlist.fractionPlayed());
      }
      links[link].flush(stop);
    };
    runTasks(links.size(), feed, [&] { signal.raise(); });

    for (const Sender& link : links) sent -= link.queued(kEventTopic);
    logInfo(fmt::format("sent {}{}", progress.summary(sent), stop.stop_requested() ? ", until interrupted" : ""));
    return input.close();
  }

 private:
  [[nodiscard]] std::deque<Sender> openLinks(size_t typicalBytes, const std::stop_token& stop) const {
    const std::vector<std::string> endpoints = splitEndpoints(endpoints_, "--to");
    if (pausePort_ > UINT16_MAX + 1 - endpoints.size()) throw ConfigError("--pause-port is too high for a port");
    LinkOptions options = link_.load(endpoints);
    options.pattern = socket_ == "pub" ? Pattern::pubSub : Pattern::pushPull;
    options.typicalMessageBytes = typicalBytes;
    allowManyOpenFiles();
    std::deque<Sender> links;
    for (const std::string& endpoint : endpoints) {
      if (pausePort_ != 0) options.pausePort = pausePort_ + links.size();
      logInfo("waiting for a receiver on " + links.emplace_back(endpoint, options).endpoint());
    }
    for (Sender& link : links) {
      while (!stop.stop_requested() && !link.awaitReceiver()) {
      }
    }
    return links;
  }

  /// Seconds from the start.
  [[nodiscard]] double due(const Playlist::Item& item) const {
    if (keepTiming_) return item.seconds;
    return rate_ > 0 ? static_cast<double>(item.index) / rate_ : 0;
  }

  std::string input_, socket_ = "pub";
  std::vector<std::string> endpoints_;
  LinkFlags link_{End::binds};
  uint64_t count_ = 0, pausePort_ = 0;
  double rate_ = 0;
  bool keepTiming_ = false;
};

}  // namespace

std::unique_ptr<Command> replayCommand() { return std::make_unique<Replay>(); }

}  // namespace hairtrigger
