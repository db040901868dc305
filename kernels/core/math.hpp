// Functions from IEEE operations alone, because the back ends' maths libraries round differently.
#pragma once

#include <numbers>

#include "kernels/core/lanes.hpp"

namespace hairtrigger {

inline constexpr float kPi = std::numbers::pi_v<float>;
inline constexpr float kLn2 = std::numbers::ln2_v<float>;
inline constexpr float kRounder = 12582912.F;  ///< adding 1.5 * 2^23 rounds to a whole number

template <class Real>
HOST_DEVICE Real square(Real x) {
  return x * x;
}

HOST_DEVICE bool isFinite(float x) { return abs(x) < 1e30F; }

/// For |x| below 2^22.
template <class Real>
HOST_DEVICE Real nearestWhole(const Real& x) {
  return x + kRounder - kRounder;
}

/// c0 + c1 x + c2 x^2 + ...
template <class Real, class... Higher>
HOST_DEVICE Real polynomial(const Real& x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return Real(constant);
  } else {
    return fma(polynomial(x, higher...), x, Real(constant));
  }
}

/// atan2(y, x), to 3e-7.
template <class Real>
HOST_DEVICE Real azimuth(const Real& x, const Real& y) {
  const Real small = lesser(abs(x), abs(y));
  const Real large = greater(greater(abs(x), abs(y)), Real(1e-30F));
  // atan(t) = pi/4 + atan((t - 1)/(t + 1)) brings the argument below tan(pi/8), where the Taylor series is short.
  const auto turned = small > 0.41421356F * large;
  const Real t = select(turned, small - large, small) / select(turned, small + large, large);
  Real angle = fma(t, polynomial(t * t, 1.F, -1.F / 3, 1.F / 5, -1.F / 7, 1.F / 9, -1.F / 11, 1.F / 13, -1.F / 15),
                   select(turned, Real(kPi / 4), Real(0.F)));
  angle = select(abs(y) > abs(x), kPi / 2 - angle, angle);
  angle = select(x < 0.F, kPi - angle, angle);
  return select(y < 0.F, -angle, angle);
}

/// a - b, brought into [-pi, pi].
template <class Real>
HOST_DEVICE Real angleBetween(const Real& a, const Real& b) {
  const Real difference = a - b;
  const Real turns = fma(difference, Real(0.5F / kPi), Real(kRounder)) - kRounder;
  return fma(turns, Real(-2 * kPi), difference);
}

/// Up to 0.06 below ln(x), for x > 0; exact at 1, and never falling.
template <class Real>
HOST_DEVICE Real roughLog(Real x) {
  return fma(bitsAsNumber(x), Real(kLn2 / (1 << 23)), Real(-127 * kLn2));
}

/// 2^n, for a whole n from -126 to 127.
template <class Real>
HOST_DEVICE Real powerOfTwo(const Real& n) {
  return numberAsBits((n + 127.F) * 0x1p23F);
}

/// ln(x) to float precision, for x from 1e-37 to 1e37.
template <class Real>
HOST_DEVICE Real logarithm(const Real& x) {
  const Real exponent = nearestWhole(fma(bitsAsNumber(x), Real(0x1p-23F), Real(-126.914F)));
  const Real mantissa = x * powerOfTwo(-exponent);     // within a factor of sqrt(2) of 1
  const Real t = (mantissa - 1.F) / (mantissa + 1.F);  // ln(m) = 2 atanh(t)
  return fma(exponent, Real(kLn2), t * polynomial(t * t, 2.F, 2.F / 3, 2.F / 5, 2.F / 7, 2.F / 9));
}

/// exp(x) to 3e-7, with x held within 40 of 0 so that its square is a normal number.
template <class Real>
HOST_DEVICE Real exponential(const Real& x) {
  const Real held = clamped(x, Real(-40.F), Real(40.F));
  const Real n = nearestWhole(held * (1 / kLn2));
  const Real rest = fma(n, Real(-kLn2), held);
  return powerOfTwo(n) * polynomial(rest, 1.F, 1.F, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720, 1.F / 5040);
}

template <class Real>
HOST_DEVICE Real radiusOf(const Vector3<Real>& point) {
  return sqrt(fma(point.x, point.x, point.y * point.y));
}

template <class Real>
HOST_DEVICE Real cosThetaOf(const Vector3<Real>& step) {
  return step.z / sqrt(dot(step, step));
}

/// asinh(cot theta).
HOST_DEVICE float pseudorapidity(float cotTheta) {
  const float eta = logarithm(abs(cotTheta) + sqrt(fma(cotTheta, cotTheta, 1.F)));
  return cotTheta < 0 ? -eta : eta;
}

/// The length of a circle's arc over a chord: chord asin(x)/x with x = curvature chord/2. Good to 1e-5 for |x| < 0.5.
template <class Real>
HOST_DEVICE Real arcLength(const Real& chord, const Real& curvature) {
  const Real x2 = lesser(square(0.5F * curvature * chord), Real(1.F));
  return chord * polynomial(x2, 1.F, 1.F / 6, 3.F / 40, 15.F / 336, 35.F / 1152, 63.F / 2816);
}

/// Fibonacci hashing: the high bits depend on all of those given.
HOST_DEVICE uint32_t scrambled(uint32_t bits) { return bits * 0x9E3779B1U; }

/// Divides by multiplying; exact while the dividend times the divisor is below 2^40 and the quotient below 2^24.
struct Divisor {
  uint32_t value = 1;
  uint64_t inverse = (uint64_t{1} << 40) / value + 1;

  HOST_DEVICE friend uint32_t operator/(uint32_t dividend, const Divisor& divisor) {
    return static_cast<uint32_t>(dividend * divisor.inverse >> 40);
  }
};

template <class Real>
struct Interval {
  Real low{}, high{};

  HOST_DEVICE Interval within(const Interval& other) const {
    return {greater(low, other.low), lesser(high, other.high)};
  }
  [[nodiscard]] HOST_DEVICE Real middle() const { return 0.5F * (low + high); }
  template <class Value>
  [[nodiscard]] HOST_DEVICE auto contains(const Value& value) const {
    return (value >= low) & (value <= high);
  }
};

}  // namespace hairtrigger
