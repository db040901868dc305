// Moves modules from where the conditions have them.
#pragma once

#include "simulation/faults.hpp"
#include "simulation/random.hpp"

namespace hairtrigger::simulation {

/// Each module moves about its own centre, and with two structures about the detector's: its half (x < 0 or x > 0) of
/// the barrel or of an endcap, and its half of its layer. The two share the structures' variance equally.
void misalign(PixelDetector& detector, const Misalignment& misalignment, Random& random);

}  // namespace hairtrigger::simulation
