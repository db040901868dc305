// The error stream on disk, shared out so that a lasting fault leaves room for rare ones.
#pragma once

#include "daemon/status.hpp"
#include "daemon/store.hpp"
#include "monitoring/counter.hpp"

namespace hairtrigger {

/// A fault is a set of status flags. Its share follows from the files alone, so it outlasts a restart, and moving them
/// away renews it. Any thread may call.
class ErrorStore {
 public:
  ErrorStore(std::filesystem::path folder, size_t capacity);

  /// Keeps the message, or counts it as a repeat or a failure.
  void offer(uint32_t fault, const Envelope& envelope, const Buffer& message);

  void report(Status& status) const;

 private:
  Counter offered_, repeats_, failures_;
  size_t mostInARun_;  ///< bytes of one fault
  std::mutex mutex_;
  Store store_;
  RateLimit log_{std::chrono::minutes(10)};
};

}  // namespace hairtrigger
