// A parametrised generator of collisions. Those of protons are tuned to Pythia 8 top pairs with pile-up.
#pragma once

#include "simulation/event.hpp"
#include "simulation/random.hpp"
#include "simulation/settings.hpp"

namespace hairtrigger::simulation {

struct Collisions {
  std::vector<float> vertexZ;
  std::vector<Particle> particles;
};

/// In x and y, from the beam spot.
inline Point beamLineAt(const Model& model, float z) { return {model.beamSlopeX * z, model.beamSlopeY * z, 0}; }

/// One hard scatter, and a Poisson number of soft proton collisions with the mean `pileup`.
Collisions generateCollisions(Signal signal, float pileup, const Model& model, Random& random);

}  // namespace hairtrigger::simulation
