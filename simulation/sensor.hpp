// From particles in silicon to ADC counts.
#pragma once

#include "kernels/settings.hpp"
#include "simulation/event.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

/// The pixels over threshold, with the counts that the detector's gains and the settings calibrate back to their
/// charge.
Digis digitise(const PixelDetector& detector, const PixelSettings& settings, View<Crossing> crossings, Random& random);

}  // namespace hairtrigger::simulation
