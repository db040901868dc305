// A parametrised generator of proton collisions, tuned to Pythia 8 top pairs with pile-up.
#pragma once

#include "simulation/event.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

/// Top pairs; a Z that decays to electrons; a Higgs boson that decays to photons.
enum class Signal : uint8_t { top, dielectron, diphoton };
inline constexpr std::array<std::string_view, 3> kSignalNames{"top", "z_ee", "diphoton"};

struct Collisions {
  std::vector<float> vertexZ;
  std::vector<Particle> particles;
};

/// One hard scatter, and a Poisson number of soft collisions with the mean `pileup`.
Collisions generateCollisions(Signal signal, float pileup, Random& random);

}  // namespace hairtrigger::simulation
