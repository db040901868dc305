// Runs one judge after another. The lanes finish what they have taken before the next starts, so no event meets two.
#pragma once

#include "daemon/judge.hpp"
#include "daemon/section_book.hpp"

namespace hairtrigger {

class Succession {
 public:
  /// The judges take their events from this queue.
  explicit Succession(ByteQueue<Job>& events) : events_(events) {}

  void begin(std::shared_ptr<Judge> first);

  /// Returns when the queue is closed and empty.
  void run();

  /// Returns once the judge has taken over, there are no more events, or a stop is requested.
  void handOver(std::shared_ptr<Judge> next, const std::stop_token& stop);

  /// Null before `begin`.
  [[nodiscard]] std::shared_ptr<Judge> present() const;
  [[nodiscard]] bool running() const { return running_; }

  /// Fills in what the present judge runs with, and the totals of its paths.
  void report(Status& status, const SectionBook& sections) const;

 private:
  bool takeOver();

  ByteQueue<Job>& events_;
  mutable std::mutex mutex_;
  std::condition_variable_any handedOver_;
  std::shared_ptr<Judge> present_, next_;
  uint64_t redoneBefore_ = 0;  ///< on the CPU, by earlier engines
  std::atomic<bool> running_ = true;
};

}  // namespace hairtrigger
