// The key, unit, range and meaning of each setting that only `simulate` reads.
#include "config/config.hpp"
#include "config/keys.hpp"

namespace hairtrigger {

// clang-format off
Keys simulationKeys(Config& config) {
  using simulation::kDetectorsNames;
  using simulation::kSignalNames;
  auto& model = config.simulation.model;
  auto& faults = config.simulation.faults;
  auto& [modules, structures] = faults.misalignment;
  return {
    choice("simulation.signal", config.simulation.signal, {kSignalNames.begin(), kSignalNames.end()}, "The hard scatter that `simulate` makes without --signal."),
    number("simulation.pileup", config.simulation.pileup, "", {0, simulation::kMaxPileup}, "Its pile-up without --pileup; null gives 50, or 0 for heavy ions."),
    choice("simulation.detectors", config.simulation.detectors, {kDetectorsNames.begin(), kDetectorsNames.end()}, "Whose data it writes without --detectors."),
    number("simulation.ion_density", model.ionDensity, "", {0, 20000}, "The charged particles of a heavy-ion collision in each unit of eta."),
    number("simulation.beam_length", model.beamLength, "cm", {0, 100}, "The standard deviation of the collisions' z."),
    number("simulation.beam_width", model.beamWidth, "cm", {0, 1}, "Likewise of their x and y."),
    number("simulation.beam_pipe_radius", model.pipeRadius, "cm", {0.1, 100}, "Of the simulated beam pipe."),
    number("simulation.material", model.material, "X0", {1e-5, 1}, "Of a module with its support and cooling, straight through."),
    number("simulation.debris_path", model.debrisPath, "cm", {10, 1e6}, "A primary particle's mean path for each soft electron, which stands for what cables and supports add."),
    number("simulation.threshold", model.threshold, "electrons", {1, 1e6}, "The least charge for which a pixel is read out."),
    number("simulation.noise", model.noise, "electrons", {0, 1e5}, "The standard deviation of a pixel's charge."),
    number("simulation.max_adc", model.maxAdc, "counts", {1, 255}, "Where the ADC saturates."),

    number("simulation.beam_offset.x", faults.beamX, "cm", {-1, 1}, "The true beam's x less that of the conditions."),
    number("simulation.beam_offset.y", faults.beamY, "cm", {-1, 1}, "Likewise in y."),
    number("simulation.beam_slope.x", model.beamSlopeX, "", {-0.01, 0.01}, "The true beam's dx/dz."),
    number("simulation.beam_slope.y", model.beamSlopeY, "", {-0.01, 0.01}, "Its dy/dz."),
    number("simulation.misalignment.module_shift", modules.shift, "cm", {0, 0.1}, "The standard deviation of a module's shift along each axis."),
    number("simulation.misalignment.module_rotation", modules.rotation, "rad", {0, 0.01}, "Likewise of its rotation about each axis."),
    number("simulation.misalignment.structure_shift", structures.shift, "cm", {0, 0.1}, "Likewise of the shift of half a layer or disk, which partly moves with its half of the barrel or endcap."),
    number("simulation.misalignment.structure_rotation", structures.rotation, "rad", {0, 0.01}, "Likewise of its rotation, about the detector's centre."),
    number("simulation.chips.dead", faults.pixel.deadChips, "", {0, 1}, "The share of the read-out chips that send nothing."),
    number("simulation.chips.noisy", faults.pixel.noisyChips, "", {0, 1}, "The share that send pixels at random."),
    number("simulation.chips.noisy_pixels", faults.pixel.noisyPixels, "", {0, 1000}, "How many each of those sends in an event, on average."),
    number("simulation.links.stuck", faults.pixel.stuckLinks, "", {0, 1}, "The share of the links that send error 25 in place of their hits, in every event."),
    number("simulation.links.time_outs", faults.pixel.timeOuts, "", {0, 1e5}, "The mean number of links in an event that send error 29 in place of their hits."),
    number("simulation.links.other_errors", faults.pixel.otherErrors, "", {0, 1e5}, "Likewise of those that send error 28, 30, 31, 36, 37 or 40 with their hits."),
    number("simulation.feds.missing", faults.pixel.missingFeds, "", {0, 4096}, "The mean number of FEDs in an event that send nothing."),
    number("simulation.feds.stale", faults.pixel.staleFeds, "", {0, 4096}, "Likewise of those that send the event before."),
    number("simulation.feds.corrupt", faults.pixel.corruptFeds, "", {0, 4096}, "Likewise of those whose trailer reports a failed CRC, which is error 39."),
    number("simulation.ecal.dead", faults.ecal.deadFraction, "", {0, 1}, "The share of the crystals that send nothing."),
    number("simulation.ecal.noisy", faults.ecal.noisyFraction, "", {0, 1}, "The share with more noise than their pedestals say."),
    number("simulation.ecal.noise_factor", faults.ecal.noiseFactor, "", {1, 1000}, "How many times more."),
    number("simulation.ecal.stuck", faults.ecal.stuckFraction, "", {0, 1}, "The share that send one word ten times, in every event."),
    number("simulation.ecal.clock_shift", faults.ecal.clockShift, "ns", {-25, 25}, "How much later every pulse comes than the conditions expect."),
    number("simulation.ecal.spikes", faults.ecal.spikes, "", {0, 1000}, "The mean number in an event of spikes above 3 GeV of ET in the barrel."),
  };
}
// clang-format on

}  // namespace hairtrigger
