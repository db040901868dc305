#include "simulation/ecal_readout.hpp"

#include <algorithm>

namespace hairtrigger::simulation {
namespace {

using ecal::kPeakSample;
using ecal::kSamples;

constexpr float kSuppressedBelow = 2;  // times the noise
constexpr float kInterestingEt = 2;    // GeV in a crystal, around which nothing is suppressed
constexpr int32_t kInterestingReach = 3;

/// Noise of unit variance, by the Durbin-Levinson recursion: each sample is drawn given those before it.
std::array<float, kSamples> correlatedNoise(const ecal::Correlations& correlations, Random& random) {
  std::array<float, kSamples> noise{random.normal(1)};
  std::array<float, kSamples> weights{};  // by lag
  float variance = 1;
  for (uint32_t i = 1; i < kSamples; ++i) {
    const auto earlier = weights;
    float unexplained = correlations[i];
    for (uint32_t lag = 1; lag < i; ++lag) unexplained -= earlier[lag] * correlations[i - lag];
    weights[i] = unexplained / variance;
    for (uint32_t lag = 1; lag < i; ++lag) weights[lag] -= weights[i] * earlier[i - lag];
    variance *= 1 - weights[i] * weights[i];
    noise[i] = random.normal(std::sqrt(variance));
    for (uint32_t lag = 1; lag <= i; ++lag) noise[i] += weights[lag] * noise[i - lag];
  }
  return noise;
}

/// A cell at the same |eta|: another for each crossing, and the cell itself in time.
uint32_t twinOf(uint32_t cell, uint32_t crossing) {
  const ecal::Site site(cell);
  const auto choice = static_cast<int32_t>((crossing + kSamples - kPeakSample) % kSamples);
  if (site.barrel) return site.step(0, choice * ecal::kBarrelColumns / static_cast<int32_t>(kSamples));
  const auto mirrored = [&](int32_t index, int32_t bit) {
    return (choice & bit) != 0 ? ecal::kEndcapSide - 1 - index : index;
  };
  const int32_t row = mirrored(site.row, 1), column = mirrored(site.column, 2);
  const bool forward = site.forward != ((choice & 4) != 0);
  return (choice & 8) != 0 ? ecal::endcapCell(forward, column, row) : ecal::endcapCell(forward, row, column);
}

std::vector<bool> selectCells(const ecal::Detector& detector, const Deposits& deposits, Random& random) {
  constexpr int32_t kSide = 2 * kInterestingReach + 1;
  std::vector<bool> selected(ecal::kNoCell + 1);
  for (const uint32_t cell : detector.cells) {
    const ecal::Crystal& crystal = detector.crystals[cell];
    const float energy = deposits.hard[cell] + deposits.soft[cell];
    if (energy / (crystal.gevPerCount * crystal.gains[0].rms) + random.normal(1) > kSuppressedBelow)
      selected[cell] = true;
    if (energy < kInterestingEt || energy * ecal::placeOf(cell).sinTheta < kInterestingEt) continue;
    for (int32_t i = 0; i < kSide * kSide; ++i) {
      selected[ecal::Site(cell).step(i / kSide - kInterestingReach, i % kSide - kInterestingReach)] = true;
    }
  }
  for (const uint32_t cell : detector.dead) selected[cell] = false;
  return selected;
}

}  // namespace

void addChannel(const ecal::Detector& detector, uint32_t cell, const std::array<float, kSamples>& amplitudes,
                EcalDigis& digis, Random& random) {
  const ecal::Crystal& crystal = detector.crystals[cell];
  const auto noise = correlatedNoise(detector.correlations[ecal::correlationsIndex(ecal::inBarrel(cell), 0)], random);
  digis.detid.push_back(ecal::detidOf(cell));
  for (uint32_t i = 0; i < kSamples; ++i) {
    float signal = 0;
    for (uint32_t b = 0; b < std::min(i + ecal::kPulsePeak + 1, kSamples); ++b) {
      signal += amplitudes[b] * detector.pulses[crystal.pulse][i + ecal::kPulsePeak - b];
    }
    uint32_t word = ecal::kFullScale;  // saturated, unless some gain holds it; the highest such wins
    for (uint32_t index = ecal::kGains; index-- > 0;) {
      const ecal::Gain& gain = crystal.gains[index];
      const float counts = std::max(std::round(gain.mean + signal / gain.scale + gain.rms * noise[i]), 0.F);
      if (counts <= ecal::kFullScale) word = (index + 1) << ecal::kGainShift | static_cast<uint32_t>(counts);
    }
    digis.samples.push_back(static_cast<uint16_t>(word));
  }
}

EcalDigis readOut(const ecal::Detector& detector, const Deposits& deposits, Random& random) {
  const std::vector<bool> selected = selectCells(detector, deposits, random);
  EcalDigis digis;
  for (const uint32_t cell : detector.cells) {
    if (!selected[cell]) continue;
    std::array<float, kSamples> amplitudes{};
    for (uint32_t b = 0; b < kSamples; ++b) {
      const float energy = deposits.soft[twinOf(cell, b)] + (b == kPeakSample ? deposits.hard[cell] : 0);
      amplitudes[b] = energy / detector.crystals[cell].gevPerCount;
    }
    addChannel(detector, cell, amplitudes, digis, random);
  }
  return digis;
}

}  // namespace hairtrigger::simulation
