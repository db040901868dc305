// What a sample of tracks says of the beam's position, of their own errors and of the barrel's halves. The sample
// holds fakes and decays too, so each estimate gives tracks less weight the further they are from it.
#pragma once

#include "kernels/core/sums.hpp"
#include "kernels/tracks/chain_fit.hpp"

namespace hairtrigger {

struct alignas(16) SampledTrack {
  float cosPhi, sinPhi, tip, varTip;
  float cotTheta, zip, varZip, chi2;

  [[nodiscard]] HOST_DEVICE float tipFrom(Point beam) const { return tip - (beam.x * sinPhi - beam.y * cosPhi); }
  [[nodiscard]] HOST_DEVICE float zipFrom(Point beam) const {
    return zip + cotTheta * (beam.x * cosPhi + beam.y * sinPhi);
  }
};

/// Two parameters from weighted least squares.
struct Estimate {
  Point value;           ///< x and y
  float variance = 1e6;  ///< the sum of the two parameters'
  float tracks = 0;      ///< the sum of their weights

  [[nodiscard]] HOST_DEVICE float length2() const { return dot(value, value); }
};

/// How much larger a chi2 is than it should be.
struct Excess {
  float ratio, relativeError;
};

/// The tracks of a stretch of the beam line, in the fixed point of TeamSums.
struct alignas(16) BeamBin {
  uint32_t weight, z, halfX, halfY;  ///< z is from the bin's start
};
using BeamBins = std::array<BeamBin, 1024>;

template <class Team>
class Residuals {
 public:
  HOST_DEVICE Residuals(Team& team, TeamSums& sums, View<SampledTrack> tracks)
      : team_(team), sums_(sums), tracks_(tracks) {}

  /// A beam at (x, y) gives its tracks tip = x sin(phi) - y cos(phi). Each round widens the tracks' errors by the last
  /// step, so the fit gets there from millimetres away.
  [[nodiscard]] HOST_DEVICE Estimate beam() const {
    constexpr uint32_t kMostRounds = 12;
    constexpr float kFirstStep = 0.05F, kLastStep = 0.002F;  // cm
    Estimate beam;
    float step2 = square(kFirstStep);
    for (uint32_t round = 0; round < kMostRounds; ++round) {
      const float least = square(kLeastError) + step2;
      const Estimate step = leastSquares([&](const SampledTrack& track) {
        const float variance = track.varTip + least;
        const float tip = track.tipFrom(beam.value);
        const float trust = trustIn(square(tip) / variance);
        return Equation{track.sinPhi, -track.cosPhi, tip, trust * least / variance, trust};
      });
      beam = {beam.value + step.value, step.variance, step.tracks};
      if (round > 0 && step.length2() < square(kLastStep)) break;
      step2 = step.length2();
    }
    return beam;
  }

  /// Of the fits to four hits, and of their tips.
  [[nodiscard]] HOST_DEVICE std::array<Excess, 2> excesses(Point beam, float beamVariance) const {
    const auto [fits, fitChi2, tips, tipChi2] = sum([&](const SampledTrack& track) {
      const float chi2 = square(track.tipFrom(beam)) / (track.varTip + beamVariance);
      const float fit = exponential(-0.5F / kFitWindow * track.chi2);
      const float tip = exponential(-0.5F / kTipWindow * chi2);
      const float weight = fit * trustIn(chi2);
      return std::array{weight, weight * track.chi2 / kFitWindow, tip * fit, tip * fit * chi2 / kTipWindow};
    });
    return {excessOf(3, kFitWindow, fits, fitChi2), excessOf(1, kTipWindow, tips, tipChi2)};
  }

