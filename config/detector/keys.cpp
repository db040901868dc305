// The key, unit, range and meaning of each setting that describes the detector.
#include "config/keys.hpp"
#include "config/config.hpp"
#include "config/detector/modules.hpp"

namespace hairtrigger {
namespace {

constexpr Range kPixels{2, kMaxAxisPixels}, kIndex{0, kMaxAxisPixels}, kSmall{1e-6, 1}, kShift{-1, 1};
constexpr Range kRadius{0.1, kMaxLength}, kOffset{-kMaxLength, kMaxLength}, kDegrees{-360, 360}, kCount{1, kMaxModules};

// clang-format off
Keys sensorKeys(SensorType& sensor) {
  auto& x = sensor.x;
  auto& y = sensor.y;
  return {
    required(text("name", sensor.name, "How layers, rings and the table of modules refer to it.")),
    required(number("rows", x.pixels, "", kPixels, "Pixels along local x.")),
    required(number("columns", y.pixels, "", kPixels, "Pixels along local y.")),
    required(number("pitch_x", x.pitch, "cm", kSmall, "The width of a row.")),
    required(number("pitch_y", y.pitch, "cm", kSmall, "The width of a column.")),
    required(number("thickness", sensor.thickness, "cm", kSmall, "Of the silicon.")),
    number("chip_rows", x.perChip, "", kIndex, "The rows of one chip; 0 for all."),
    number("chip_columns", y.perChip, "", kIndex, "Likewise."),
    number("big_rows", x.big, "", kIndex, "The rows that are two pitches wide."),
    number("big_columns", y.big, "", kIndex, "Likewise."),
    number("lorentz_shift_x", x.lorentzShift, "cm", kShift, "Added to a cluster's position, to undo the drift of its charge."),
    number("lorentz_shift_y", y.lorentzShift, "cm", kShift, "Likewise."),
    number("sigma_x", x.sigma, "cm", kSmall, "The error of a cluster of several pixels, of one, and of one big one. The last stands for those left out; none gives pitch/sqrt(12)."),
    number("sigma_y", y.sigma, "cm", kSmall, "Likewise."),
    number("edge_sigma_x", x.edgeSigma, "cm", kSmall, "The error of a cluster at the module's edge; null gives half a pitch."),
    number("edge_sigma_y", y.edgeSigma, "cm", kSmall, "Likewise."),
  };
}

Keys barrelKeys(BarrelLayer& layer) {
  return {
    required(text("sensor", layer.sensor, "The name of its sensors.")),
    required(number("radius", layer.radius, "cm", kRadius, "Of the ladders' centres. The ladders take a list's numbers in turn.")),
    required(number("ladders", layer.ladders, "", kCount, "Evenly spaced in azimuth.")),
    required(number("modules", layer.modules, "", kCount, "On each ladder, centred on z = 0.")),
    number("step", layer.step, "cm", {1e-6, kMaxLength}, "From one module to the next along z; null makes them touch."),
    number("first_degrees", layer.firstDegrees, "degrees", kDegrees, "The azimuth of ladder 0."),
    number("tilt_degrees", layer.tiltDegrees, "degrees", {-80, 80}, "Turns each ladder anticlockwise about its own length."),
    choice("inward", layer.inward, {"none", "even", "odd"}, "The ladders whose local z points to the beam."),
  };
}

Keys ringKeys(Ring& ring) {
  return {
    required(text("sensor", ring.sensor, "The name of its sensors.")),
    required(number("radius", ring.radius, "cm", kRadius, "Of the modules' centres.")),
    required(number("modules", ring.modules, "", kCount, "Evenly spaced in azimuth.")),
    number("first_degrees", ring.firstDegrees, "degrees", kDegrees, "The azimuth of module 0."),
    number("z", ring.z, "cm", kOffset, "Added to the disk's z."),
    number("z_steps", ring.zSteps, "cm", kOffset, "Added too. The modules take these in turn."),
    number("x_axis", ring.xAxis, "", kShift, "The radial, azimuthal and z components of local x."),
    number("y_axis", ring.yAxis, "", kShift, "Likewise."),
  };
}

Keys diskKeys(Disks& disks) {
  return {
    required(number("z", disks.z, "cm", {0, kMaxLength}, "Each gives a disk at +z and its mirror image at -z.")),
    required(table("rings", disks.rings, 64, ringKeys, "The rings of each of these disks.")),
  };
}

Keys chipKeys(MaskedChip& chip) {
  return {
    required(number("module", chip.module, "", {0, kMaxModules - 1}, "The module's number.")),
    required(number("chip", chip.chip, "", {0, 65535}, "The chip's number on that module.")),
  };
}

}  // namespace

Keys detectorKeys(Config& config) {
  auto& detector = config.detector;
  auto& gains = detector.gainScale;
  constexpr Range kScale{0, 1e4}, kCode{0, 255};
  constexpr Range kAcross{-BeamSpot::kMaxOffAxis, BeamSpot::kMaxOffAxis};
  constexpr Range kAlong{-BeamSpot::kMaxAlongAxis, BeamSpot::kMaxAlongAxis};
  return {
    text("detector.id", detector.id, "Marks the recordings of a described detector; empty for custom- and a hash of the description."),
    table("detector.sensors", detector.sensors, 64, sensorKeys, "The kinds of module."),
    table("detector.barrel", detector.barrel, kMaxLayers, barrelKeys, "Regular barrel layers, from the inside out."),
    table("detector.disks", detector.disks, kMaxLayers / 2, diskKeys, "Sets of equal disks, from the middle out."),
    path("detector.modules", detector.modules, "A CSV file with each module's frame, in place of barrel and disks."),
    path("detector.cabling", detector.cabling, "A CSV file with each chip's FED and link; only raw data need it."),
    path("detector.gains.file", detector.gains, "A CSV file of gain and pedestal codes; without it each gain is 1 and each pedestal 0."),
    number("detector.gains.gain_min", gains.gainMin, "", kScale, "The gain of code 0."),
    number("detector.gains.gain_step", gains.gainStep, "", kScale, "What each further code adds."),
    number("detector.gains.pedestal_min", gains.pedestalMin, "counts", {-kScale.max, kScale.max}, "The pedestal of code 0."),
    number("detector.gains.pedestal_step", gains.pedestalStep, "counts", kScale, "What each further code adds."),
    number("detector.gains.rows_per_block", gains.rowsPerBlock, "", {1, kMaxAxisPixels}, "The rows of a column that share their codes."),
    number("detector.gains.dead_code", gains.deadCode, "", kCode, "The pedestal code of dead pixels, which are ignored."),
    number("detector.gains.noisy_code", gains.noisyCode, "", kCode, "Likewise for noisy ones."),

    number("masks.modules", config.masks.modules, "", {0, kMaxModules - 1}, "Pixel modules whose data are ignored."),
    table("masks.chips", config.masks.chips, 4000, chipKeys, "Pixel chips whose data are ignored."),
    number("masks.feds", config.masks.feds, "", {0, 4095}, "Pixel FEDs that are out of the run: all their modules are masked."),
    number("masks.crystals", config.masks.crystals, "", {0, UINT32_MAX}, "The detids of ECAL crystals that are treated as dead."),

    number("beam_spot.x", config.beamSpot.x, "cm", kAcross, "Where the beams meet; null leaves it to the conditions."),
    number("beam_spot.y", config.beamSpot.y, "cm", kAcross, "Likewise."),
    number("beam_spot.z", config.beamSpot.z, "cm", kAlong, "Likewise."),
  };
}
// clang-format on

}  // namespace hairtrigger
