// Turns SIGTERM and SIGINT into a request to stop.
#pragma once

#include <stop_token>
#include <thread>

namespace hairtrigger {

/// Make it before any other thread. Those then have the signals blocked, so that no ZeroMQ call is interrupted.
class StopSignal {
 public:
  StopSignal();

  [[nodiscard]] std::stop_token token() const { return source_.get_token(); }

  /// Acts as a signal would.
  void raise() { source_.request_stop(); }

 private:
  std::stop_source source_;
  std::jthread thread_;
};

}  // namespace hairtrigger