  /// How far along z the halves at +x and +y are displaced, and those at -x and -y the other way. Tracks that start
  /// near each other mostly share a collision, so each is compared with their mean.
  [[nodiscard]] HOST_DEVICE Estimate halves(Point beam, BeamBins& bins) const {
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
      return Placed{static_cast<uint32_t>(to_int(floor(z))), z - floor(z),
                    trustIn(square(track.tipFrom(beam)) / track.varTip) / (1 + track.varZip / square(kUsualError))};
    };
    team_.forEach(kBins, [&](uint32_t bin) { bins[bin] = {0, 0, 0, 0}; });
    team_.forEach(size(), [&](uint32_t i) {
      const auto [index, z, weight] = place(tracks_[i]);
      BeamBin& bin = bins[index % kBins];
      Team::add(bin.weight, TeamSums::fixed(weight));
      Team::add(bin.z, TeamSums::fixed(weight * z));
      Team::add(bin.halfX, TeamSums::fixed(weight * halfOf(tracks_[i].cosPhi)));
      Team::add(bin.halfY, TeamSums::fixed(weight * halfOf(tracks_[i].sinPhi)));
    });
    return leastSquares([&](const SampledTrack& track) {
      const Placed own = place(track);
      float weight = 1e-3F;
      Point sums;  // of the halves and z
      for (int offset = -2; offset <= 2; ++offset) {
        const BeamBin bin = bins[(own.bin + offset) % kBins];
        const float inBin = TeamSums::value(bin.weight);
        weight += inBin;
        sums = sums + Point{TeamSums::value(bin.halfX), TeamSums::value(bin.halfY),
                            fma(inBin, to_float(offset), TeamSums::value(bin.z))};
      }
      const Point from = Point{halfOf(track.cosPhi), halfOf(track.sinPhi), own.z} - 1 / weight * sums;
      return Equation{0.5F * from.x, 0.5F * from.y, 0.5F * kBinWidth * from.z, own.weight, own.weight};
    });
  }

 private:
  static constexpr float kLeastError = 0.002F;  // cm
  static constexpr float kFitWindow = 4, kTipWindow = 2;

  /// residual = x alongX + y alongY. The derivatives and weights are at most 1.
  struct Equation {
    float alongX, alongY, residual, weight, tracks;
  };

  /// Geman and McClure's weight: a quarter at three errors.
  HOST_DEVICE static float trustIn(float chi2) { return 1 / square(fma(chi2, 1.F / 9, 1.F)); }

  /// A chi2 that is `ratio` times too large, weighted by exp(-chi2/(2 window)), has the mean ndof/(1/ratio + 1/window).
  /// `chi2` is the weighted sum, over the window.
  HOST_DEVICE static Excess excessOf(float ndof, float window, float weights, float chi2) {
    constexpr float kMostRatio = 16;
    const float ratio = window / greater(ndof * weights / greater(chi2, 1e-6F) - 1, window / kMostRatio);
    return {ratio, sqrt(2 / (ndof * greater(weights, 1e-6F)))};
  }

  [[nodiscard]] HOST_DEVICE uint32_t size() const { return static_cast<uint32_t>(tracks_.size()); }

  template <class TermsOf>
  HOST_DEVICE auto sum(TermsOf termsOf) const {
    return sums_(team_, size(), [&](uint32_t i) { return termsOf(loaded(tracks_[i])); });
  }

  /// The variance comes from the scatter of the residuals, so it does not rely on the tracks' errors.
  template <class EquationOf>
  HOST_DEVICE Estimate leastSquares(EquationOf equationOf) const {
    constexpr float kMostPull = 0.125F;  // cm
    const auto [xx, xy, yy, x, y, scatter, tracks] = sum([&](const SampledTrack& track) {
      const auto [a, b, residual, weight, share] = equationOf(track);
      const float pull = clamped(weight * residual / kMostPull, -1.F, 1.F);
      return std::array{weight * a * a, weight * a * b, weight * b * b,
                        pull * a,       pull * b,       lesser(square(8 * pull) * (a * a + b * b), 1.F),
                        share};
    });
    const float determinant = xx * yy - xy * xy;
    if (!(determinant > 1e-3F * square(xx + yy) + 1e-3F)) return {};
    const float scale = kMostPull / determinant;
    return {{scale * (yy * x - xy * y), scale * (xx * y - xy * x), 0},
            square(kMostPull / 8) * scatter / determinant,
            tracks};
  }

  Team& team_;
  TeamSums& sums_;
  View<SampledTrack> tracks_;
};

}  // namespace hairtrigger
