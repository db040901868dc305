// What is wrong with a simulated ECAL, unknown to its conditions. By default nothing is.
#pragma once

namespace hairtrigger::simulation {

struct EcalFaults {
  /// The share of the crystals that send nothing, from 0 to 1. Realistic: 0.002.
  float deadFraction = 0;
  /// The share of the crystals with more noise than their pedestals say, from 0 to 1. Realistic: 0.0005.
  float noisyFraction = 0;
  /// How many times more, from 1. Realistic: 20, which is 0.8 GeV in the barrel and 3 GeV in an endcap.
  float noiseFactor = 20;
  /// The share of the crystals that send one word ten times in every event, from 0 to 1. For half of them it is 0,
  /// which reads as saturation. Realistic: 0.0001.
  float stuckFraction = 0;
  /// In ns, from -25 to 25: every pulse comes this much later than the conditions expect. Realistic: 1 either way.
  float clockShift = 0;
  /// The mean number in an event of particles that hit a barrel photodiode and fake over 3 GeV of ET, in one crystal or
  /// two. Realistic: 0.15 at a pile-up of 50.
  float spikes = 0;
};

}  // namespace hairtrigger::simulation
