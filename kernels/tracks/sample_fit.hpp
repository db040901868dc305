// Fits a sample of chains, corrects what its residuals clearly call for, and fits it again until they call for no more.
#pragma once

#include "kernels/tracks/chain_fit.hpp"
#include "kernels/tracks/residuals.hpp"

namespace hairtrigger {

/// Belongs in a stage's Shared.
struct ChainSample {
  static constexpr uint32_t kLength = 4, kMost = 512;
  static_assert(kMost <= TeamSums::kMostItems);

  std::array<SampledTrack, kMost> tracks;
  std::array<uint32_t, size_t{kLength} * kMost> chains;
  BeamBins bins;
  TeamSums sums;
};

template <class Team>
class SampleFit {
 public:
  HOST_DEVICE SampleFit(Team& team, ChainSample& sample, const Context& context, const Work& work, uint32_t count)
      : team_(team),
        sample_(sample),
        context_(context),
        work_(work),
        settings_(context.settings.tracks.selfCalibration),
        count_(count),
        residuals_(team, sample.sums, {sample.tracks.data(), count}) {}

  /// Returns whether enough tracks come from one beam.
  HOST_DEVICE bool run() {
    for (bool first = true;; first = false) {
      fitTracks();
      beam_ = residuals_.beam();
      if (first && (beam_.tracks < static_cast<float>(settings_.minTracks) || shareFromBeam() < kLeastShare))
        return false;
      excesses_ = residuals_.excesses(beam_.position, 0);
      if (first) errorScale_ = sqrt(excesses_.fits.ratio);
      // Wider errors would hide a shift, so they come second.
      if (!(widenings_ == 0 && alignBarrel()) && !widenHits()) break;
    }
    widenBeam();
    if (work_.input.searchedBefore || corrections_.shifted || beamIsAway()) corrections_.beam = beam_.position;
    return true;
  }

  [[nodiscard]] HOST_DEVICE const Corrections& corrections() const { return corrections_; }
  [[nodiscard]] HOST_DEVICE Point beam() const { return beam_.position; }
  [[nodiscard]] HOST_DEVICE float shareFromBeam() const { return beam_.tracks / static_cast<float>(count_); }
  /// Before any correction.
  [[nodiscard]] HOST_DEVICE float errorScale() const { return errorScale_; }

 private:
  static constexpr uint32_t kLength = ChainSample::kLength;
  static constexpr uint32_t kMostRounds = 3;  ///< of each kind of correction
  static constexpr float kLeastShare = 0.2F;  ///< some beam line always suits a few of any tracks
  static constexpr float kTolerance = 0.1F;   ///< of an excess

  HOST_DEVICE void fitTracks() {
    using Real = typename Team::Real;
    team_.forEach(packsFor<Real>(count_), [&](uint32_t pack) {
      const uint32_t first = pack * kLanes<Real>;
      const uint32_t filled = lesser(count_ - first, kLanes<Real>);
      const uint32_t* chains = sample_.chains.data() + size_t{kLength} * first;
      const Helix<Real> helices = fitChains<Real>(context_, work_, corrections_, chains, kLength, filled);
      const auto levers =
          leversOf<Real>([&](uint32_t i) { return HitPack<Real>(context_, work_, chains + i, kLength, filled); });
      for (uint32_t lane = 0; lane < filled; ++lane) {
        sample_.tracks[first + lane] =
            sampled(fromLane<float>(helices, lane), fromLane<float>(levers[0], lane), fromLane<float>(levers[1], lane));
      }
    });
  }

  /// A failed fit becomes a track that gets no weight anywhere.
  HOST_DEVICE static SampledTrack sampled(const Helix<float>& h, Point tipLevers, Point zipLevers) {
    constexpr float kFar = 1e4F;
    const float size = abs(h.tip) + abs(h.cotTheta) + abs(h.zip) + h.varTip + h.varZip + h.chi2Ndof;
    if (!(h.varTip > 0 && h.varZip > 0 && size < kFar)) return {0, 0, kFar, 1, 0, 0, 1, kFar, {}, {}};
    return {h.cosPhi, h.sinPhi, h.tip, h.varTip, h.cotTheta, h.zip, h.varZip, 3 * h.chi2Ndof, tipLevers, zipLevers};
  }

