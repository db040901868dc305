// A parametrised generator of proton collisions, tuned to Pythia 8 top pairs with pile-up.
#pragma once

#include "simulation/event.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

struct Collisions {
  std::vector<float> vertexZ;
  std::vector<Particle> particles;
};

/// One hard scatter, and a Poisson number of soft collisions with the mean `pileup`.
Collisions generateCollisions(float pileup, Random& random);

}  // namespace hairtrigger::simulation
