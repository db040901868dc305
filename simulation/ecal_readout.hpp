// Turns energy in crystals into digis: pulses, pile-up from other crossings, noise, gains and selective read-out.
#pragma once

#include "kernels/ecal/detector.hpp"
#include "simulation/ecal_faults.hpp"
#include "simulation/event.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

/// GeV in each cell.
struct Deposits {
  std::vector<float> hard = std::vector<float>(ecal::kCells);
  std::vector<float> soft = hard;  ///< turned and mirrored, it also stands for the other crossings
};

/// Appends a channel with pulses of these amplitudes, in counts of gain 12, from the ten crossings. They are
/// `delay` ns late.
void addChannel(const ecal::Detector& detector, uint32_t cell, const std::array<float, ecal::kSamples>& amplitudes,
                EcalDigis& digis, Random& random, float delay = 0);

/// Dead crystals send nothing. The run's seed chooses the faulty crystals, so they are the same in all its events.
EcalDigis readOut(const ecal::Detector& detector, const Deposits& deposits, Random& random,
                  const EcalFaults& faults = {}, uint64_t runSeed = 0);

}  // namespace hairtrigger::simulation
