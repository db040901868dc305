// The output links: a queue and a thread for each socket, and the counts of each topic.
#pragma once

#include <deque>
#include <map>

#include "daemon/byte_queue.hpp"
#include "daemon/monitor.hpp"
#include "daemon/section.hpp"
#include "daemon/threads.hpp"
#include "monitoring/rate_limit.hpp"
#include "protocol/sender.hpp"

namespace hairtrigger {

class Outputs {
 public:
  enum class Delivery : uint8_t {
    required,      ///< waits for a taker
    ifSubscribed,  ///< waits for a subscriber that is slow, but not for one that is absent
    bestEffort,
  };

  struct Topic {
    Counter sent, lost;
    std::string name;
    std::atomic<Delivery> delivery = Delivery::required;
  };

  struct Parcel {
    Buffer message;
    Topic* topic = nullptr;
    std::shared_ptr<Section> section{};
    Clock::time_point arrival{};  ///< of its event

    void count(bool sent) const;
  };

  /// The way to a topic's socket. It stays valid through reloads.
  struct Route {
    Topic* topic = nullptr;
    ByteQueue<Parcel>* queue = nullptr;

    /// Never waits: see awaitRoom. Call wake after it. The message must not be shared with another parcel.
    void send(Buffer message, std::shared_ptr<Section> section = {}, Clock::time_point arrival = {}) const;
  };

  /// Binds output.endpoint and the streams' own endpoints.
  explicit Outputs(const Config& config);

  /// The streams' routes, in their order. Their delivery changes at once, also for what is queued, so that a reload
  /// can free an input that is held back; nor does a stream that is gone wait for a subscriber. Throws ConfigError,
  /// changing nothing, if an endpoint is not bound.
  std::vector<Route> routeStreams(const std::vector<StreamSettings>& streams);

  void wake();

  /// Whether every queue has room. It waits that long for each.
  bool awaitRoom(std::chrono::milliseconds patience);

  /// Sends until the queues are closed and the receivers have everything, or until `abandon`.
  void run(Monitor& monitor, const std::stop_token& abandon, const Task& cancel);

  /// What is queued is still sent or, after `abandon`, counted as lost.
  void close();

  /// Those of output.endpoint, with any wildcards filled in.
  [[nodiscard]] std::vector<std::string> endpoints() const;

  /// Counted as sent, and still in ZeroMQ's queues.
  [[nodiscard]] uint64_t unsent(std::string_view topic) const;

  /// Names each stream that has lost events, with those that are unsent.
  void logLosses() const;

  /// Fills in `published`, `heldBack`, `outputQueue` and `streams`.
  void report(Status& status) const;

  Route results, summaries, errors;

 private:
  /// Sockets that share a queue.
  struct Outlet {
    explicit Outlet(size_t budget) : queue(budget) {}

    ByteQueue<Parcel> queue;
    std::deque<Sender> senders;
  };

  [[nodiscard]] bool isStream(const Topic& topic) const;
  Route route(const std::string& topic, const std::string& endpoint, Delivery delivery);
  void publish(Outlet& outlet, Sender& sender, Monitor& monitor, const std::stop_token& abandon);
  bool deliver(Sender& sender, const Parcel& parcel, const std::stop_token& abandon);

  mutable std::mutex topicsInUse_;
  std::map<std::string, Topic> topics_;
  std::map<std::string, Outlet> outlets_;  ///< by a stream's endpoint; those of output.endpoint are under ""
  std::atomic<size_t> heldBack_ = 0;       ///< sockets
  RateLimit heldBackLog_{std::chrono::seconds(30)}, lossLog_{std::chrono::seconds(60)};
};

}  // namespace hairtrigger
