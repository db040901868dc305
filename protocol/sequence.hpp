// Finds the messages that a link has lost.
#pragma once

#include <cstdint>
#include <utility>

namespace hairtrigger {

class SequenceCheck {
 public:
  /// How many messages were lost just before this one. The first number seen, and any that does not rise (the
  /// sender has restarted), begins a new count. 0 means that the message has no number, or none that can be read.
  std::uint64_t missedBefore(std::uint64_t sequence) {
    if (sequence == 0) {
      if (expected_ != 0) ++expected_;
      return 0;
    }
    const std::uint64_t expected = std::exchange(expected_, sequence + 1);
    return expected != 0 && sequence > expected ? sequence - expected : 0;
  }

 private:
  std::uint64_t expected_ = 0;
};

}  // namespace hairtrigger
