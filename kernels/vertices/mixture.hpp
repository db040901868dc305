// Groups tracks by fitting a mixture of vertices and a flat background to their z, with soft assignments.
//
// It starts with too many vertices, one at each peak of the tracks' density. Each round of expectation-maximisation
// moves them, and merges neighbours that explain the tracks hardly better than one would.
#pragma once

#include "kernels/vertices/beam_tracks.hpp"

namespace hairtrigger {

class MixtureClustering {
 public:
  HOST_DEVICE MixtureClustering(const MixtureSettings& settings, const BeamTracks& beam)
      : settings_(settings), beam_(beam), background_(settings.background * kSqrtTwoPi) {}

  /// Returns a bound on the clusters' numbers.
  template <class Team>
  HOST_DEVICE uint32_t run(Team& team, Scratch& scratch) {
    seed(team, scratch);
    for (uint32_t round = 0; round < settings_.rounds; ++round) {
      if (round > 0) {
        team.forEach(count_, [&](uint32_t k) { moved_[k] = peaks_[greater(k, 1U) - 1].mergedWith(peaks_[k]); });
      }
      // The seeds' shares mean nothing yet, so the first round merges none.
      team.forEach(beam_.count, [&](uint32_t i) { vote<Team>(beam_.tracks[i], round > 0); });
      update(team, round > 0, round + 1 == settings_.rounds ? settings_.minTracks : 0.5F * settings_.minTracks);
    }
    team.forEach(beam_.count, [&](uint32_t i) {
      const BeamTrack track = beam_.tracks[i];
      uint32_t best = kNone;
      float most = background_;
      const Slice near = peaksNear(track);
      for (uint32_t k = near.first; k < near.first + near.count; ++k) {
        const float claim = claimOn(track, peaks_[k]);
        best = pick(claim > most, k, best);
        most = greater(claim, most);
      }
      beam_.cluster[i] = best;
    });
    return count_;
  }

 private:
  static constexpr float kSqrtTwoPi = 2.5066283F;
  // Sums are in integers, so that their order does not matter. A track adds at most kUnit to each.
  static constexpr float kUnit = 8192;
  static constexpr float kLeastVariance = 9e-6F;  // more precise tracks count as this one
  static constexpr float kMostShift = 0.12F;      // cm
  static constexpr float kMostLoss = 16;

  struct alignas(16) Peak {
    float z, tracks, weight;

    [[nodiscard]] HOST_DEVICE Peak mergedWith(const Peak& other) const {
      const float total = weight + other.weight;
      return {fma(other.z - z, other.weight / total, z), tracks + other.tracks, total};
    }
  };

  struct alignas(16) Sums {
    uint32_t tracks, weight;
    uint32_t shift;  ///< signed
    uint32_t loss;   ///< of log-likelihood, if this peak merged with the next; signed
  };

  /// exp(-chi2/2), nearly, and 0 from chi2 = 32: (1 - chi2/32)^16.
  HOST_DEVICE static float bell(const BeamTrack& track, float z) {
    const float base = fma(square(z - track.z), track.weight * (-1.F / 32), 1.F);
    return square(square(square(square(select(base > 0.05F, base, 0)))));
  }

  HOST_DEVICE static float claimOn(const BeamTrack& track, const Peak& peak) {
    return peak.tracks * track.invSigma * bell(track, peak.z);
  }

  HOST_DEVICE static uint32_t units(float fraction) {
    return static_cast<uint32_t>(static_cast<int32_t>(fma(clamped(fraction, -1.F, 1.F), kUnit, kUnit + 0.5F))) -
           static_cast<uint32_t>(kUnit);
  }
  HOST_DEVICE static float value(uint32_t sum) { return static_cast<float>(static_cast<int32_t>(sum)) / kUnit; }

  /// A seed is a precise track with a higher density than the precise tracks just beside it.
  template <class Team>
  HOST_DEVICE void seed(Team& team, Scratch& scratch) {
    auto* density = scratch.take<float>(beam_.count);
    uint32_t* isSeed = beam_.cluster;
    team.forEach(beam_.count, [&](uint32_t i) {
      const BeamTrack own = beam_.tracks[i];
      float sum = 0;
      const BeamTracks::Window window = beam_.near(own.z, 1.5F * settings_.maxSeedError);
      if (own.variance < square(settings_.maxSeedError) && window.samples(i)) {
        beam_.forEachIn(window, [&](uint32_t /*j*/, const BeamTrack& other, bool near) {
          sum += select(near, other.invSigma * bell(other, own.z), 0);
        });
      }
      density[i] = sum * static_cast<float>(window.stride);
    });
    team.forEach(beam_.count, [&](uint32_t i) {
      const BeamTrack own = beam_.tracks[i];
      const float mine = density[i];
      isSeed[i] = 0;
      if (mine == 0) return;
      bool highest = true;
      const float reach = settings_.seedSpacing * sqrt(own.variance + square(settings_.maxSeedError));
      beam_.forEachIn(beam_.near(own.z, reach), [&](uint32_t j, const BeamTrack& other, bool /*near*/) {
        const bool beside = square(other.z - own.z) < square(settings_.seedSpacing) * (own.variance + other.variance);
        highest &= !(beside & ((density[j] > mine) | ((density[j] == mine) & (j < i))));
      });
      isSeed[i] = highest;
    });
    count_ = team.scan(isSeed, beam_.count);
    peaks_ = scratch.take<Peak>(count_);
    moved_ = scratch.take<Peak>(count_);
    sums_ = scratch.take<Sums>(count_);
    team.forEach(beam_.count, [&](uint32_t i) {
      if (isSeed[i + 1] > isSeed[i]) startRound(isSeed[i], {beam_.tracks[i].z, 1, 1});
    });
  }

