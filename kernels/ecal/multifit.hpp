// The multifit (CMS, arXiv:2006.14359): ten samples as a sum of pulses from ten crossings, none of them negative.
#pragma once

#include <algorithm>

#include "kernels/ecal/nonnegative.hpp"
#include "kernels/ecal/settings.hpp"

namespace hairtrigger::ecal {

/// A table for each lane. A pack copies them side by side; a GPU thread has no registers to spare for that.
template <class Real, uint32_t Size>
class LaneTables {
 public:
  template <class TableOf>
  HOST_DEVICE explicit LaneTables(TableOf tableOf) {
    if constexpr (kLanes<Real> == 1) {
      values_ = &tableOf(0);
    } else {
      std::array<const float*, kLanes<Real>> tables{};
      for (uint32_t lane = 0; lane < kLanes<Real>; ++lane) tables[lane] = tableOf(lane).data();
      if (std::ranges::count(tables, tables[0]) == kLanes<Real>) {
        for (uint32_t i = 0; i < Size; ++i) values_[i] = Real(tables[0][i]);
      } else {
        for (uint32_t i = 0; i < Size; ++i) values_[i] = gather<Real>([&](uint32_t lane) { return tables[lane][i]; });
      }
    }
  }

  HOST_DEVICE Real operator[](uint32_t i) const {
    if constexpr (kLanes<Real> == 1) {
      return (*values_)[i];
    } else {
      return values_[i];
    }
  }

 private:
  std::conditional_t<kLanes<Real> == 1, const Floats<Size>*, std::array<Real, Size>> values_;
};

template <class Real>
struct PulseFit {
  Vector<Real> amplitudes;  ///< by crossing
  Real chi2;
  Mask<Real> converged;
};

/// The pulse of crossing b peaks at sample b.
template <class Real>
struct Multifit {
  Vector<Real> samples;
  Real noiseVariance;
  LaneTables<Real, kSamples> correlations;
  LaneTables<Real, kPulseSamples> pulse;
  LaneTables<Real, triangle(kPulseSamples)> pulseCovariance;

  /// The samples' covariance depends on the amplitudes, so the fit repeats until chi2 settles.
  [[nodiscard]] HOST_DEVICE PulseFit<Real> fit(const FitSettings& settings) const {
    constexpr float kRounding = 1e-5F;  // of chi2, relative
    PulseFit<Real> result{{}, Real(0.F), Mask<Real>(false)};
    UNROLL_ALL for (uint32_t b = 0; b < kSamples; ++b) result.amplitudes[b] = Real(0.F);
    Mask<Real> running(true);
    for (uint32_t pass = 0; pass < settings.maxPasses && laneBits(running) != 0; ++pass) {
      const PulseFit<Real> next = refit(result.amplitudes, pass == 0);
      const auto settled = abs(next.chi2 - result.chi2) < greater(kRounding * next.chi2, Real(settings.tolerance));
      UNROLL_ALL for (uint32_t b = 0; b < kSamples; ++b) {
        result.amplitudes[b] = select(running, next.amplitudes[b], result.amplitudes[b]);
      }
      result.chi2 = select(running, next.chi2, result.chi2);
      result.converged = result.converged || (running && settled && next.converged);
      running = running && !settled;
    }
    return result;
  }

 private:
  static constexpr uint32_t kSweeps = 8;

  HOST_DEVICE static constexpr uint32_t firstSample(uint32_t crossing) {
    return crossing > kPulsePeak ? crossing - kPulsePeak : 0;
  }

  [[nodiscard]] HOST_DEVICE Symmetric<Real> covariance(const Vector<Real>& amplitudes, bool allZero) const {
    Symmetric<Real> matrix;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      UNROLL_ALL for (uint32_t j = 0; j <= i; ++j) matrix[triangle(i, j)] = noiseVariance * correlations[i - j];
    }
    if (allZero) return matrix;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      UNROLL_ALL for (uint32_t j = 0; j <= i; ++j) {
        UNROLL_ALL for (uint32_t b = 0; b < kSamples; ++b) {
          if (j < firstSample(b)) continue;
          const Real term = pulseCovariance[triangle(i + kPulsePeak - b, j + kPulsePeak - b)];
          matrix[triangle(i, j)] = fma(square(amplitudes[b]), term, matrix[triangle(i, j)]);
        }
      }
    }
    return matrix;
  }

  /// One pass, with the covariance C of the given amplitudes: G = P^T C^-1 P and h = P^T C^-1 s for the pulses P.
  [[nodiscard]] HOST_DEVICE PulseFit<Real> refit(const Vector<Real>& amplitudes, bool allZero) const {
    const Factors<Real> factors(covariance(amplitudes, allZero));
    Vector<Real> whitened = samples;
    factors.forward(whitened);
    Vector<Vector<Real>> pulses;
    Symmetric<Real> g;
    Vector<Real> h;
    UNROLL_ALL for (uint32_t b = 0; b < kSamples; ++b) {
      UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
        pulses[b][i] = i < firstSample(b) ? Real(0.F) : pulse[i + kPulsePeak - b];
      }
      factors.forward(pulses[b], firstSample(b));
      const Vector<Real> weighted = factors.weighted(pulses[b]);
      UNROLL_ALL for (uint32_t c = 0; c <= b; ++c) g[triangle(b, c)] = dot(weighted, pulses[c], firstSample(b));
      h[b] = dot(weighted, whitened, firstSample(b));
    }
    NonNegativeSolver<Real> solver(g, h, amplitudes);
    if (allZero) solver.approach(kSweeps);
    const Mask<Real> solved = solver.run();
    return {solver.solution(), chi2Of(solver.solution(), factors), solved && factors.positiveDefinite()};
  }

  [[nodiscard]] HOST_DEVICE Real chi2Of(const Vector<Real>& amplitudes, const Factors<Real>& factors) const {
    Vector<Real> residuals;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      residuals[i] = -samples[i];
      UNROLL_ALL for (uint32_t b = 0; b < kSamples; ++b) {
        if (i >= firstSample(b)) residuals[i] = fma(amplitudes[b], pulse[i + kPulsePeak - b], residuals[i]);
      }
    }
    factors.forward(residuals);
    return dot(factors.weighted(residuals), residuals);
  }
};

}  // namespace hairtrigger::ecal
