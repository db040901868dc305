// Settings of the simulator, as plain data. config/simulation_keys.cpp gives each one's key, unit, range and meaning.
#pragma once

#include <optional>

#include "kernels/settings.hpp"
#include "simulation/faults.hpp"

namespace hairtrigger::simulation {

inline constexpr int kMaxPileup = 2000;  ///< an event then takes a few tens of megabytes

/// Top pairs; a Z that decays to electrons; a Higgs boson that decays to photons; a central collision of nuclei; or one
/// more soft collision.
enum class Signal : uint8_t { top, dielectron, diphoton, heavyIon, none };
inline constexpr std::array<std::string_view, 5> kSignalNames{"top", "z_ee", "diphoton", "heavy_ion", "none"};

enum class Detectors : uint8_t { both, pixel, ecal };
inline constexpr std::array<std::string_view, 3> kDetectorsNames{"both", "pixel", "ecal"};

/// What the simulator must know of the beam and the detector, and reconstruction need not.
struct Model {
  float ionDensity = 2800;
  float beamLength = 4, beamWidth = 0.0015F;
  float beamSlopeX = 0, beamSlopeY = 0;
  float pipeRadius = 2.21F;
  PerLayer material{0.0155F};
  float debrisPath = 130;
  PerLayer threshold{3000.F, 2500.F, 2000.F};
  float noise = 350;
  uint32_t maxAdc = 255;
};

/// What `simulate` does unless its options say otherwise.
struct Defaults {
  Signal signal = Signal::top;
  std::optional<float> pileup;
  Detectors detectors = Detectors::both;
  Model model;
  Faults faults;
};

}  // namespace hairtrigger::simulation
