// From FED words or digis to calibrated pixels.
#pragma once

#include "kernels/work.hpp"

namespace hairtrigger {

HOST_DEVICE uint32_t bitField(uint32_t word, uint32_t lowest, uint32_t width) {
  return (word >> lowest) & ((1U << width) - 1);
}

struct Payload {
  Slice words;
  bool faulty = false;
};

/// What lies between a fragment's headers and trailers, each of which is a low and a high word.
HOST_DEVICE Payload payloadOf(const uint32_t* words, Slice fragment, uint32_t fed) {
  constexpr uint32_t kHeaderMarker = 0x5;
  constexpr uint32_t kTrailerMarker = 0xA;
  constexpr uint32_t kAnotherBit = 3;
  constexpr uint32_t kBadCrcBit = 2;
  if (fragment.count < 4 || fragment.count % 2 != 0) return {{}, fragment.count != 0};
  uint32_t first = fragment.first;
  uint32_t last = fragment.first + fragment.count - 2;
  if (bitField(words[last], kBadCrcBit, 1) != 0) return {{}, true};
  const bool faulty = bitField(words[first + 1], 28, 4) != kHeaderMarker || bitField(words[first], 8, 12) != fed ||
                      bitField(words[last + 1], 28, 4) != kTrailerMarker ||
                      bitField(words[last + 1], 0, 24) != fragment.count / 2;
  const auto chained = [&](uint32_t at, uint32_t marker) {
    return bitField(words[at + 1], 28, 4) == marker && bitField(words[at], kAnotherBit, 1) != 0;
  };
  while (first < last && chained(first, kHeaderMarker)) first += 2;
  while (first < last && chained(last, kTrailerMarker)) last -= 2;
  if (first == last) return {{}, true};
  return {{first + 2, last - first - 2}, faulty};
}

enum class WordKind : uint8_t { pixel, ignored, impossible, error };

/// `chips` are those of the word's FED.
HOST_DEVICE WordKind decodeWord(uint32_t word, const Chip* chips, Digi& digi) {
  constexpr uint32_t kInvalidLink = 25;
  constexpr uint32_t kGap = 26;
  constexpr uint32_t kDummy = 27;
  constexpr uint32_t kTimeOut = 29;
  const uint32_t link = bitField(word, 26, 6) - 1;
  const uint32_t code = bitField(word, 21, 5);
  if (link >= kLinksPerFed || code - 1 >= kChipsPerLink) [[unlikely]] {
    if (word == 0 || code == kGap || code == kDummy) return WordKind::ignored;
    if (code == kTimeOut && bitField(word, 20, 1) == 0) return WordKind::ignored;  // it comes as two words
    if (code < kInvalidLink) return WordKind::impossible;
    const bool cabled = link < kLinksPerFed && chips[size_t{link} * kChipsPerLink].format >= Chip::Format::rowColumn;
    return code != kInvalidLink || cabled ? WordKind::error : WordKind::ignored;
  }
  const Chip chip = chips[link * kChipsPerLink + code - 1];
  const bool paired = chip.format == Chip::Format::doubleColumn;
  const uint32_t row = paired ? kChipRows - bitField(word, 9, 7) : bitField(word, 8, 7);
  const uint32_t column = paired ? 2 * bitField(word, 16, 5) + bitField(word, 8, 1) : bitField(word, 15, 6);
  if (chip.format < Chip::Format::rowColumn || row >= kChipRows || column >= kChipColumns) [[unlikely]] {
    return chip.format == Chip::Format::masked ? WordKind::ignored : WordKind::impossible;
  }
  digi = {chip.module, static_cast<uint16_t>(chip.firstRow + chip.rowStep * static_cast<int>(row)),
          static_cast<uint16_t>(chip.firstColumn + chip.columnStep * static_cast<int>(column)),
          static_cast<uint16_t>(bitField(word, 0, 8))};
  return WordKind::pixel;
}

/// A pixel's key is its place in its group of modules: (slot * columnsPerSlot + column + 1) * keysPerColumn + row + 1.
/// The spare row and column keep the keys of different columns and modules from looking like neighbours.
struct alignas(8) Pixel {
  uint32_t key = kNone;  ///< kNone where the input gave no usable pixel
  uint32_t charge = 0;
};

/// The context's calibration tables, to be held in registers.
class Calibration {
 public:
  HOST_DEVICE explicit Calibration(const Context& context)
      : readouts_(context.readouts),
        gains_(context.gains),
        scale_(context.gainScale),
        rowsPerBlock_(context.rowsPerBlock),
        keysPerColumn_(context.keysPerColumn.value),
        columnsPerSlot_(context.columnsPerSlot.value) {}

  HOST_DEVICE Pixel operator()(Digi digi) const {
    constexpr float kMinCharge = 100;
    constexpr float kMaxCharge = 260'000;  // keeps the largest cluster's sum in 32 bits
    const Readout readout = loaded(readouts_[digi.module]);
    const uint32_t block = digi.row / rowsPerBlock_;
    const GainCodes codes = gains_[readout.firstGain + digi.column * readout.gainsPerColumn + block];
    const float gain = scale_.gainMin + static_cast<float>(codes.gain) * scale_.gainStep;
    const float pedestal = scale_.pedestalMin + static_cast<float>(codes.pedestal) * scale_.pedestalStep;
    const float vcal = static_cast<float>(digi.adc) * gain - pedestal * gain;
    const float charge = clamped(vcal * readout.electronsPerVcal + readout.electronOffset, kMinCharge, kMaxCharge);
    const bool usable = codes.pedestal != scale_.deadCode && codes.pedestal != scale_.noisyCode;
    const uint32_t key = (readout.slot * columnsPerSlot_ + digi.column + 1) * keysPerColumn_ + digi.row + 1;
    return {usable ? key : kNone, static_cast<uint32_t>(static_cast<int32_t>(charge))};
  }

 private:
  const Readout* readouts_;
  const GainCodes* gains_;
  GainScale scale_;
  Divisor rowsPerBlock_;
  uint32_t keysPerColumn_, columnsPerSlot_;
};

}  // namespace hairtrigger
