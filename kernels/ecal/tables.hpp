// The ECAL's conditions, where a back end's stages can read them.
#pragma once

#include "kernels/core/upload.hpp"
#include "kernels/ecal/detector.hpp"

namespace hairtrigger::ecal {

struct Tables {
  const Crystal* crystals = nullptr;     ///< by cell
  const Place* places = nullptr;         ///< by cell
  const float* timeConstants = nullptr;  ///< by cell
  const Pulse* pulses = nullptr;
  const PulseCovariance* covariances = nullptr;
  const Correlations* correlations = nullptr;
  const uint32_t *existing = nullptr, *working = nullptr, *noisy = nullptr;  ///< sets of cells
  const uint32_t* dead = nullptr;                                            ///< a list of cells
  uint32_t deadCount = 0;
  float displacement = 0;  ///< the largest of any crystal
};

Tables makeTables(const Detector& detector, const Upload& upload);

}  // namespace hairtrigger::ecal
