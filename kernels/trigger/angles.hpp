// The trigger's geometry, from IEEE operations alone like kernels/core/math.hpp.
#pragma once

#include "kernels/core/math.hpp"

namespace hairtrigger::trigger {

/// sin(x) to 2e-7, for |x| up to pi/2.
template <class Real>
Real sine(const Real& x) {
  return x * polynomial(x * x, 1.F, -1.F / 6, 1.F / 120, -1.F / 5040, 1.F / 362880, -1.F / 39916800);
}

/// For |x| up to pi.
inline float cosine(float x) { return sine(kPi / 2 - abs(x)); }

template <class Real>
Real hyperbolicSine(const Real& x) {
  const Real rising = exponential(x);
  return 0.5F * (rising - 1.F / rising);
}

inline float hyperbolicCosine(float x) {
  const float rising = exponential(x);
  return 0.5F * (rising + 1 / rising);
}

template <class Real>
Real deltaR2(const Real& etaA, const Real& phiA, const Real& etaB, const Real& phiB) {
  return square(etaA - etaB) + square(angleBetween(phiA, phiB));
}

}  // namespace hairtrigger::trigger
