// What is counted of every event.
#pragma once

#include <array>
#include <atomic>
#include <chrono>

#include "kernels/event.hpp"
#include "monitoring/buckets.hpp"

namespace hairtrigger::monitor {

inline constexpr std::array<std::string_view, 6> kObjectNames{"pixel_digis", "pixel_hits", "tracks",
                                                              "vertices",    "ecal_hits",  "ecal_clusters"};
inline constexpr std::array<std::string_view, 10> kErrorNames{
    "error_words",    "dropped_words",    "duplicate_pixels",  "missing_feds",        "stale_feds",
    "inactive_links", "unknown_crystals", "repeated_crystals", "wrong_sample_counts", "bad_frames"};

/// What events measure of themselves, in the units of SelfCalibration.
enum class Measurement : uint8_t { beamX, beamY, beamOffset, errorScale, extraHitError, barrelShift, secondSearches };
inline constexpr std::array<std::string_view, 7> kMeasurementNames{
    "beamX", "beamY", "beamOffset", "errorScale", "extraHitError", "barrelShift", "secondSearches"};
inline constexpr double kStepsPerUnit = 1e6;  ///< they are summed in fixed point

inline constexpr double kNanosecondsPerSecond = 1e9;

template <class Count>
struct Sums {
  Count events{}, flagged{};
  Count calibrated{};                                          ///< events that measured themselves
  std::array<Count, kMeasurementNames.size()> measurements{};  ///< in two's complement
  std::array<Count, kObjectNames.size()> objects{};
  std::array<Count, kErrorNames.size()> errors{};
  std::array<Count, kFlagNames.size()> flags{};

  [[nodiscard]] double sumOf(Measurement which) const {
    return static_cast<double>(static_cast<int64_t>(measurements[static_cast<size_t>(which)])) / kStepsPerUnit;
  }
};

/// Any thread may add or read.
class Tallies {
 public:
  Tallies();

  void add(const ResultView& result);
  [[nodiscard]] Sums<uint64_t> sums() const;

  std::chrono::system_clock::time_point start = std::chrono::system_clock::now();
  Buckets batchEvents, latencyNanoseconds;

 private:
  /// Threads take these in turn, so that they seldom share a cache line.
  struct alignas(64) Shard : Sums<std::atomic<uint64_t>> {};
  std::array<Shard, 32> shards_;
};

}  // namespace hairtrigger::monitor
