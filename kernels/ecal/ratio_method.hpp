// A pulse's time from the ratios of its samples, as CMSSW finds it. Times are in samples.
#pragma once

#include "kernels/ecal/factors.hpp"

namespace hairtrigger::ecal {

/// A value with its weight, which is 0 if there is no value.
template <class Real>
struct Weighted {
  Real value, weight;
};

template <class Real>
class WeightedMean {
 public:
  HOST_DEVICE void add(const Mask<Real>& wanted, const Weighted<Real>& term) {
    sum_ = select(wanted, fma(term.value, term.weight, sum_), sum_);
    weight_ = select(wanted, weight_ + term.weight, weight_);
  }
  [[nodiscard]] HOST_DEVICE Mask<Real> exists() const { return weight_ > 0.F; }
  [[nodiscard]] HOST_DEVICE Real valueOr(const Real& other) const {
    return select(exists(), sum_ / select(exists(), weight_, Real(1.F)), other);
  }

 private:
  Real sum_ = Real(0.F), weight_ = Real(0.F);
};

/// The pulse is taken to be (u e^(1 - u))^alpha with u = 1 + (sample - time)/(alpha beta).
template <class Real>
struct RatioMethod {
  Vector<Real> signal, error, weight;
  Real pedestalSamples;  ///< at least 1
  Real peakError;
  Mask<Real> barrel;

  struct Ratio {
    Real value, error, largest;
    Mask<Real> usable;
  };

  struct ShapeFit {
    Real amplitude;
    Real quality;  ///< chi2 for each sample
    Mask<Real> exists;
  };

  /// Of samples i < j.
  [[nodiscard]] HOST_DEVICE Ratio ratio(uint32_t i, uint32_t j) const {
    constexpr float kRounding = 0.289F;  // of an ADC count
    const Real early = greater(signal[i], Real(1.F));
    const Real overLate = 1.F / greater(signal[j], Real(1.F));
    const Real value = early * overLate;
    const Real sigma = overLate * sqrt(square(error[i]) + square(value * error[j]) +
                                       square(error[j] * (value - 1.F)) / pedestalSamples + square(kRounding));
    const Real largest = exponential(static_cast<float>(j - i) / beta()) - kLeastRatio;
    return {value, sigma, largest,
            signal[i] > 1.F && signal[j] > 1.F && sigma < 1.F && value > kLeastRatio && value < largest};
  }

  /// The time at which the pulse has that ratio.
  [[nodiscard]] HOST_DEVICE Weighted<Real> timeOf(const Ratio& ratio, uint32_t i, uint32_t j) const {
    const Real gap(static_cast<float>(j - i));
    const auto timeAt = [&](const Real& value) {
      const Real growth = exponential((gap / beta() - logarithm(value)) / alpha()) - 1.F;
      return static_cast<float>(i) + alpha() * beta() - gap / greater(growth, Real(1e-9F));
    };
    const Real late = timeAt(greater(ratio.value - ratio.error, Real(kLeastRatio)));
    const Real early = timeAt(lesser(ratio.value + ratio.error, ratio.largest));
    const Real time = 0.5F * (late + early);
    const auto usable = ratio.usable && time > 0.F && late != early;
    return {time, select(usable, 4.F / square(late - early), Real(0.F))};
  }

  /// Of a pulse of 1, so long after its peak.
  [[nodiscard]] HOST_DEVICE Real heightAt(const Real& time) const {
    constexpr float kStart = 1e-6F;
    const Real u = fma(time, 1.F / (alpha() * beta()), Real(1.F));
    return select(u > kStart, exponential(alpha() * (logarithm(greater(u, Real(kStart))) + 1.F - u)), Real(0.F));
  }

  [[nodiscard]] HOST_DEVICE ShapeFit fitAt(const Real& time) const {
    Vector<Real> shape;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) shape[i] = heightAt(static_cast<float>(i) - time);
    return fitShape(shape);
  }

  /// Completes the time that the pairs gave. A large pulse takes it from neighbouring samples alone.
  [[nodiscard]] HOST_DEVICE Weighted<Real> refine(const WeightedMean<Real>& pairs) const {
    const Real rough = pairs.valueOr(Real(0.F));
    const ShapeFit fit = fitAt(rough);
    Vector<Real> flat;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) flat[i] = Real(1.F);
    const auto found = pairs.exists() && fit.exists && fit.quality <= fitShape(flat).quality;

    WeightedMean<Real> fine;
    for (uint32_t i = 0; i + 1 < kSamples; ++i) {
      const Ratio next = ratio(i, i + 1);
      const auto usable = next.usable && next.value >= 0.2F && next.value <= 1.4F;
      if (laneBits(usable) != 0) fine.add(usable, polynomialTime(next, i));
    }
    const Real share = clamped(fit.amplitude / (5.F * peakError) - 1.F, Real(0.F), Real(1.F));
    return {fma(share, fine.valueOr(rough) - rough, rough), select(found, Real(1.F), Real(0.F))};
  }

 private:
  static constexpr float kLeastRatio = 0.001F;

  // These and the polynomials are CMS's figures.
  [[nodiscard]] HOST_DEVICE Real alpha() const { return select(barrel, Real(1.138F), Real(1.890F)); }
  [[nodiscard]] HOST_DEVICE Real beta() const { return select(barrel, Real(1.652F), Real(1.400F)); }

  [[nodiscard]] HOST_DEVICE Weighted<Real> polynomialTime(const Ratio& ratio, uint32_t i) const {
    constexpr std::array kBarrel{11.05621F, -50.35761F, 91.01147F, -82.83944F,
                                 41.88921F, -12.3473F,  3.130702F, -2.015452F};
    constexpr std::array kEndcap{16.20277F, -75.41106F, 140.7432F, -133.213F,
                                 67.67538F, -17.62341F, 3.553628F, -2.390548F};
    Real value(0.F), slope(0.F);
    UNROLL_ALL for (uint32_t k = 0; k < kBarrel.size(); ++k) {
      slope = fma(slope, ratio.value, value);
      value = fma(value, ratio.value, select(barrel, Real(kBarrel[k]), Real(kEndcap[k])));
    }
    return {static_cast<float>(i) - value, 1.F / square(ratio.error * slope)};
  }

  /// Sums the residuals themselves: the usual difference of sums cancels badly in single precision.
  [[nodiscard]] HOST_DEVICE ShapeFit fitShape(const Vector<Real>& shape) const {
    constexpr float kTiny = 1e-30F;
    Vector<Real> weighted;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) weighted[i] = weight[i] * shape[i];
    const Real norm = dot(weighted, shape);
    const Real amplitude = select(norm > kTiny, dot(weighted, signal) / greater(norm, Real(kTiny)), Real(0.F));
    Real chi2(0.F);
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      chi2 = fma(weight[i], square(fma(-amplitude, shape[i], signal[i])), chi2);
    }
    return {amplitude, chi2 * (1.F / kSamples), norm > kTiny};
  }
};

}  // namespace hairtrigger::ecal
