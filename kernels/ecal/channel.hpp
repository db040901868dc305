// A hit's samples, with its crystal's conditions.
#pragma once

#include "kernels/ecal/stage.hpp"

namespace hairtrigger::ecal {

/// Gain ids 1, 2 and 3 stand for gains 12, 6 and 1; 0 for saturation at gain 1.
struct Channel {
  uint32_t cell = 0;
  bool read = false;  ///< else the words are another channel's
  const Crystal* crystal = nullptr;
  const uint16_t* words = nullptr;

  Channel() = default;
  HOST_DEVICE Channel(const Scene& scene, uint32_t hit)
      : cell(scene.work.cell[hit]),
        read(scene.work.firstSample[hit] != kNone),
        crystal(scene.tables.crystals + cell),
        words(scene.work.input.samples + (read ? scene.work.firstSample[hit] : 0)) {}

  [[nodiscard]] HOST_DEVICE uint32_t gainId(uint32_t i) const { return words[i] >> kGainShift & 3; }
  [[nodiscard]] HOST_DEVICE uint32_t gainIndex(uint32_t i) const { return lesser(gainId(i) - 1, kGains - 1); }
  [[nodiscard]] HOST_DEVICE const Gain& gain(uint32_t i) const { return crystal->gains[gainIndex(i)]; }
  [[nodiscard]] HOST_DEVICE float counts(uint32_t i) const { return static_cast<float>(words[i] & kFullScale); }

  // In counts of gain 12.
  [[nodiscard]] HOST_DEVICE float signal(uint32_t i) const { return (counts(i) - gain(i).mean) * gain(i).scale; }
  [[nodiscard]] HOST_DEVICE float noise(uint32_t i) const { return gain(i).rms * gain(i).scale; }

  [[nodiscard]] HOST_DEVICE float peakAmplitude(const Tables& tables) const {
    return signal(kPeakSample) / tables.pulses[crystal->pulse][kPulsePeak];
  }

  /// kSamples if none is.
  [[nodiscard]] HOST_DEVICE uint32_t firstSaturated() const {
    uint32_t first = 0;
    while (first < kSamples && gainId(first) != 0) ++first;
    return first;
  }

  /// The checks of CMS's unpackers, on gain ids that working electronics cannot send. Unlike those, they let a
  /// saturation at full scale end early at gain 1, which is what the pulse itself does.
  [[nodiscard]] HOST_DEVICE bool hasBadFrame() const {
    const uint32_t first = firstSaturated();
    if (first < kPeakSample - kPulsePeak) return true;
    bool bad = false;
    if (first < kSamples) {
      for (uint32_t i = first; i < lesser(first + kHeldSamples, kSamples); ++i) {
        bad |= gainId(i) == 0 ? counts(i) != counts(first) : gainId(i) != kGains || counts(first) != kFullScale;
      }
      return bad;
    }
    for (uint32_t i = 1, held = 1; i < kSamples; ++i) {
      bad |= gainId(i) < gainId(i - 1) && held < kHeldSamples;
      held = gainId(i) == gainId(i - 1) ? held + 1 : 1;
    }
    return bad;
  }

  /// Those of kSaturated, kGain6 and kGain1 that apply.
  [[nodiscard]] HOST_DEVICE uint32_t gainFlags() const {
    constexpr uint32_t kFlagOfId = kSaturated | kGain6 << 16 | kGain1 << 24;  // a byte for each
    uint32_t flags = 0;
    for (uint32_t i = 0; i < kSamples; ++i) flags |= kFlagOfId >> 8 * gainId(i);
    return read ? flags & 0xFF : 0;
  }
};

}  // namespace hairtrigger::ecal
