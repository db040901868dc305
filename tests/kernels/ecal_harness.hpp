// ECAL events for the tests of the kernels.
#pragma once

#include "simulation/ecal_readout.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {

using simulation::EcalDigis;
using Amplitudes = std::array<float, ecal::kSamples>;

/// Channels of the nominal ECAL, with seeded noise.
struct Channels {
  EcalDigis digis;
  simulation::Random random{1, 0};

  void add(uint32_t cell, const Amplitudes& amplitudes, float delay = 0) {
    simulation::addChannel(wholeDetector().ecal, cell, amplitudes, digis, random, delay);
  }

  /// Of the in-time crossing, `delay` ns late.
  void addInTime(uint32_t cell, float amplitude, float delay = 0) {
    Amplitudes amplitudes{};
    amplitudes[ecal::kPeakSample] = amplitude;
    add(cell, amplitudes, delay);
  }

  /// Of the last channel.
  std::span<uint16_t> words() { return std::span(digis.samples).last(ecal::kSamples); }

  [[nodiscard]] EventView view() const { return {{}, {}, {}, {digis.detid, digis.samples, digis.sampleCount}}; }
};

}  // namespace hairtrigger::test
