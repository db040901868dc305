// A progress bar on standard error, drawn only if that is a terminal.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "monitoring/rate_limit.hpp"

namespace hairtrigger {

class Progress {
 public:
  explicit Progress(std::string label);
  ~Progress();

  /// Cheap enough for every event, from any thread. With no fraction, it shows the count and rate alone.
  void update(std::uint64_t events, std::optional<double> fraction);

  /// A total of 0 is unknown.
  void updateOutOf(std::uint64_t events, std::uint64_t total);

  /// "48 events in 0.52 s (92 events/s)", for the closing line of the log.
  [[nodiscard]] std::string summary(std::uint64_t events) const;

 private:
  std::string label_;
  bool visible_;
  RateLimit::Clock::time_point start_ = RateLimit::Clock::now();
  RateLimit redraw_{std::chrono::milliseconds(100)};
};

}  // namespace hairtrigger
