#pragma once

#include "kernels/detector.hpp"

namespace hairtrigger {

/// Of all in the detector that can change a result.
uint64_t contentHash(const PixelDetector& detector);
uint64_t contentHash(const ecal::Detector& detector);

}  // namespace hairtrigger
