// A menu, ready for each lane of a pipeline to decide with in its own thread.
#pragma once

#include "config/config.hpp"
#include "kernels/trigger/trigger.hpp"
#include "protocol/message.hpp"

namespace hairtrigger {

class Deciders {
 public:
  Deciders(const Config& config, size_t lanes) {
    for (size_t lane = 0; lane < lanes; ++lane) triggers_.emplace_back(config.menu, config.physics);
  }

  /// The result lacks its configuration id, and is valid until the lane's next call.
  Result decide(size_t lane, const Envelope& envelope, const ResultView& view, uint32_t column) {
    const auto& [decision, derived] = triggers_[lane].decide(envelope.id, envelope.l1Bits, view, column);
    return {.view = view, .decision = decision, .derived = derived};
  }

 private:
  std::vector<trigger::Trigger> triggers_;
};

}  // namespace hairtrigger
