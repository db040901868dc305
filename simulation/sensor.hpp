// From particles in silicon to ADC counts.
#pragma once

#include "kernels/settings.hpp"
#include "simulation/event.hpp"
#include "simulation/random.hpp"
#include "simulation/settings.hpp"

namespace hairtrigger::simulation {

/// Charge that no particle left.
struct NoiseHit {
  uint16_t module = 0;
  uint32_t row = 0, column = 0;
  float charge = 0;  ///< above the threshold
};

/// The pixels over threshold, with the counts that the detector's gains and the settings calibrate back to their
/// charge. The noise must be in the order of the modules.
Digis digitise(const PixelDetector& detector, const PixelSettings& settings, const Model& model,
               View<Crossing> crossings, Random& random, View<NoiseHit> noise = {});

}  // namespace hairtrigger::simulation
