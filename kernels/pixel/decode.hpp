// From FED words or digis to calibrated pixels.
#pragma once

#include "kernels/work.hpp"

namespace hairtrigger {

HOST_DEVICE uint32_t bitField(uint32_t word, uint32_t lowest, uint32_t width) {
  return (word >> lowest) & ((1U << width) - 1);
}

inline constexpr uint32_t kHeaderMarker = 0x5;

struct Payload {
  Slice words;
  bool faulty = false;
};

/// What lies between a fragment's headers and trailers, each of which is a low and a high word.
HOST_DEVICE Payload payloadOf(const uint32_t* words, Slice fragment, uint32_t fed) {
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

/// A pack of digis.
template <class Real>
struct Digis {
  Real module, row, column, adc;  ///< the row is -1 for a lane that holds none
};

/// `chips` are those of the words' FED.
template <class Real>
HOST_DEVICE Digis<Real> decodeWords(const uint32_t* words, uint32_t filled, const ChipAddress* chips) {
  constexpr auto kRows = static_cast<float>(kChipRows);
  constexpr auto kChips = static_cast<float>(kChipsPerLink);
  const BitFields<Real> field(words, filled);
  const Real link = field(26, 6) - 1.F;
  const Real code = field(21, 5) - 1.F;
  const auto addressed =
      Interval<float>{0, kLinksPerFed - 1}.contains(link) & Interval<float>{0, kChips - 1}.contains(code);
  const auto slot = truncated(select(addressed, fma(link, Real(kChips), code), Real(0.F)));
  const Quad<Real> chip = gatherQuad<Real>([&](uint32_t lane) -> auto& { return chips[slot[lane]]; });
  const auto paired = chip.w == static_cast<float>(Chip::Format::doubleColumn);
  const Real row = select(paired, kRows - field(9, 7), field(8, 7));
  const Real column = select(paired, fma(Real(2.F), field(16, 5), field(8, 1)), field(15, 6));
  const auto isPixel = addressed & (chip.w >= static_cast<float>(Chip::Format::rowColumn)) &
                       Interval<float>{0, kRows - 1}.contains(row) & (column < static_cast<float>(kChipColumns));
  return {chip.xyz.z, select(isPixel, abs(chip.xyz.x + row), Real(-1.F)), abs(chip.xyz.y + column), field(0, 8)};
}

enum class WordKind : uint8_t {
  ignored,
  impossible,
  error,
  linkOff,  ///< error 25, which a link that is off, masked or stuck sends in every event
  timeOut,  ///< error 29
};

HOST_DEVICE uint32_t linkOf(uint32_t word) { return bitField(word, 26, 6) - 1; }

/// For a word that gave no digi. Error words count as in CMSSW's ErrorChecker, but not those of a masked link.
HOST_DEVICE WordKind kindOf(uint32_t word, const ChipAddress* chips) {
  constexpr uint32_t kLinkOff = 25, kGap = 26, kDummy = 27, kTimeOut = 29, kTrailer = 30;
  constexpr uint32_t kOverflowState = 1, kChipCountState = 8;
  const uint32_t link = linkOf(word);
  const uint32_t code = bitField(word, 21, 5);
  const auto formatOf = [&](uint32_t chip) {
    const bool exists = link < kLinksPerFed && chip < kChipsPerLink;
    return exists ? static_cast<Chip::Format>(static_cast<int>(chips[link * kChipsPerLink + chip].w))
                  : Chip::Format::uncabled;
  };
  if (word == 0 || code == kGap || code == kDummy || formatOf(code - 1) == Chip::Format::masked)
    return WordKind::ignored;
  Chip::Format best = Chip::Format::uncabled;
  NOT_UNROLLED for (uint32_t chip = 0; chip < kChipsPerLink; ++chip) best =
      formatOf(chip) > best ? formatOf(chip) : best;
  if (best == Chip::Format::masked) return WordKind::ignored;
  if (code < kLinkOff) return WordKind::impossible;
  const bool cabled = best != Chip::Format::uncabled;
  if (code == kLinkOff) return cabled ? WordKind::linkOff : WordKind::ignored;
  if (code == kTimeOut && bitField(word, 20, 1) == 0) return WordKind::ignored;  // it comes as two words
  const uint32_t state = bitField(word, 8, 4);
  if (code == kTrailer && state != kOverflowState && state != kChipCountState) return WordKind::ignored;
  return code == kTimeOut && cabled ? WordKind::timeOut : WordKind::error;
}

/// A pixel's key is its place in its group of modules: (slot * columnsPerSlot + column + 1) * keysPerColumn + row + 1.
/// The spare row and column keep the keys of different columns and modules from looking like neighbours.
struct alignas(8) Pixel {
  uint32_t key = kNone;  ///< kNone where the input gave no usable pixel
  uint32_t charge = 0;
};

/// A pack of digis with what their modules add.
template <class Real>
struct PlacedDigis {
  Real key;  ///< -1 off the module
  Real adc, electronsPerVcal, electronOffset;
};

template <class Real>
struct DigisWithGainIndex {
  PlacedDigis<Real> digis;
  std::array<uint32_t, kLanes<Real>> gainIndex;
};

template <class Real>
struct DigisWithGainCodes {
  PlacedDigis<Real> digis;
  std::array<uint32_t, kLanes<Real>> gainCodes;
};

/// The context's calibration tables, to be held in registers.
class Calibration {
 public:
  HOST_DEVICE explicit Calibration(const Context& context)
      : readouts_(context.readouts),
        gains_(context.gains),
        scale_(context.gainScale),
        blocksPerRow_(1 / static_cast<float>(scale_.rowsPerBlock)),
        keysPerColumn_(static_cast<float>(context.keysPerColumn.value)),
        kneeAdc_(context.settings.pixel.kneeAdc),
        extraAboveKnee_(context.settings.pixel.kneeFactor - 1),
        maxCharge_(context.settings.pixel.maxCharge) {}

  template <class Real>
  [[nodiscard]] HOST_DEVICE DigisWithGainIndex<Real> place(const Digis<Real>& digis) const {
    const auto module = truncated(digis.module);
    const auto [key, firstGain, gainsPerColumn] =
        gatherQuad<Real>([&](uint32_t lane) -> auto& { return readouts_[module[lane]].indices; }).xyz;
    const Quad<Real> scale = gatherQuad<Real>([&](uint32_t lane) -> auto& { return readouts_[module[lane]].scale; });
    const auto onModule = (digis.row >= 0.F) & (digis.row < scale.xyz.z) & (digis.column < scale.w);
    const Real block = floor((digis.row + 0.5F) * blocksPerRow_);
    return {{select(onModule, fma(digis.column, Real(keysPerColumn_), key + digis.row), Real(-1.F)), digis.adc,
             scale.xyz.x, scale.xyz.y},
            truncated(select(onModule, fma(digis.column, gainsPerColumn, firstGain + block), Real(0.F)))};
  }

  template <class Real>
  [[nodiscard]] HOST_DEVICE DigisWithGainCodes<Real> withCodes(const DigisWithGainIndex<Real>& indexed) const {
    std::array<uint32_t, kLanes<Real>> codes;
    for (uint32_t lane = 0; lane < kLanes<Real>; ++lane)
      codes[lane] = std::bit_cast<uint16_t>(gains_[indexed.gainIndex[lane]]);
    return {indexed.digis, codes};
  }

  /// Calls keep(lane, pixel) for each filled lane.
  template <class Real, class Keep>
  HOST_DEVICE void calibrate(const DigisWithGainCodes<Real>& coded, uint32_t filled, Keep keep) const {
    constexpr float kMinCharge = 100;
    const PlacedDigis<Real>& digis = coded.digis;
    const BitFields<Real> field(coded.gainCodes.data(), kLanes<Real>);
    const Real pedestalCode = field(8, 8);
    const Real gain = scale_.gainMin + field(0, 8) * scale_.gainStep;
    const Real pedestal = scale_.pedestalMin + pedestalCode * scale_.pedestalStep;
    const Real adc = fma(Real(extraAboveKnee_), greater(digis.adc - kneeAdc_, Real(0.F)), digis.adc);
    const Real vcal = adc * gain - pedestal * gain;
    const auto charges =
        truncated(clamped(vcal * digis.electronsPerVcal + digis.electronOffset, Real(kMinCharge), Real(maxCharge_)));
    const auto works =
        (pedestalCode != static_cast<float>(scale_.deadCode)) & (pedestalCode != static_cast<float>(scale_.noisyCode));
    const auto keys = truncated(select(works, digis.key, Real(-1.F)));
    for (uint32_t lane = 0; lane < lesser(filled, kLanes<Real>); ++lane) keep(lane, Pixel{keys[lane], charges[lane]});
  }

 private:
  const Readout* readouts_;
  const GainCodes* gains_;
  GainScale scale_;
  float blocksPerRow_, keysPerColumn_, kneeAdc_, extraAboveKnee_, maxCharge_;
};

}  // namespace hairtrigger
