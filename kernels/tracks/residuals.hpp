// What a sample of tracks says of the beam's position, of the barrel's alignment and of their own errors. The sample
// holds fakes and decays too, so each estimate gives tracks less weight the further they are from it.
#pragma once

#include "kernels/core/least_squares.hpp"
#include "kernels/work.hpp"

namespace hairtrigger {

/// Not aligned to 16 bytes, which would put all tracks on two banks of shared memory.
struct SampledTrack {
  static constexpr float kMostLever = 4;

  float cosPhi, sinPhi, tip, varTip;
  float cotTheta, zip, varZip, chi2;
  Point tipLevers, zipLevers;  ///< how far the track's start follows each part of a BarrelShift, over kMostLever

  [[nodiscard]] HOST_DEVICE float tipFrom(Point beam) const { return tip - (beam.x * sinPhi - beam.y * cosPhi); }
  [[nodiscard]] HOST_DEVICE float zipFrom(Point beam) const {
    return zip + cotTheta * (beam.x * cosPhi + beam.y * sinPhi);
  }
};

struct BeamEstimate {
  Point position;
  float tracks;  ///< that come from there
  float error;   ///< the length of the position's error
};

/// How much larger a chi2 is than it should be.
struct Excess {
  float ratio, relativeError;
};

struct Excesses {
  Excess fits, tips;  ///< of the fits to four hits, and of their distances from the beam
};

/// The tracks of a stretch of the beam line, in the fixed point of TeamSums.
struct BeamBin {
  uint32_t weight, z;  ///< z is from the bin's start
  Vector3<uint32_t> levers;
};
using BeamBins = std::array<BeamBin, 512>;

template <class Team>
class Residuals {
 public:
  HOST_DEVICE Residuals(Team& team, TeamSums& sums, View<SampledTrack> tracks)
      : team_(team), sums_(sums), tracks_(tracks) {}

  /// A beam at (x, y) gives its tracks tip = x sin(phi) - y cos(phi). Each round widens the tracks' errors by the last
  /// step, so the fit gets there from millimetres away.
  [[nodiscard]] HOST_DEVICE BeamEstimate beam() const {
    constexpr uint32_t kMostRounds = 12;
    constexpr float kFirstStep = 0.05F, kLastStep = 0.002F;  // cm
    Point beam;
    float step = kFirstStep;
    for (uint32_t round = 0; round < kMostRounds && (round < 2 || step > kLastStep); ++round) {
      const auto [x, y] = fit<2>([&](const SampledTrack& track) {
                            return tipEquation<2>({track.sinPhi, -track.cosPhi}, track, beam, step);
                          }).parameters;
      beam = beam + Point{x, y, 0};
      step = radiusOf(Point{x, y, 0});
    }
    const auto [tracks, weights] = sums_(team_, size(), [&](uint32_t i) {
      const float trust = trustIn(square(tracks_[i].tipFrom(beam)) / tracks_[i].varTip);
      return std::array{trust, trust / (1 + tracks_[i].varTip / square(kLeastError))};
    });
    return {beam, tracks, 2 * kLeastError / sqrt(greater(weights, 1e-6F))};
  }

  [[nodiscard]] HOST_DEVICE Excesses excesses(Point beam, float beamVariance) const {
    const auto [fits, fitChi2, tips, tipChi2] = sums_(team_, size(), [&](uint32_t i) {
      const SampledTrack track = tracks_[i];
      const float chi2 = square(track.tipFrom(beam)) / (track.varTip + beamVariance);
      const float fit = exponential(-0.5F / kFitWindow * track.chi2);
      const float tip = exponential(-0.5F / kTipWindow * chi2);
      const float weight = fit * trustIn(chi2);
      return std::array{weight, weight * track.chi2 / kFitWindow, tip * fit, tip * fit * chi2 / kTipWindow};
    });
    return {excessOf(3, kFitWindow, fits, fitChi2), excessOf(1, kTipWindow, tips, tipChi2)};
  }

  /// Along x and y, from the tips. The beam is fitted again with it, since the two are hard to tell apart.
  [[nodiscard]] HOST_DEVICE Solution<8> shiftAcrossBeam(Point beam) const {
    constexpr float kUsualShift = 0.007F;  // cm
    return fit<8>([&](const SampledTrack& track) {
      const Point x = track.sinPhi * track.tipLevers, y = -track.cosPhi * track.tipLevers;
      return tipEquation<8>({x.x, x.y, x.z, y.x, y.y, y.z, track.sinPhi, -track.cosPhi}, track, beam, kUsualShift);
    });
  }

