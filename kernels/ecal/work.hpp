// One event's ECAL input, working arrays and output. ecal/layout.cpp lays them out.
#pragma once

#include "kernels/core/math.hpp"
#include "kernels/ecal/cells.hpp"
#include "kernels/ecal/event.hpp"

namespace hairtrigger::ecal {

/// Sums in fixed point do not depend on their order. Negative amounts wrap.
inline constexpr float kFixedOne = 1 << 20;
HOST_DEVICE uint64_t toFixed(float x) { return static_cast<int64_t>(clamped(x, -1e7F, 1e7F) * kFixedOne); }
HOST_DEVICE float fromFixed(uint64_t sum) { return static_cast<float>(static_cast<int64_t>(sum)) / kFixedOne; }

inline constexpr uint32_t kClockBins = 64;
inline constexpr float kUnmeasured = -1;  ///< in place of an energy

struct Counters {
  Summary summary;
  uint32_t timed, candidates, seeds;
  uint64_t sumEt, sumEx, sumEy;                 ///< in fixed point
  std::array<uint32_t, kClockBins> clockVotes;  ///< by time
};

/// 32 cells: which of them have a hit, and how many hits come before them.
struct alignas(8) CellBlock {
  uint32_t filled, before;
};

struct Output {
  Summary summary;
  uint32_t flags;
};

struct Work {
  uint32_t channels = 0, samples = 0;  ///< in the input; with no channels, the stages do nothing
  uint32_t flags = 0;                  ///< raised while staging
  uint32_t hitCapacity = 0, clusterCapacity = 0;
  DigiColumns<In> input{};

  Counters* counters;
  uint32_t* channelStart;  ///< in the input's samples, if it has sample counts
  CellBlock* blocks;

  // For each hit.
  HitColumns<Out> hits;
  uint32_t* cell;
  uint32_t* firstSample;  ///< kNone for a dead crystal that was not read out
  float* measured;        ///< the energy before cleaning, at least 0; kUnmeasured for a dead crystal or a bad frame
  float *eta, *phi;
  float* et;         ///< 0 unless the hit counts in clusters and sums
  uint64_t* claims;  ///< the nearest seed in the low half, its distance in the high

  uint32_t *timed, *candidates, *seeds;  ///< lists of hits, in no order
  ClusterColumns<Out> clusters;          ///< for each of the seeds
  uint32_t* order;                       ///< of the clusters in the output

  Output* output;
  HitColumns<Out> outputHits;  ///< null unless hits are kept
  ClusterColumns<Out> outputClusters;

  /// Hits are numbered by cell, so this is also the number of the cell's own.
  [[nodiscard]] HOST_DEVICE uint32_t hitsBefore(uint32_t someCell) const {
    const CellBlock block = blocks[someCell / 32];
    return block.before + countBits(block.filled & bitsBelow(someCell % 32));
  }

  /// kNone if the cell has no hit.
  [[nodiscard]] HOST_DEVICE uint32_t hitAt(uint32_t someCell) const {
    return (blocks[someCell / 32].filled & bitOfCell(someCell)) != 0 ? hitsBefore(someCell) : kNone;
  }

  [[nodiscard]] HOST_DEVICE uint32_t usableSeeds() const {
    return counters->seeds <= clusterCapacity ? counters->seeds : 0;
  }
};

}  // namespace hairtrigger::ecal