  HOST_DEVICE void startRound(uint32_t k, Peak peak) const {
    peaks_[k] = peak;
    sums_[k] = {0, 0, 0, 0};
  }

  /// Those within 4 sigma, and kMostShift.
  [[nodiscard]] HOST_DEVICE Slice peaksNear(const BeamTrack& track) const {
    const float reach = lesser(4 * track.variance * track.invSigma, kMostShift);
    const uint32_t first = partitionPoint(0, count_, [&](uint32_t k) { return peaks_[k].z < track.z - reach; });
    uint32_t end = first;
    while (end < count_ && peaks_[end].z <= track.z + reach) ++end;
    return {first, end - first};
  }

  /// Shares the track among the peaks and the background.
  template <class Team>
  HOST_DEVICE void vote(const BeamTrack track, bool merging) const {
    const Slice near = peaksNear(track);
    const uint32_t end = near.first + near.count;
    float total = background_;
    for (uint32_t k = near.first; k < end; ++k) total += claimOn(track, peaks_[k]);
    const float perTotal = 1 / total;
    const float weight = lesser(track.weight * kLeastVariance, 1.F);
    float shareBefore = 0;
    for (uint32_t k = near.first; k < end + (near.count > 0); ++k) {
      const float share = k < end ? claimOn(track, peaks_[k]) * perTotal : 0;
      if (k < end) {
        Team::add(sums_[k].tracks, units(share));
        Team::add(sums_[k].weight, units(share * weight));
        Team::add(sums_[k].shift, units(share * weight * (track.z - peaks_[k].z) * (1 / kMostShift)));
      }
      if (merging && k > 0 && k < count_) {
        const float left = fma(claimOn(track, moved_[k]), perTotal, 1 - shareBefore - share);
        Team::add(sums_[k - 1].loss, units(logarithm(greater(left, 1e-7F)) * (-1 / kMostLoss)));
      }
      shareBefore = share;
    }
  }

  /// Moves the peaks, merges each pair whose loss is small and less than its neighbours', and drops the weak.
  template <class Team>
  HOST_DEVICE void update(Team& team, bool merging, float minTracks) {
    const auto lossAt = [&](uint32_t k) {
      if (!merging || k + 1 >= count_ || k == kNone) return 1e9F;
      return kMostLoss * value(sums_[k].loss) - settings_.gainPerTrack * value(sums_[k].tracks + sums_[k + 1].tracks);
    };
    const auto mergesWithNext = [&](uint32_t k) {
      return k != kNone && lossAt(k) < settings_.minGain && lossAt(k) < lossAt(k - 1) && lossAt(k) <= lossAt(k + 1);
    };
    const auto movedPeak = [&](uint32_t k) {
      const float weight = greater(value(sums_[k].weight), 1 / kUnit);
      return Peak{fma(kMostShift, value(sums_[k].shift) / weight, peaks_[k].z), value(sums_[k].tracks), weight};
    };
    team.forEach(count_, [&](uint32_t k) {
      moved_[k] = mergesWithNext(k) ? movedPeak(k).mergedWith(movedPeak(k + 1)) : movedPeak(k);
      if (mergesWithNext(k - 1)) moved_[k].tracks = 0;
    });
    const auto kept = [&](uint32_t k) { return moved_[k].tracks > (merging ? minTracks : 0); };
    count_ = team.scan(
        count_, [&](uint32_t k) { return uint32_t{kept(k)}; },
        [&](uint32_t k, uint32_t place) {
          if (kept(k)) startRound(place, moved_[k]);
        });
  }

  MixtureSettings settings_;
  BeamTracks beam_;
  float background_;  ///< in the units of claimOn
  uint32_t count_ = 0;
  Peak* peaks_ = nullptr;
  Peak* moved_ = nullptr;  ///< during a vote, each peak merged with the one before
  Sums* sums_ = nullptr;
};

}  // namespace hairtrigger
