#include "simulation/ecal_readout.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "kernels/ecal/ratio_method.hpp"

namespace hairtrigger::simulation {
namespace {

using ecal::kPeakSample;
using ecal::kSamples;

constexpr float kSuppressedBelow = 2;  // times the noise
constexpr float kInterestingEt = 2;    // GeV in a crystal, around which nothing is suppressed
constexpr int32_t kInterestingReach = 3;

// A spike has no scintillation light to wait for, so it is early unless its particle is slow.
constexpr float kLeastSpikeEt = 3, kLargestSpikeEt = 500;  // GeV; the number above an ET falls as 1/ET
constexpr float kSpikeLead = 10, kSpikeMeanLag = 5;        // ns
constexpr float kDoubleSpikes = 0.05F;

constexpr uint64_t kFaultyCrystalsStream = 0xECA1ULL << 48;  // no event's

using Frame = std::array<float, kSamples>;

/// How a channel departs from its conditions in one event.
struct ChannelFault {
  bool dead = false;
  float noiseFactor = 1;
  std::optional<uint16_t> stuckWord;
  float spikeEnergy = 0, spikeDelay = 0;
};

class ChannelFaults {
 public:
  ChannelFaults(const ecal::Detector& detector, const EcalFaults& faults, uint64_t runSeed, Random& ofEvent) {
    Random ofRun(runSeed, kFaultyCrystalsStream);
    // Selection sampling would take a draw for every crystal in every event; so many draws with repeats hit that share.
    const auto forShare = [&](float share, auto spoil) {
      const auto crystals = static_cast<uint32_t>(detector.cells.size());
      const double draws = -std::log1p(-std::min<double>(share, 1 - 1e-6)) * crystals;
      for (int64_t i = std::lround(draws); i > 0; --i) spoil(byCell_[detector.cells[ofRun.below(crystals)]]);
    };
    forShare(faults.deadFraction, [](ChannelFault& fault) { fault.dead = true; });
    forShare(faults.noisyFraction, [&](ChannelFault& fault) { fault.noiseFactor = faults.noiseFactor; });
    forShare(faults.stuckFraction, [&](ChannelFault& fault) {
      fault.stuckWord = ofRun.chance(0.5F) ? 0 : ofRun.below(4U << ecal::kGainShift);
    });
    for (uint32_t i = ofEvent.poisson(faults.spikes); i > 0; --i) addSpike(ofEvent);
  }

  [[nodiscard]] ChannelFault operator[](uint32_t cell) const {
    const auto found = byCell_.find(cell);
    return found == byCell_.end() ? ChannelFault{} : found->second;
  }

 private:
  void addSpike(Random& random) {
    const uint32_t cell = random.below(ecal::kBarrelCells);
    const float energy = std::min(kLeastSpikeEt / random.uniform(), kLargestSpikeEt) / ecal::placeOf(cell).sinTheta;
    const float delay = random.exponential(kSpikeMeanLag) - kSpikeLead;
    const auto put = [&](uint32_t where, float share) {
      byCell_[where].spikeEnergy = share * energy;
      byCell_[where].spikeDelay = delay;
    };
    put(cell, 1);
    if (random.chance(kDoubleSpikes)) put(ecal::Site(cell).step(0, 1), random.uniform());
  }

