#pragma once

#include "kernels/pixel/detector.hpp"
#include "simulation/event.hpp"

namespace hairtrigger::simulation {

/// Packs digis as the front-end drivers do.
class FedEncoder {
 public:
  /// Keeps a reference to the detector.
  explicit FedEncoder(const PixelDetector& detector);

  /// A fragment for each FED, link by link and chip by chip, with a CRC of 0. Leaves out the pixels of
  /// chips that are masked or not cabled.
  [[nodiscard]] RawData encode(const Digis& digis, uint32_t eventNumber) const;

 private:
  [[nodiscard]] size_t placeOf(uint32_t module, uint32_t row, uint32_t column) const;

  const PixelDetector& detector_;
  uint32_t chipRows_ = 0, chipColumns_ = 0;  ///< the most on any module
  std::vector<uint32_t> slots_;              ///< for each place of a chip, its index in PixelDetector::chips
};

}  // namespace hairtrigger::simulation
