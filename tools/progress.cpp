#include "tools/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace hairtrigger {
namespace {

constexpr int kBarWidth = 24;
constexpr const char* kEraseLine = "\r\033[K";

}  // namespace

Progress::Progress(std::string label) : label_(std::move(label)), visible_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (visible_) std::ignore = std::fputs(kEraseLine, stderr);
}

void Progress::update(uint64_t events, std::optional<double> fraction) {
  if (!visible_ || !redraw_.allow()) return;
  std::string bar;
  if (fraction) {
    const double done = std::clamp(*fraction, 0.0, 1.0);
    bar = fmt::format("[{:<{}}] {:3.0f}% ", std::string(static_cast<size_t>(done * kBarWidth), '#'), kBarWidth,
                      100 * done);
  }
  fmt::print(stderr, "{}{} {}{}", kEraseLine, label_, bar, summary(events));
}

void Progress::updateOutOf(uint64_t events, uint64_t total) {
  update(events, total > 0 ? std::optional(static_cast<double>(events) / static_cast<double>(total)) : std::nullopt);
}

std::string Progress::summary(uint64_t events) const {
  const double seconds = std::chrono::duration<double>(RateLimit::Clock::now() - start_).count();
  return fmt::format("{} events in {:.2f} s ({:.0f} events/s)", events, seconds, static_cast<double>(events) / seconds);
}

}  // namespace hairtrigger
