// Arithmetic that is written once for a `Real`: a float, or on the CPU a SIMD pack of floats. Both round alike.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#ifndef __CUDACC__
#include <xsimd/xsimd.hpp>
#endif

#include "kernels/core/types.hpp"

namespace hairtrigger {

template <class Real>
inline constexpr uint32_t kLanes = sizeof(Real) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)

/// Arrays that are read in packs have this many spare elements at their end.
inline constexpr uint32_t kMaxLanes = 8;

using std::abs;
using std::fma;
using std::sqrt;

HOST_DEVICE float select(bool condition, float yes, float no) { return condition ? yes : no; }
HOST_DEVICE uint32_t laneBits(bool condition) { return condition ? 1 : 0; }

/// The float's bits read as an integer, in a float again: 2^23 (log2(x) + 127), roughly.
HOST_DEVICE float bitsAsNumber(float x) { return static_cast<float>(std::bit_cast<int32_t>(x)); }

#ifndef __CUDACC__
using Pack = xsimd::batch<float, xsimd::fma3<xsimd::avx2>>;
static_assert(kLanes<Pack> == kMaxLanes);

HOST_DEVICE uint32_t laneBits(const Pack::batch_bool_type& condition) {
  return static_cast<uint32_t>(_mm256_movemask_ps(condition));  // NOLINT(portability-simd-intrinsics): not in xsimd 8
}
HOST_DEVICE Pack bitsAsNumber(const Pack& x) {
  return xsimd::to_float(xsimd::bitwise_cast<xsimd::batch<int32_t, Pack::arch_type>>(x));
}
#endif

template <class Real>
HOST_DEVICE Real load(const float* values) {
  if constexpr (kLanes<Real> == 1) {
    return *values;
  } else {
    return Real::load_unaligned(values);
  }
}

/// The pack of valueOf(0), valueOf(1), ...
template <class Real, class ValueOf>
HOST_DEVICE Real gather(ValueOf valueOf) {
  if constexpr (kLanes<Real> == 1) {
    return valueOf(0);
  } else {
    return Real{valueOf(0), valueOf(1), valueOf(2), valueOf(3), valueOf(4), valueOf(5), valueOf(6), valueOf(7)};
  }
}

template <class Real, class PointOf>
HOST_DEVICE Vector3<Real> gatherPoint(PointOf pointOf) {
  return {gather<Real>([&](uint32_t lane) { return pointOf(lane).x; }),
          gather<Real>([&](uint32_t lane) { return pointOf(lane).y; }),
          gather<Real>([&](uint32_t lane) { return pointOf(lane).z; })};
}

template <class Real>
HOST_DEVICE float laneOf(const Real& values, uint32_t lane) {
  if constexpr (kLanes<Real> == 1) {
    return values;
  } else {
    return values.data[lane];
  }
}

template <class Real>
HOST_DEVICE constexpr uint32_t packsFor(uint32_t items) {
  return (items + kLanes<Real> - 1) / kLanes<Real>;
}

/// Calls visit(lane) for those of the first `filled` lanes where the condition holds. At least one lane is filled.
template <class Real, class Condition, class Visit>
HOST_DEVICE void forEachLane(const Condition& condition, uint32_t filled, Visit visit) {
  if constexpr (kLanes<Real> == 1) {
    if (condition) visit(0U);
  } else {
    uint32_t bits = laneBits(condition) & ((1U << (filled < kLanes<Real> ? filled : kLanes<Real>)) - 1);
    for (; bits != 0; bits &= bits - 1) visit(static_cast<uint32_t>(std::countr_zero(bits)));
  }
}

// Comparisons, since the back ends' own min and max treat NaN and -0 differently. A NaN in `a` gives `b`.

template <class T>
HOST_DEVICE T lesser(T a, T b) {
  if constexpr (std::is_arithmetic_v<T>) {
    return a < b ? a : b;
  } else {
    return select(a < b, a, b);
  }
}

template <class T>
HOST_DEVICE T greater(T a, T b) {
  if constexpr (std::is_arithmetic_v<T>) {
    return a > b ? a : b;
  } else {
    return select(a > b, a, b);
  }
}

/// NaN gives `low`.
template <class T>
HOST_DEVICE T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

}  // namespace hairtrigger
