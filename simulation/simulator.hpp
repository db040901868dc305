// Simulated events with their truth, on any detector.
#pragma once

#include "kernels/detector.hpp"
#include "kernels/settings.hpp"
#include "simulation/fed_encoder.hpp"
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
};

/// An event depends only on the arguments of the constructor and on its number. Threads may share a simulator.
class Simulator {
 public:
  /// Keeps a reference to the detector. Takes the field and the charge calibration from the settings.
  Simulator(const Detector& detector, const Settings& settings, const Options& options);
  Simulator(Detector&&, const Settings&, const Options&) = delete;

  [[nodiscard]] Event event(uint64_t number) const;

  /// An event of chosen particles and their secondaries. Its truth lists no vertices.
  [[nodiscard]] Event event(uint64_t number, std::vector<Particle> particles) const;

 private:
  Event detect(uint64_t number, std::vector<Particle> particles, Random& random) const;
  void detectShowers(uint64_t number, View<Particle> particles, Event& event) const;

  const PixelDetector& detector_;
  const ecal::Detector& ecal_;
  Settings settings_;
  Options options_;
  Transport transport_;
  FedEncoder encoder_;
  std::vector<bool> dead_;
};

}  // namespace hairtrigger::simulation
