// Linear least squares for points on a path that kinks at each of them.
#pragma once

#include "kernels/core/math.hpp"

namespace hairtrigger {

template <class Real, uint32_t N>
struct LinearFit {
  std::array<Real, N> parameters;
  std::array<std::array<Real, N>, N> covariance;
  Real chi2;
};

/// Fits y = sum of parameter * basis function + offset, where the offset is 0 up to the first kink and straight
/// between kinks. This is the broken line's five-band system, eliminated one point at a time as a Kalman filter does,
/// so that it needs no array for any number of points.
template <class Real, uint32_t N>
class ScatteredFit {
 public:
  using Row = std::array<Real, N + 1>;  ///< the basis functions, then y

  HOST_DEVICE ScatteredFit() {
    UNROLLED for (uint32_t i = 0; i <= N; ++i) {
      offset_[i] = slope_[i] = Real(0.F);
      UNROLLED for (uint32_t j = 0; j <= N; ++j) sums_[i][j] = Real(0.F);
    }
  }

  /// Kinks at the last point, then moves on to the next.
  HOST_DEVICE void advance(const Real& kinkVariance, const Real& step) {
    varSlope_ += kinkVariance;
    const Real covariance = fma(step, varSlope_, covariance_);
    varOffset_ = fma(step, covariance_ + covariance, varOffset_);
    covariance_ = covariance;
    UNROLLED for (uint32_t i = 0; i <= N; ++i) offset_[i] = fma(step, slope_[i], offset_[i]);
  }

  HOST_DEVICE void measure(const Row& row, const Real& variance) {
    const Real weight = 1.F / (varOffset_ + variance);
    Row surprise;
    UNROLLED for (uint32_t i = 0; i <= N; ++i) {
      surprise[i] = row[i] - offset_[i];
      const Real weighted = weight * surprise[i];
      UNROLLED for (uint32_t j = 0; j <= i; ++j) sums_[i][j] = fma(weighted, surprise[j], sums_[i][j]);
      offset_[i] = fma(varOffset_, weighted, offset_[i]);
      slope_[i] = fma(covariance_, weighted, slope_[i]);
    }
    varSlope_ = fma(-covariance_ * weight, covariance_, varSlope_);
    covariance_ *= variance * weight;
    varOffset_ *= variance * weight;
  }

  /// Sweeping the normal equations leaves minus their inverse, the solution in the last row and chi2 in the corner.
  [[nodiscard]] HOST_DEVICE LinearFit<Real, N> solve() const {
    auto lower = sums_;
    const auto at = [&](uint32_t i, uint32_t j) -> Real& { return i > j ? lower[i][j] : lower[j][i]; };
    UNROLLED for (uint32_t pivot = 0; pivot < N; ++pivot) {
      const Real inverse = 1.F / at(pivot, pivot);
      Row column;
      UNROLLED for (uint32_t i = 0; i <= N; ++i) column[i] = at(i, pivot);
      UNROLLED for (uint32_t i = 0; i <= N; ++i) {
        const Real scaled = column[i] * inverse;
        UNROLLED for (uint32_t j = 0; j <= i; ++j) {
          if (i != pivot && j != pivot) at(i, j) = fma(-scaled, column[j], at(i, j));
        }
        at(i, pivot) = i == pivot ? -inverse : scaled;
      }
    }
    LinearFit<Real, N> fit;
    UNROLLED for (uint32_t i = 0; i < N; ++i) {
      fit.parameters[i] = at(N, i);
      UNROLLED for (uint32_t j = 0; j < N; ++j) fit.covariance[i][j] = -at(i, j);
    }
    fit.chi2 = greater(at(N, N), Real(0.F));
    return fit;
  }

 private:
  Real varOffset_ = 0.F, covariance_ = 0.F, varSlope_ = 0.F;
  Row offset_, slope_;  ///< what the earlier points predict, for each column
  std::array<Row, N + 1> sums_;
};

}  // namespace hairtrigger
