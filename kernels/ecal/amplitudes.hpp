// Gives each channel its amplitudes, by CMSSW's rules, and its energy.
#pragma once

#include "kernels/ecal/channel.hpp"
#include "kernels/ecal/multifit.hpp"

namespace hairtrigger::ecal {

struct FitAmplitudes : EcalStage<FitAmplitudes> {
  static constexpr const char* kName = "ecal_fit";
  static constexpr uint32_t kThreads = 64;
  static constexpr uint32_t kTeamsPerMultiprocessor = 8;

  template <class Team>
  HOST_DEVICE static void process(Team& team, Shared& /*shared*/, const Scene& scene) {
    using Real = typename Team::Real;
    const uint32_t hits = scene.work.counters->summary.hits;
    team.forShare(packsFor<Real>(hits), [&](uint32_t pack) {
      fitPack<Team>(scene, pack * kLanes<Real>, lesser(hits - pack * kLanes<Real>, kLanes<Real>));
    });
  }

 private:
  static constexpr float kLargest = 1e12F;  // bounds what a failed fit publishes

  HOST_DEVICE static bool isFitted(const Settings& settings, const Channel& channel, uint32_t gainFlags) {
    return channel.read && (gainFlags & kSaturated) == 0 && (gainFlags == 0 || !settings.at(channel.cell).maxSample);
  }

  template <class Team>
  HOST_DEVICE static void fitPack(const Scene& scene, uint32_t first, uint32_t filled) {
    using Real = typename Team::Real;
    const Tables& tables = scene.tables;
    std::array<Channel, kLanes<Real>> channels;
    std::array<uint32_t, kLanes<Real>> flags{};
    for (uint32_t lane = 0; lane < kLanes<Real>; ++lane) {
      channels[lane] = Channel(scene, first + lesser(lane, filled - 1));
      flags[lane] = channels[lane].gainFlags();
    }
    // The others are fitted with samples of 0, which ends at once with amplitudes and chi2 of 0.
    const Real fitted =
        gather<Real>([&](uint32_t lane) { return isFitted(scene.settings, channels[lane], flags[lane]) ? 1.F : 0.F; });
    Vector<Real> samples;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      samples[i] = fitted * gather<Real>([&](uint32_t lane) { return channels[lane].signal(i); });
    }
    const Multifit<Real> multifit{
        samples, square(gather<Real>([&](uint32_t lane) { return channels[lane].noise(kPeakSample); })),
        LaneTables<Real, kSamples>([&](uint32_t lane) -> auto& {
          const Channel& channel = channels[lane];
          return tables.correlations[correlationsIndex(inBarrel(channel.cell), channel.gainIndex(kPeakSample))];
        }),
        LaneTables<Real, kPulseSamples>(
            [&](uint32_t lane) -> auto& { return tables.pulses[channels[lane].crystal->pulse]; }),
        LaneTables<Real, triangle(kPulseSamples)>(
            [&](uint32_t lane) -> auto& { return tables.covariances[channels[lane].crystal->covariance]; })};
    const PulseFit<Real> fit = multifit.fit(scene.settings.fit);

    const HitColumns<Out>& hits = scene.work.hits;
    UNROLL_ALL for (uint32_t b = 0; b < kSamples; ++b) {
      float* column = b == kPeakSample ? hits.amplitude : hits.outOfTime[b < kPeakSample ? b : b - 1];
      storeLanes(column + first, lesser(fit.amplitudes[b], Real(kLargest)));
    }
    storeLanes(hits.chi2 + first, lesser(fit.chi2, Real(kLargest)));
    for (uint32_t lane = 0; lane < filled; ++lane) {
      const bool converged = (laneBits(fit.converged) >> lane & 1) != 0;
      completeHit<Team>(scene, first + lane, channels[lane], flags[lane], converged);
    }
  }

  template <class Team>
  HOST_DEVICE static void completeHit(const Scene& scene, uint32_t hit, const Channel& channel, uint32_t gainFlags,
                                      bool converged) {
    const Work& work = scene.work;
    const Pulse& pulse = scene.tables.pulses[channel.crystal->pulse];
    const bool saturated = (gainFlags & kSaturated) != 0;
    const bool poor = work.hits.chi2[hit] > scene.settings.fit.poorChi2;
    float amplitude = work.hits.amplitude[hit];
    if (gainFlags != 0 && !isFitted(scene.settings, channel, gainFlags)) {
      amplitude = saturated ? saturatedAmplitude(channel) : channel.peakAmplitude(scene.tables);
    }
    // The amplifier's slew limit distorts the rise of a pulse that switches gain, which spoils its fit.
    const bool recovered = saturated || (gainFlags != 0 && poor);
    const float energy = (recovered ? recoveredAmplitude(channel, pulse) : amplitude) * channel.crystal->gevPerCount;
    const bool early = saturated && channel.signal(kPeakSample - kPulsePeak) > channel.signal(kPeakSample) / 2;
    const bool working = holds(scene.tables.working, channel.cell);
    const bool badFrame = working && gainFlags != 0 && channel.hasBadFrame();
    if (badFrame) Team::add(work.counters->summary.badFrames, 1U);

    work.measured[hit] = working && !badFrame ? greater(energy, 0.F) : kUnmeasured;
    work.hits.detid[hit] = detidOf(channel.cell);
    work.hits.amplitude[hit] = amplitude;
    work.hits.energy[hit] = energy;
    work.hits.flags[hit] = gainFlags | (poor ? kPoorFit : 0) | (recovered ? kRecovered : 0) | (early ? kOutOfTime : 0) |
                           (converged ? 0 : kNotConverged) | (working ? 0 : kDead) | (badFrame ? kBadFrame : 0) |
                           (holds(scene.tables.noisy, channel.cell) ? kNoisy : 0);
    work.hits.pedestal[hit] = channel.read ? channel.gain(kPeakSample).mean : 0;
    work.hits.jitter[hit] = work.hits.time[hit] = 0;
    if (working && !saturated && energy >= scene.settings.minTimedEnergy) {
      work.timed[Team::append(work.counters->timed)] = hit;
    }
  }

  /// CMSSW's rule: a constant if saturation begins at the peak.
  HOST_DEVICE static float saturatedAmplitude(const Channel& channel) {
    return channel.firstSaturated() == kPeakSample ? 12.F * kFullScale : channel.signal(kPeakSample);
  }

  /// Saturation and the slew limit only ever lower a sample, so each gives a lower bound.
  HOST_DEVICE static float recoveredAmplitude(const Channel& channel, const Pulse& pulse) {
    const auto bound = [&](uint32_t i) {
      const Gain& gain = channel.gain(i);
      const float signal = channel.gainId(i) == 0 ? (kFullScale - gain.mean) * gain.scale : channel.signal(i);
      return signal / pulse[i + kPulsePeak - kPeakSample];
    };
    const float atPeak = bound(kPeakSample);
    return channel.gainId(kPeakSample) == 0 ? greater(atPeak, bound(kPeakSample - 1)) : atPeak;
  }
};

}  // namespace hairtrigger::ecal
