// What is wrong with a simulated detector, unknown to its conditions. By default nothing is.
#pragma once

#include "simulation/ecal_faults.hpp"

namespace hairtrigger::simulation {

/// Standard deviations, along and about each axis.
struct Displacement {
  float shift = 0, rotation = 0;
};

struct Misalignment {
  Displacement modules, structures;
};

struct ReadoutFaults {
  // These last the whole run.
  float deadChips = 0, noisyChips = 0, stuckLinks = 0;  ///< shares
  float noisyPixels = 10;                               ///< the mean of a noisy chip in an event

  // Mean numbers in an event.
  float timeOuts = 0, otherErrors = 0;
  float missingFeds = 0, staleFeds = 0, corruptFeds = 0;
};

struct Faults {
  float beamX = 0, beamY = 0;  ///< from the conditions' beam spot
  Misalignment misalignment;
  ReadoutFaults pixel;
  EcalFaults ecal;
};

}  // namespace hairtrigger::simulation