  std::map<uint32_t, ChannelFault> byCell_;
};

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

std::vector<bool> selectCells(const ecal::Detector& detector, const Deposits& deposits, const ChannelFaults& faults,
                              Random& random) {
  constexpr int32_t kSide = 2 * kInterestingReach + 1;
  std::vector<bool> selected(ecal::kNoCell + 1);
  for (const uint32_t cell : detector.cells) {
    const ecal::Crystal& crystal = detector.crystals[cell];
    const ChannelFault fault = faults[cell];
    const float energy = deposits.hard[cell] + deposits.soft[cell] + fault.spikeEnergy;
    const float overNoise = energy / (crystal.gevPerCount * crystal.gains[0].rms) + random.normal(fault.noiseFactor);
    if (overNoise > kSuppressedBelow || fault.stuckWord) selected[cell] = true;
    if (energy < kInterestingEt || energy * ecal::placeOf(cell).sinTheta < kInterestingEt) continue;
    for (int32_t i = 0; i < kSide * kSide; ++i) {
      selected[ecal::Site(cell).step(i / kSide - kInterestingReach, i % kSide - kInterestingReach)] = true;
    }
  }
  for (const uint32_t cell : detector.dead) selected[cell] = false;
  return selected;
}

/// Adds pulses of these amplitudes from the ten crossings. The template holds only whole samples, so a delay changes it
/// as it changes the ratio method's smooth shape.
void addPulses(const ecal::Detector& detector, uint32_t cell, const Frame& amplitudes, float delay, Frame& signal) {
  const ecal::Pulse& pulse = detector.pulses[detector.crystals[cell].pulse];
  ecal::RatioMethod<float> smooth{};
  smooth.barrel = ecal::inBarrel(cell);
  for (uint32_t step = ecal::kPulseSamples + 1; step-- > 0;) {  // from the template's end to a sample before its start
    const int32_t sincePeak = static_cast<int32_t>(step - 1 - ecal::kPulsePeak);
    float height = step > 0 ? pulse[step - 1] : 0;
    if (delay != 0) height += smooth.heightAt(sincePeak - delay / ecal::kSampleNs) - smooth.heightAt(sincePeak);
    for (uint32_t b = 0; b < kSamples; ++b) {
      if (const uint32_t i = b + sincePeak; i < kSamples) signal[i] += amplitudes[b] * height;
    }
  }
}

void digitise(const ecal::Detector& detector, uint32_t cell, const Frame& signal, const ChannelFault& fault,
              EcalDigis& digis, Random& random) {
  const ecal::Crystal& crystal = detector.crystals[cell];
  const auto noise = correlatedNoise(detector.correlations[ecal::correlationsIndex(ecal::inBarrel(cell), 0)], random);
  digis.detid.push_back(ecal::detidOf(cell));
  uint32_t index = 0, held = 0;  // of the gain, or kGains for saturation; and for how many samples
  for (uint32_t i = 0; i < kSamples; ++i, ++held) {
    const auto countsAt = [&](uint32_t gainIndex) {
      const ecal::Gain& gain = crystal.gains[gainIndex];
      return std::max(std::round(gain.mean + signal[i] / gain.scale + gain.rms * fault.noiseFactor * noise[i]), 0.F);
    };
    uint32_t next = held < ecal::kHeldSamples ? index : 0;
    while (next < ecal::kGains && countsAt(next) > ecal::kFullScale) ++next;
    if (next != std::exchange(index, next)) held = 0;
    const uint32_t word = index < ecal::kGains
                              ? (index + 1) << ecal::kGainShift | static_cast<uint32_t>(countsAt(index))
                              : ecal::kFullScale;
    digis.samples.push_back(fault.stuckWord.value_or(word));
  }
}

}  // namespace

void addChannel(const ecal::Detector& detector, uint32_t cell, const Frame& amplitudes, EcalDigis& digis,
                Random& random, float delay) {
  Frame signal{};
  addPulses(detector, cell, amplitudes, delay, signal);
  digitise(detector, cell, signal, {}, digis, random);
}

EcalDigis readOut(const ecal::Detector& detector, const Deposits& deposits, Random& random, const EcalFaults& faults,
                  uint64_t runSeed) {
  const ChannelFaults channelFaults(detector, faults, runSeed, random);
  const std::vector<bool> selected = selectCells(detector, deposits, channelFaults, random);
  EcalDigis digis;
  for (const uint32_t cell : detector.cells) {
    const ChannelFault fault = channelFaults[cell];
    if (!selected[cell] || fault.dead) continue;
    const float gevPerCount = detector.crystals[cell].gevPerCount;
    Frame amplitudes{}, spike{}, signal{};
    for (uint32_t b = 0; b < kSamples; ++b) {
      amplitudes[b] = (deposits.soft[twinOf(cell, b)] + (b == kPeakSample ? deposits.hard[cell] : 0)) / gevPerCount;
    }
    const float delay = faults.clockShift - detector.timeConstants[cell];
    addPulses(detector, cell, amplitudes, delay, signal);
    spike[kPeakSample] = fault.spikeEnergy / gevPerCount;
    if (fault.spikeEnergy > 0) addPulses(detector, cell, spike, delay + fault.spikeDelay, signal);
    digitise(detector, cell, signal, fault, digis, random);
  }
  return digis;
}

}  // namespace hairtrigger::simulation