  /// Tracks that start near each other mostly share a collision, so each is compared with their mean.
  [[nodiscard]] HOST_DEVICE Solution<3> shiftAlongBeam(Point beam, BeamBins& bins) const {
    constexpr float kBinWidth = 0.03F;  // cm
    constexpr uint32_t kBins = std::tuple_size_v<BeamBins>;
    constexpr float kUsualError = 0.01F;  // cm; more precise tracks would leave the result to a few
    struct Placed {
      uint32_t bin;
      float z, weight;
    };
    // The bins wrap around, so they serve a beam of any length.
    const auto place = [&](const SampledTrack& track) {
      const float z = track.zipFrom(beam) / kBinWidth;
      const float tipChi2 = square(track.tipFrom(beam)) / (track.varTip + square(kUsualError));
      return Placed{static_cast<uint32_t>(to_int(floor(z))), z - floor(z),
                    trustIn(tipChi2) / (1 + track.varZip / square(kUsualError))};
    };
    team_.forEach(kBins, [&](uint32_t bin) { bins[bin] = {}; });
    team_.forEach(size(), [&](uint32_t i) {
      const auto [index, z, weight] = place(tracks_[i]);
      const Point levers = weight * tracks_[i].zipLevers;
      BeamBin& bin = bins[index % kBins];
      Team::add(bin.weight, TeamSums::fixed(weight));
      Team::add(bin.z, TeamSums::fixed(weight * z));
      Team::add(bin.levers.x, TeamSums::fixed(levers.x));
      Team::add(bin.levers.y, TeamSums::fixed(levers.y));
      Team::add(bin.levers.z, TeamSums::fixed(levers.z));
    });
    return fit<3>([&](const SampledTrack& track) {
      const Placed own = place(track);
      uint32_t weight = 1;
      Vector3<uint32_t> levers;
      float z = 0;
      for (int offset = -2; offset <= 2; ++offset) {
        const BeamBin bin = bins[(own.bin + offset) % kBins];
        weight += bin.weight;
        levers = levers + bin.levers;
        z += fma(TeamSums::value(bin.weight), to_float(offset), TeamSums::value(bin.z));
      }
      const float perWeight = 1 / TeamSums::value(weight);
      const Point mean{TeamSums::value(levers.x), TeamSums::value(levers.y), TeamSums::value(levers.z)};
      const Point from = track.zipLevers - perWeight * mean;
      const float residual = kBinWidth * (own.z - perWeight * z);
      const auto within = [](float lever) { return clamped(lever, -1.F, 1.F); };
      return Equation<3>{{within(from.x), within(from.y), within(from.z)},
                         residual,
                         own.weight * trustIn(square(residual) / (track.varZip + square(kUsualError)))};
    });
  }

 private:
  static constexpr float kLeastError = 0.002F;  // cm
  static constexpr float kFitWindow = 4, kTipWindow = 2;

  /// Geman and McClure's weight: a quarter at three errors.
  HOST_DEVICE static float trustIn(float chi2) { return 1 / square(fma(chi2, 1.F / 9, 1.F)); }

  /// `leeway` widens the track's error by what the parameters may still be off.
  template <uint32_t N>
  HOST_DEVICE static Equation<N> tipEquation(std::array<float, N> derivatives, const SampledTrack& track, Point beam,
                                             float leeway) {
    const float least = square(kLeastError) + square(leeway);
    const float perVariance = 1 / (track.varTip + least);
    const float tip = track.tipFrom(beam);
    return {derivatives, tip, trustIn(square(tip) * perVariance) * least * perVariance};
  }

  /// A chi2 that is `ratio` times too large, weighted by exp(-chi2/(2 window)), has the mean ndof/(1/ratio + 1/window).
  /// `chi2` is the weighted sum, over the window.
  HOST_DEVICE static Excess excessOf(float ndof, float window, float weights, float chi2) {
    constexpr float kMostRatio = 16;
    const float ratio = window / greater(ndof * weights / greater(chi2, 1e-6F) - 1, window / kMostRatio);
    return {ratio, sqrt(2 / (ndof * greater(weights, 1e-6F)))};
  }

  [[nodiscard]] HOST_DEVICE uint32_t size() const { return static_cast<uint32_t>(tracks_.size()); }

  template <uint32_t N, class EquationOf>
  HOST_DEVICE Solution<N> fit(EquationOf equationOf) const {
    return leastSquares<N>(team_, sums_, size(), [&](uint32_t i) { return equationOf(tracks_[i]); });
  }

  Team& team_;
  TeamSums& sums_;
  View<SampledTrack> tracks_;
};

}  // namespace hairtrigger
