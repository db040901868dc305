// The input links: each message becomes a queued event, or a counted rejection.
#pragma once

#include <deque>
#include <shared_mutex>

#include "daemon/joiner.hpp"
#include "daemon/ledger.hpp"
#include "daemon/section_book.hpp"

namespace hairtrigger {

class Intake {
 public:
  /// Connects the links. Throws ConfigError if the endpoints cannot work.
  Intake(const Config& config, SectionBook& sections);

  /// Takes events that are marked for this detector too. One that a reload replaces may still have some on their way.
  void acceptDetector(const std::string& id);

  /// Receives until a stop is requested and what was on its way has come. Then it closes the queue.
  void run(const std::stop_token& stop, const Task& cancel);

  ByteQueue<Job>& events() { return events_; }
  [[nodiscard]] const Ledger& ledger() const { return ledger_; }
  [[nodiscard]] Seconds silence() const { return Clock::now() - lastInput_.load(); }

  /// Fills in what was received, rejected and missed, and the queues.
  void report(Status& status) const;

 private:
  struct Link {
    Link(const std::string& from, Half carried, const LinkOptions& options)
        : endpoint(from), half(carried), receiver(from, options) {}

    std::string endpoint;
    Half half;
    Receiver receiver;
  };

  void admit(Arrival& arrival, const Link& link);
  [[nodiscard]] std::optional<Refusal> check(const Message& message) const;
  void enqueue(Job job, size_t bytes);
  void reject(const Refusal& refusal, const std::optional<EventId>& id, std::string_view link);

  Ledger ledger_;
  ServiceSettings settings_;
  SectionBook& sections_;
  ByteQueue<Job> events_;
  std::optional<Joiner> joiner_;
  std::deque<Link> links_;
  mutable std::shared_mutex detectorsInUse_;
  std::vector<std::string> detectors_;  ///< newest first
  std::atomic<Clock::time_point> lastInput_ = Clock::now();
};

}  // namespace hairtrigger
