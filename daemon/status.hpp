// A snapshot of the daemon, for monitoring. Counts run from its start.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "daemon/byte_queue.hpp"
#include "protocol/message.hpp"

namespace hairtrigger {

struct Status {
  enum class State : uint8_t { running, degraded, draining };

  /// Counted by name, across reloads.
  struct Path {
    std::string name;
    uint32_t prescale = 1;
    uint64_t passed = 0, accepted = 0;
  };

  struct Stream {
    std::string name;
    bool required = false;
    uint64_t sent = 0, lost = 0;
  };

  State state = State::running;
  std::string trouble;    ///< why it is degraded
  bool heldBack = false;  ///< a required topic has no taker

  std::string backend;  ///< "cpu" or "cuda"
  std::string hardware, detector;
  uint64_t configuration = 0;
  std::string prescaleColumn;
  uint64_t gpuBytesUsed = 0, gpuBytesTotal = 0;

  uint64_t received = 0, published = 0, missed = 0, incomplete = 0;
  uint64_t accepted = 0;  ///< events that any path accepted
  uint64_t errorEvents = 0, errorEventsNotStored = 0;
  uint64_t errorEventsRepeated = 0;  ///< not stored, because their fault has had its share
  uint64_t redoneOnCpu = 0, deviceFaults = 0;
  uint64_t reloads = 0, failedReloads = 0;
  std::array<uint64_t, kRejectionNames.size()> rejected{};

  QueueLevel inputQueue, outputQueue, joinQueue;
  double lastInputAgeSeconds = 0;

  std::vector<Path> paths;
  std::vector<Stream> streams;
  std::vector<SectionSummary> sections;  ///< the latest, oldest first; their paths and streams are not used
  Point assumedBeamSpot;
};

inline constexpr std::array<std::string_view, 3> kStateNames{"running", "degraded", "draining"};
constexpr std::string_view nameOf(Status::State state) { return kStateNames.at(static_cast<size_t>(state)); }

}  // namespace hairtrigger
