#pragma once

#include "kernels/ecal/detector.hpp"
#include "kernels/pixel/detector.hpp"

namespace hairtrigger {

/// The conditions of every subdetector. Messages and recordings name it by the pixels' id, on which raw data depend.
struct Detector {
  PixelDetector pixel;
  ecal::Detector ecal;
};

}  // namespace hairtrigger
