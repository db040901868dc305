// The event's own clock: the median time of its large pulses, against which each pulse is judged.
#pragma once

#include "kernels/ecal/stage.hpp"

namespace hairtrigger::ecal {

class Clock {
 public:
  struct Shared {
    std::array<uint32_t, kClockBins + 1> votesBefore;
    uint32_t median;
  };

  /// Pile-up from other crossings spoils a time and grows with the crystal's area, so a hit has a vote for each GeV of
  /// ET on the area of a barrel crystal.
  template <class Team>
  HOST_DEVICE static void vote(const Scene& scene, uint32_t hit, float time) {
    const Place& place = scene.tables.places[scene.work.cell[hit]];
    const float density = scene.work.measured[hit] * place.sinTheta * square(kBarrelPitch / place.pitch);
    const float bin = time / kBinNs + (kMiddleBin + 0.5F);
    if (density < 1 || bin < 0 || bin >= kClockBins) return;
    Team::add(scene.work.counters->clockVotes[static_cast<uint32_t>(bin)],
              static_cast<uint32_t>(lesser<float>(density, kMostVotes)));
  }

  /// Counts the votes, in each team that needs the result.
  template <class Team>
  HOST_DEVICE Clock(Team& team, Shared& shared, const Counters& counters) {
    team.forEach(kClockBins, [&](uint32_t bin) { shared.votesBefore[bin] = counters.clockVotes[bin]; });
    const uint32_t votes = team.scan(shared.votesBefore.data(), kClockBins);
    voted_ = votes >= kMostVotes;
    if (!voted_) return;
    team.forEach(kClockBins, [&](uint32_t bin) {
      if (2 * shared.votesBefore[bin] < votes && 2 * shared.votesBefore[bin + 1] >= votes) shared.median = bin;
    });
    offset_ = kBinNs * (static_cast<float>(shared.median) - kMiddleBin);
    if (votes > kQuorum) expected_ = {lesser(offset_, 0.F), greater(offset_, 0.F)};
  }

  /// Whether the clock is off, and this pulse is off with it. An event too empty to have a clock has no pile-up to
  /// spoil a time either, so there a pulse that is clear of the noise speaks for itself.
  [[nodiscard]] HOST_DEVICE bool shifts(float time, float et) const {
    const float offset = voted_ || et < kLeastOwnEt ? offset_ : clamped(time, -kLargestOwnNs, kLargestOwnNs);
    return abs(offset) >= kLeastShiftNs && abs(time - offset) < kAgreementNs;
  }

  /// By how many ns a hit is too late, or 0 if it is in time. CMS's resolution has a noise term and a constant one.
  [[nodiscard]] HOST_DEVICE float lateness(const Scene& scene, uint32_t hit) const {
    constexpr float kLeastSignificance = 10;
    const float time = scene.work.hits.time[hit];
    const float excess = time - clamped(time, expected_.low, expected_.high);
    if (excess == 0) return 0;
    const uint32_t cell = scene.work.cell[hit];
    const OutOfTimeSettings& limit = scene.settings.at(cell).outOfTime;
    const float significance = scene.work.hits.amplitude[hit] / scene.tables.crystals[cell].gains[0].rms;
    if (significance <= kLeastSignificance) return 0;
    return square(excess / limit.sigmas) > square(limit.noiseTerm / significance) + square(limit.constantTerm) ? excess
                                                                                                               : 0;
  }

 private:
  static constexpr float kBinNs = 0.5F;
  static constexpr uint32_t kMiddleBin = kClockBins / 2;
  static constexpr uint32_t kMostVotes = 8;            // of one hit
  static constexpr uint32_t kQuorum = 4 * kMostVotes;  // above it, two channels cannot carry the median
  static constexpr float kLeastShiftNs = 1, kAgreementNs = 2.5F;
  static constexpr float kLeastOwnEt = 1.5F, kLargestOwnNs = 4;

  bool voted_ = false;
  float offset_ = 0;
  /// From the conditions' clock to the event's. Short of a quorum, wide enough that with the barrel's 3 ns of tolerance
  /// a clock that is 4 ns off costs no pulse.
  Interval<float> expected_{-2, 2};
};

}  // namespace hairtrigger::ecal
