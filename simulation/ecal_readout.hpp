// Turns energy in crystals into digis: pulses, pile-up from other crossings, noise, gains and selective read-out.
#pragma once

#include "kernels/ecal/detector.hpp"
#include "simulation/event.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

/// GeV in each cell.
struct Deposits {
  std::vector<float> hard = std::vector<float>(ecal::kCells);
  std::vector<float> soft = hard;  ///< turned and mirrored, it also stands for the other crossings
};

/// Appends a channel with pulses of these amplitudes, in counts of gain 12, from the ten crossings.
void addChannel(const ecal::Detector& detector, uint32_t cell, const std::array<float, ecal::kSamples>& amplitudes,
                EcalDigis& digis, Random& random);

/// Dead crystals send nothing.
EcalDigis readOut(const ecal::Detector& detector, const Deposits& deposits, Random& random);

}  // namespace hairtrigger::simulation
