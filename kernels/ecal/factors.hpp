// Symmetric systems of the fit's size. Every loop unrolls, so that a GPU thread keeps its matrices in registers.
#pragma once

#include "kernels/core/math.hpp"
#include "kernels/ecal/detector.hpp"

namespace hairtrigger::ecal {

template <class T>
using Vector = std::array<T, kSamples>;

/// See triangle().
template <class Real>
using Symmetric = std::array<Real, triangle(kSamples)>;

/// M = L D L^T, with ones on the diagonal of L.
template <class Real>
class Factors {
 public:
  /// Leaves out the rows and columns where isUsed(index) fails, and those whose pivot is not positive.
  template <class IsUsed>
  HOST_DEVICE Factors(const Symmetric<Real>& matrix, IsUsed isUsed) {
    Vector<Real> minusInverse;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      Vector<Real> scaled;  // row i of L D
      Real pivot = matrix[triangle(i, i)];
      UNROLL_ALL for (uint32_t j = 0; j < i; ++j) {
        scaled[j] = matrix[triangle(i, j)];
        UNROLL_ALL for (uint32_t k = 0; k < j; ++k) scaled[j] = fma(scaled[k], minusL_[triangle(j, k)], scaled[j]);
        minusL_[triangle(i, j)] = scaled[j] * minusInverse[j];
        pivot = fma(scaled[j], minusL_[triangle(i, j)], pivot);
      }
      inverseD_[i] = select(isUsed(i) && pivot > 0.F, 1.F / pivot, Real(0.F));
      minusInverse[i] = -inverseD_[i];
    }
  }

  HOST_DEVICE explicit Factors(const Symmetric<Real>& matrix)
      : Factors(matrix, [](uint32_t) { return Mask<Real>(true); }) {}

  [[nodiscard]] HOST_DEVICE Mask<Real> positiveDefinite() const {
    Real least = inverseD_[0];
    UNROLL_ALL for (uint32_t i = 1; i < kSamples; ++i) least = lesser(least, inverseD_[i]);
    return least > 0.F;
  }

  /// Replaces v, which is 0 before `first`, by L^-1 v.
  HOST_DEVICE void forward(Vector<Real>& v, uint32_t first = 0) const {
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      UNROLL_ALL for (uint32_t k = 0; k < i; ++k) {
        if (k >= first) v[i] = fma(minusL_[triangle(i, k)], v[k], v[i]);
      }
    }
  }

  /// D^-1 v.
  [[nodiscard]] HOST_DEVICE Vector<Real> weighted(Vector<Real> v) const {
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) v[i] = v[i] * inverseD_[i];
    return v;
  }

  /// M^-1 v, with 0 for what was left out.
  [[nodiscard]] HOST_DEVICE Vector<Real> solve(Vector<Real> v) const {
    forward(v);
    v = weighted(v);
    UNROLL_ALL for (uint32_t k = kSamples - 1; k > 0; --k) {
      UNROLL_ALL for (uint32_t i = 0; i < k; ++i) v[i] = fma(minusL_[triangle(k, i)], v[k], v[i]);
    }
    return v;
  }

 private:
  Symmetric<Real> minusL_;  ///< below the diagonal
  Vector<Real> inverseD_;
};

/// Of the elements from `first` on.
template <class Real>
HOST_DEVICE Real dot(const Vector<Real>& a, const Vector<Real>& b, uint32_t first = 0) {
  Real sum(0.F);
  UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
    if (i >= first) sum = fma(a[i], b[i], sum);
  }
  return sum;
}

}  // namespace hairtrigger::ecal