  /// Lagrange's weights for going from the hits' radii to 0: on a parabola across the beam, and on a line along it.
  template <class Real, class PackAt>
  HOST_DEVICE static std::array<Vector3<Real>, 2> leversOf(PackAt packAt) {
    constexpr float kLeastStep = 0.5F;  // cm
    const Real a = radiusOf(packAt(0).position());
    const Real b = greater(radiusOf(packAt(1).position()), a + kLeastStep);
    const Real c = greater(radiusOf(packAt(kLength - 1).position()), b + kLeastStep);
    const auto partsAt = [&](uint32_t i) { return packAt(i).sensor(&Sensor::barrelParts).xyz; };
    const Vector3<Real> inner = partsAt(0), second = partsAt(1) - inner, last = partsAt(kLength - 1) - inner;
    const auto scaled = [](const Vector3<Real>& levers) {
      const auto one = [](const Real& x) { return clamped(x * (1 / SampledTrack::kMostLever), Real(-1.F), Real(1.F)); };
      return Vector3<Real>{one(levers.x), one(levers.y), one(levers.z)};
    };
    return {scaled(inner + a * c / ((a - b) * (c - b)) * second + a * b / ((c - a) * (c - b)) * last),
            scaled(inner + a / (a - b) * second)};
  }

  /// Returns whether it moved anything. A direction that was once clearly off is followed to the end.
  HOST_DEVICE bool alignBarrel() {
    constexpr uint32_t kQuadrants = 4;
    if (alignments_ == kMostRounds || count_ < kQuadrants * settings_.minTracks) return false;
    const Solution<8> across = residuals_.shiftAcrossBeam(beam_.position);
    const Solution<3> along = residuals_.shiftAlongBeam(beam_.position, sample_.bins);
    offAcross_ |= across.isSignificant(settings_.significance);
    offAlong_ |= along.isSignificant(settings_.significance);
    const auto move = [](Point& axis, const auto& solution, uint32_t first) {
      const auto& parts = solution.parameters;
      axis = axis + (1 / SampledTrack::kMostLever) * Point{parts[first], parts[first + 1], parts[first + 2]};
    };
    if (offAcross_) {
      move(corrections_.barrel.x, across, 0);
      move(corrections_.barrel.y, across, 3);
    }
    if (offAlong_) move(corrections_.barrel.z, along, 0);
    ++alignments_;
    corrections_.shifted = offAcross_ || offAlong_;
    return corrections_.shifted;
  }

  /// Returns whether it changed the errors.
  HOST_DEVICE bool widenHits() {
    constexpr float kUsualResidual = 0.004F;  // cm, mostly from scattering
    const Excess excess = excesses_.fits;
    if (widenings_ == kMostRounds || !(widenings_ == 0 ? isClear(excess) : abs(excess.ratio - 1) > kTolerance))
      return false;
    corrections_.hitVariance = widened(corrections_.hitVariance, square(kUsualResidual), excess);
    ++widenings_;
    return true;
  }

  HOST_DEVICE void widenBeam() {
    constexpr float kUsualTipError = 0.008F;  // cm
    if (!isClear(excesses_.tips)) return;
    const float guess = widened(0, square(kUsualTipError), excesses_.tips);
    corrections_.beamVariance = widened(guess, square(kUsualTipError), residuals_.excesses(beam_.position, guess).tips);
  }

  [[nodiscard]] HOST_DEVICE bool beamIsAway() const {
    constexpr float kBeamWidth = 0.001F;  // cm, by which a collision may miss the beam line
    return dot(beam_.position, beam_.position) >
           square(settings_.significance) * (square(beam_.error) + square(kBeamWidth));
  }

  [[nodiscard]] HOST_DEVICE bool isClear(Excess excess) const {
    return excess.ratio > square(settings_.minErrorScale) + settings_.significance * excess.relativeError;
  }

  /// The extra variance that would bring an excess down to 1, if the stated variance were `usual`.
  HOST_DEVICE static float widened(float extra, float usual, Excess excess) {
    return greater((extra + usual) * excess.ratio - usual, 0.F);
  }

  Team& team_;
  ChainSample& sample_;
  const Context& context_;
  const Work& work_;
  const SelfCalibrationSettings& settings_;
  uint32_t count_;
  Residuals<Team> residuals_;
  Corrections corrections_;
  BeamEstimate beam_{};
  Excesses excesses_{};
  float errorScale_ = 0;
  uint32_t alignments_ = 0, widenings_ = 0;
  bool offAcross_ = false, offAlong_ = false;
};

}  // namespace hairtrigger
