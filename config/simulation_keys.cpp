// The key, unit, range and meaning of each setting that only `simulate` reads.
#include "config/config.hpp"
#include "config/keys.hpp"

namespace hairtrigger {

// clang-format off
Keys simulationKeys(Config& config) {
  using simulation::kDetectorsNames;
  using simulation::kSignalNames;
  auto& model = config.simulation.model;
  return {
    choice("simulation.signal", config.simulation.signal, {kSignalNames.begin(), kSignalNames.end()}, "The hard scatter that `simulate` makes without --signal."),
    number("simulation.pileup", config.simulation.pileup, "", {0, simulation::kMaxPileup}, "Its pile-up without --pileup; null gives 50, or 0 for heavy ions."),
    choice("simulation.detectors", config.simulation.detectors, {kDetectorsNames.begin(), kDetectorsNames.end()}, "Whose data it writes without --detectors."),
    number("simulation.ion_density", model.ionDensity, "", {0, 20000}, "The charged particles of a heavy-ion collision in each unit of eta."),
    number("simulation.beam_length", model.beamLength, "cm", {0, 100}, "The standard deviation of the collisions' z."),
    number("simulation.beam_pipe_radius", model.pipeRadius, "cm", {0.1, 100}, "Of the simulated beam pipe."),
    number("simulation.material", model.material, "X0", {1e-5, 1}, "Of a module with its support and cooling, straight through."),
    number("simulation.debris_path", model.debrisPath, "cm", {10, 1e6}, "A primary particle's mean path for each soft electron, which stands for what cables and supports add."),
    number("simulation.threshold", model.threshold, "electrons", {1, 1e6}, "The least charge for which a pixel is read out."),
    number("simulation.noise", model.noise, "electrons", {0, 1e5}, "The standard deviation of a pixel's charge."),
    number("simulation.max_adc", model.maxAdc, "counts", {1, 255}, "Where the ADC saturates."),
  };
}
// clang-format on

}  // namespace hairtrigger
