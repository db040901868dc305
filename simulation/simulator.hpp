// Simulated events with their truth, on any detector.
#pragma once

#include "kernels/detector.hpp"
#include "kernels/settings.hpp"
#include "simulation/pixel_readout.hpp"
#include "simulation/transport.hpp"

namespace hairtrigger::simulation {

struct Options {
  uint64_t seed = 1;
  float pileup = 50;       ///< the mean number of soft collisions beside the hard scatter
  float deadFraction = 0;  ///< of the modules; the seed picks them, and the conditions do not know
  float hitLoss = 0.01F;   ///< the chance that a crossing leaves no signal
  Signal signal = Signal::top;
  Subdetectors subdetectors = kPixelsAndEcal;  ///< the data of one do not depend on whether the other is simulated
  Model model{};
  Faults faults{};
};

/// An event depends only on the arguments of the constructor and on its number. Threads may share a simulator.
class Simulator {
 public:
  /// Keeps a reference to the ECAL. Takes the field and the charge calibration from the settings.
  Simulator(const Detector& detector, const Settings& settings, const Options& options);
  Simulator(Detector&&, const Settings&, const Options&) = delete;
  Simulator(const Simulator&) = delete;  // its parts refer to its detector

  [[nodiscard]] Event event(uint64_t number) const;

  /// An event of chosen particles and their secondaries. Its truth lists no vertices.
  [[nodiscard]] Event event(uint64_t number, std::vector<Particle> particles) const;

 private:
  Event detect(uint64_t number, std::vector<Particle> particles, Random& random) const;
  void detectShowers(uint64_t number, View<Particle> particles, Event& event) const;

  /// Appends the secondaries, and returns the crossings that leave a signal.
  std::vector<Crossing> trace(std::vector<Particle>& particles, Random& random) const;

  /// What the event would give if every chip, link and FED worked.
  [[nodiscard]] Digis faultlessDigis(uint64_t number) const;

  PixelDetector detector_;  ///< as it truly is
  const ecal::Detector& ecal_;
  Settings settings_;
  Options options_;
  Transport transport_;
  PixelReadout readout_;
  std::vector<bool> dead_;
};

}  // namespace hairtrigger::simulation
