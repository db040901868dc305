// From a configuration to the detector that it names.
#include "config/config.hpp"
#include "config/detector/builder.hpp"
#include "config/detector/ecal_conditions.hpp"
#include "config/detector/ideal_detector.hpp"
#include "config/detector/masks.hpp"
#include "config/detector/nominal_ecal.hpp"
#include "config/detector/patatrack_conditions.hpp"

namespace hairtrigger {
namespace {

PixelDetector loadPixels(const Config& config) {
  if (config.pixelConditions.empty()) {
    return config.detector.empty() ? idealPhase1Detector(config.physics.pixel.gainUnits)
                                   : buildDetector(config.detector);
  }
  if (!config.detector.empty()) {
    throw ConfigError(
        "conditions.pixel (or --pixel-conditions) and the section `detector` both give a pixel detector; leave one "
        "out");
  }
  return loadPatatrackConditions(config.pixelConditions);
}

}  // namespace

Detector loadDetector(const Config& config) {
  Detector detector{loadPixels(config), config.ecalConditions.empty() ? ecal::nominalDetector()
                                                                      : ecal::loadConditions(config.ecalConditions)};
  Point& spot = detector.pixel.beamSpot;
  spot = {config.beamSpot.x.value_or(spot.x), config.beamSpot.y.value_or(spot.y), config.beamSpot.z.value_or(spot.z)};
  applyMasks(config.masks, detector);
  return detector;
}

}  // namespace hairtrigger
