// Fits the beam spot of each luminosity section of a file, and logs it.
#pragma once

#include <fmt/format.h>

#include <mutex>

#include "kernels/trigger/beam_spot.hpp"
#include "monitoring/log.hpp"
#include "tools/record_text.hpp"

namespace hairtrigger {

/// Any thread may add.
class SectionBeamSpots {
 public:
  void add(const EventId& id, const ResultView& result) {
    const std::scoped_lock lock(mutex_);
    open_[{id.run, id.lumiSection}].add(result);
    if (open_.size() > kMaxOpen) closeFirst();
  }

  void finish() {
    while (!open_.empty()) closeFirst();
  }

 private:
  static constexpr size_t kMaxOpen = 256;

  void closeFirst() {
    const auto first = open_.extract(open_.begin());
    const auto [run, section] = first.key();
    const trigger::BeamSpot spot = first.mapped().fit();
    if (spot.valid) logInfo(fmt::format("run {} section {}: {}", run, section, beamSpotText(spot)));
  }

  std::mutex mutex_;
  std::map<std::pair<uint32_t, uint32_t>, trigger::BeamSpotSums> open_;
};

}  // namespace hairtrigger
