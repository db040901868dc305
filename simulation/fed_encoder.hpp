#pragma once

#include <optional>

#include "kernels/pixel/detector.hpp"
#include "simulation/event.hpp"

namespace hairtrigger::simulation {

/// From 1 to 3564, and never that of the event before.
uint16_t bunchCrossingOf(uint32_t eventNumber);

/// What a FED reports of one of its links.
struct LinkError {
  /// CMS's numbers.
  enum class Code : uint8_t {
    stuck = 25,
    nearlyFull = 28,
    timeOut = 29,
    wrongChipCount = 30,
    wrongEvent = 31,
    wrongChip = 36,
    wrongPixel = 37,
    overflow = 40
  };

  uint32_t link = 0;  ///< the FED's index * kLinksPerFed + link - 1
  Code code = Code::stuck;
};

/// Sorts the payload link by link and chip by chip, and frames it with a CRC of 0.
void appendFragment(RawData& raw, uint32_t fed, uint32_t eventNumber, std::vector<uint32_t>& payload,
                    bool failedCrc = false);

/// Packs digis as the front-end drivers do.
class FedEncoder {
 public:
  /// Keeps a reference to the detector.
  explicit FedEncoder(const PixelDetector& detector);

  /// The words of each FED. Leaves out the pixels of chips that are masked or not cabled.
  [[nodiscard]] std::vector<std::vector<uint32_t>> payloads(const Digis& digis, View<LinkError> errors = {}) const;

  /// Those words as a fragment for each FED.
  [[nodiscard]] RawData encode(const Digis& digis, uint32_t eventNumber) const;

  /// Counted as in LinkError; nothing for a pixel that is left out.
  [[nodiscard]] std::optional<uint32_t> linkOf(uint32_t module, uint32_t row, uint32_t column) const;

 private:
  [[nodiscard]] size_t placeOf(uint32_t module, uint32_t row, uint32_t column) const;

  const PixelDetector& detector_;
  uint32_t chipRows_ = 0, chipColumns_ = 0;  ///< the most on any module
  std::vector<uint32_t> slots_;              ///< for each place of a chip, its index in PixelDetector::chips
};

}  // namespace hairtrigger::simulation
