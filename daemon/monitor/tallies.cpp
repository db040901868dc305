#include "daemon/monitor/tallies.hpp"

#include <cmath>

namespace hairtrigger::monitor {
namespace {

/// 100 us to 10 s, in six steps to a decade.
std::vector<uint64_t> latencyBounds() {
  std::vector<uint64_t> bounds{100'000};
  for (uint64_t tenth = 10'000; tenth < 1'000'000'000; tenth *= 10) {
    for (const uint64_t step : {15, 20, 30, 50, 70, 100}) bounds.push_back(step * tenth);
  }
  return bounds;
}

void raise(std::atomic<uint64_t>& count, uint64_t amount) {
  if (amount != 0) count.fetch_add(amount, std::memory_order_relaxed);
}

void raise(uint64_t& count, uint64_t amount) { count += amount; }

template <class Count, class Amount, size_t Size>
void raise(std::array<Count, Size>& counts, const std::array<Amount, Size>& amounts) {
  for (size_t i = 0; i < Size; ++i) raise(counts[i], amounts[i]);
}

uint64_t inSteps(float value) { return std::llrint(value * kStepsPerUnit); }

}  // namespace

Tallies::Tallies() : batchEvents({1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024}), latencyNanoseconds(latencyBounds()) {}

void Tallies::add(const ResultView& result) {
  static std::atomic<size_t> threads = 0;
  thread_local const size_t thread = threads++;
  Shard& shard = shards_[thread % shards_.size()];

  const EventSummary& pixel = result.summary;
  const ecal::Summary& ecal = result.ecal.summary;
  raise(shard.events, 1);
  raise(shard.objects, std::array{pixel.digis, pixel.hits, pixel.tracks, pixel.vertices, ecal.hits, ecal.clusters});
  raise(shard.errors, std::array{pixel.errorWords, pixel.droppedWords, pixel.duplicatePixels, pixel.missingFeds,
                                 pixel.staleFeds, pixel.inactiveLinks, ecal.unknownCrystals, ecal.repeatedCrystals,
                                 ecal.wrongSampleCounts, ecal.badFrames});
  if (const SelfCalibration& measured = result.calibration; measured.tracks > 0) {
    raise(shard.calibrated, 1);
    raise(shard.measurements, std::array{inSteps(measured.beamX), inSteps(measured.beamY), inSteps(measured.beamOffset),
                                         inSteps(measured.errorScale), inSteps(measured.extraHitError),
                                         inSteps(measured.barrelShift), inSteps(measured.searches > 1 ? 1 : 0)});
  }
  if (pixel.flags == 0) return;
  raise(shard.flagged, 1);
  for (size_t flag = 0; flag < shard.flags.size(); ++flag) raise(shard.flags[flag], pixel.flags >> flag & 1);
}

Sums<uint64_t> Tallies::sums() const {
  Sums<uint64_t> sums;
  for (const Shard& shard : shards_) {
    raise(sums.events, shard.events);
    raise(sums.flagged, shard.flagged);
    raise(sums.calibrated, shard.calibrated);
    raise(sums.measurements, shard.measurements);
    raise(sums.objects, shard.objects);
    raise(sums.errors, shard.errors);
    raise(sums.flags, shard.flags);
  }
  return sums;
}

}  // namespace hairtrigger::monitor
