// Carries particles from their vertex to the ECAL, and spreads their energy over its crystals.
#pragma once

#include "simulation/event.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

/// Adds to the GeV in each cell. The position is from the detector's centre. An electron radiates outside the pixels.
void deposit(const Particle& particle, float fieldTesla, std::span<float> energies, Random& random);

}  // namespace hairtrigger::simulation
