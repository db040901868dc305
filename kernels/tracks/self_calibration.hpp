// Before any track is chosen, fits a sample of the four-hit chains, nearly all of which are real. Where they clearly
// contradict the conditions, it leaves corrections for the fit, or asks for a second search.
#pragma once

#include "kernels/core/team.hpp"
#include "kernels/tracks/budget.hpp"
#include "kernels/tracks/sample_fit.hpp"

namespace hairtrigger {

struct SelfCalibrate : Stage {
  static constexpr const char* kName = "self_calibrate";
  static constexpr uint32_t kThreads = 512;
  static constexpr bool kOneTeam = true;
  static bool isUsed(const Context& context) { return context.settings.tracks.selfCalibration.enabled; }

  static constexpr uint32_t kLength = ChainSample::kLength, kWanted = 400;

  struct Shared {
    ChainSample sample;
    uint32_t count;
  };

  template <class Team>
  HOST_DEVICE static void run(Team& team, Shared& shared, const Context& context, const Work& work) {
    if (chainsAbandoned(context, work)) return;
    const SelfCalibrationSettings& settings = context.settings.tracks.selfCalibration;
    Findings findings{.flags = work.input.searchedBefore ? bit(Flag::wrongBeamSpot) : 0};
    const uint32_t count = sample(team, shared, work);
    if (count >= settings.minTracks) measure(team, shared, context, work, count, findings);
    team.once([&] { work.counters->findings = findings; });
  }

 private:
  /// Chooses by content. Only an event in which hundreds of hits coincide has too many.
  template <class Team>
  HOST_DEVICE static uint32_t sample(Team& team, Shared& shared, const Work& work) {
    const uint32_t chains = work.counters->chains[kLength];
    team.once([&] { shared.count = 0; });
    team.forEach(chains, [&](uint32_t chain) {
      const uint32_t* hits = work.chainPool(kLength) + size_t{kLength} * chain;
      const auto bitsOf = [&](uint32_t k) { return std::bit_cast<uint32_t>(work.hitDetails[hits[k]].yLocal); };
      const uint32_t digest = scrambled(scrambled(bitsOf(0)) >> 8 ^ bitsOf(kLength - 1));
      if (uint64_t{digest} * chains >> 32 >= kWanted) return;
      const uint32_t place = Team::append(shared.count);
      for (uint32_t k = 0; k < kLength && place < ChainSample::kMost; ++k)
        shared.sample.chains[kLength * place + k] = hits[k];
    });
    return shared.count <= ChainSample::kMost ? shared.count : 0;
  }

  template <class Team>
  HOST_DEVICE static void measure(Team& team, Shared& shared, const Context& context, const Work& work, uint32_t count,
                                  Findings& findings) {
    const SelfCalibrationSettings& settings = context.settings.tracks.selfCalibration;
    SampleFit<Team> fit(team, shared.sample, context, work, count);
    if (!fit.run()) {
      // Usually four fifths come from the beam. Which of the conditions is wrong, the sample cannot tell.
      if (fit.shareFromBeam() < 0.5F) findings.flags = bit(Flag::wrongBeamSpot) | bit(Flag::misaligned);
      return;
    }
    const Corrections corrections = fit.corrections();
    const Point offset = work.input.shift + fit.beam();
    const SelfCalibration report{.tracks = count,
                                 .searches = work.input.searchedBefore ? 2U : 1U,
                                 .beamX = context.beamSpot.x + offset.x,
                                 .beamY = context.beamSpot.y + offset.y,
                                 .beamOffset = radiusOf(offset),
                                 .errorScale = fit.errorScale(),
                                 .extraHitError = sqrt(corrections.hitVariance),
                                 .barrelShift = corrections.barrel.largest()};
    const bool searchSuffered = radiusOf(corrections.beam) > settings.maxSearchOffset;
    const bool misaligned = report.extraHitError > settings.maxHitError || report.barrelShift > settings.maxBarrelShift;
    findings = {corrections, report,
                (searchSuffered ? bit(Flag::wrongBeamSpot) : 0) | (misaligned ? bit(Flag::misaligned) : 0),
                searchSuffered && !work.input.searchedBefore};
  }
};

}  // namespace hairtrigger
