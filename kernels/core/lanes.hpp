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

/// What a comparison gives.
template <class Real>
using Mask = decltype(Real() < Real());

/// Four numbers that are loaded together.
template <class Real>
struct alignas(kLanes<Real> == 1 ? 16 : sizeof(Real)) Quad {
  Vector3<Real> xyz;
  Real w;
};

using std::abs;
using std::floor;
using std::fma;
using std::sqrt;

HOST_DEVICE float select(bool condition, float yes, float no) { return condition ? yes : no; }
// NOLINTBEGIN(readability-identifier-naming): as in xsimd
HOST_DEVICE int32_t to_int(float x) { return static_cast<int32_t>(x); }
HOST_DEVICE float to_float(int32_t x) { return static_cast<float>(x); }
// NOLINTEND(readability-identifier-naming)
HOST_DEVICE uint32_t laneBits(bool condition) { return condition ? 1 : 0; }

/// The float's bits read as an integer, in a float again: 2^23 (log2(x) + 127), roughly.
HOST_DEVICE float bitsAsNumber(float x) { return static_cast<float>(std::bit_cast<int32_t>(x)); }
HOST_DEVICE float numberAsBits(float x) { return std::bit_cast<float>(static_cast<int32_t>(x)); }

#ifndef __CUDACC__
using Pack = xsimd::batch<float, xsimd::fma3<xsimd::avx2>>;
static_assert(kLanes<Pack> == kMaxLanes);

HOST_DEVICE uint32_t laneBits(const Pack::batch_bool_type& condition) {
  return static_cast<uint32_t>(_mm256_movemask_ps(condition));  // NOLINT(portability-simd-intrinsics): not in xsimd 8
}
HOST_DEVICE Pack bitsAsNumber(const Pack& x) {
  return xsimd::to_float(xsimd::bitwise_cast<xsimd::batch<int32_t, Pack::arch_type>>(x));
}
HOST_DEVICE Pack numberAsBits(const Pack& x) { return xsimd::bitwise_cast<Pack>(xsimd::to_int(x)); }

// NOLINTBEGIN(portability-simd-intrinsics): xsimd has no transpose, and its min and max promise nothing of NaN
HOST_DEVICE Pack lesserLanes(const Pack& a, const Pack& b) { return _mm256_min_ps(a, b); }   // a < b ? a : b
HOST_DEVICE Pack greaterLanes(const Pack& a, const Pack& b) { return _mm256_max_ps(a, b); }  // a > b ? a : b

template <class QuadOf>
HOST_DEVICE Quad<Pack> transposed(const Pack& /*kind*/, QuadOf quadOf) {
  const auto row = [&](uint32_t lane) { return _mm256_loadu2_m128(&quadOf(lane + 4).xyz.x, &quadOf(lane).xyz.x); };
  const Pack a = row(0);
  const Pack b = row(1);
  const Pack c = row(2);
  const Pack d = row(3);
  const Pack abLow = _mm256_unpacklo_ps(a, b);
  const Pack abHigh = _mm256_unpackhi_ps(a, b);
  const Pack cdLow = _mm256_unpacklo_ps(c, d);
  const Pack cdHigh = _mm256_unpackhi_ps(c, d);
  return {{_mm256_shuffle_ps(abLow, cdLow, 0x44), _mm256_shuffle_ps(abLow, cdLow, 0xEE),
           _mm256_shuffle_ps(abHigh, cdHigh, 0x44)},
          _mm256_shuffle_ps(abHigh, cdHigh, 0xEE)};
}
// NOLINTEND(portability-simd-intrinsics)
#endif

template <class Real>
HOST_DEVICE Real load(const float* values) {
  if constexpr (kLanes<Real> == 1) {
    return *values;
  } else {
    return Real::load_unaligned(values);
  }
}

template <class Real>
HOST_DEVICE void storeLanes(float* place, const Real& values) {
  if constexpr (kLanes<Real> == 1) {
    *place = values;
  } else {
    values.store_unaligned(place);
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

/// A record of the event or the context, in 16-byte loads; nvcc splits a plain copy into its fields. Never one in a
/// stage's Shared or on the stack: the GPU would read nonsense.
template <class T>
HOST_DEVICE T loaded(const T& record) {
#ifdef __CUDA_ARCH__
  static_assert(alignof(T) >= sizeof(uint4));
  __builtin_assume(__isGlobal(&record));
  uint4 parts[sizeof(T) / sizeof(uint4)];
  for (size_t i = 0; i < sizeof(T) / sizeof(uint4); ++i) parts[i] = reinterpret_cast<const uint4*>(&record)[i];
  T copy;
  memcpy(&copy, parts, sizeof(T));
  return copy;
#else
  return record;
#endif
}

/// The pack of quadOf(0), quadOf(1), ..., each of them a reference.
template <class Real, class QuadOf>
HOST_DEVICE Quad<Real> gatherQuad(QuadOf quadOf) {
  if constexpr (kLanes<Real> == 1) {
    return loaded(quadOf(0));
  } else {
    return transposed(Real(), quadOf);
  }
}

template <class Real>
HOST_DEVICE float laneOf(const Real& values, uint32_t lane) {
  if constexpr (kLanes<Real> == 1) {
    return values;
  } else {
    return values.data[lane];
  }
}

/// The whole parts of numbers from -1, which gives all bits set, to 2^31.
template <class Real>
HOST_DEVICE std::array<uint32_t, kLanes<Real>> truncated(const Real& values) {
  return std::bit_cast<std::array<uint32_t, kLanes<Real>>>(to_int(values));
}

/// A field of bits from each of the first `filled` words, as numbers.
template <class Real>
class BitFields {
 public:
  HOST_DEVICE BitFields(const uint32_t* words, uint32_t filled) {
    if (kLanes<Real> == 1 || filled >= kLanes<Real>) [[likely]] {
      std::memcpy(static_cast<void*>(&words_), words, sizeof(words_));
    } else {
      std::array<uint32_t, kLanes<Real>> some{};
      std::memcpy(&some, words, filled * sizeof(uint32_t));
      words_ = std::bit_cast<Ints>(some);
    }
  }

  HOST_DEVICE Real operator()(int lowest, uint32_t width) const {
    const auto mask = static_cast<int32_t>((1U << width) - 1);
    return to_float(words_ >> lowest & mask);
  }

 private:
  using Ints = decltype(to_int(Real()));

  Ints words_;
};

/// Makes a struct of `To` from one lane of a struct that holds nothing but `From`.
template <class To, template <class> class Struct, class From>
HOST_DEVICE Struct<To> fromLane(const Struct<From>& packs, uint32_t lane) {
  if constexpr (kLanes<From> == 1) {
    return packs;
  } else {
    std::array<To, sizeof(packs) / sizeof(From)> fields;
    for (size_t i = 0; i < fields.size(); ++i) {
      float value = 0;
      std::memcpy(&value, reinterpret_cast<const std::byte*>(&packs) + i * sizeof(From) + lane * sizeof(float),
                  sizeof(float));
      fields[i] = To(value);
    }
    return std::bit_cast<Struct<To>>(fields);
  }
}

template <class Real>
HOST_DEVICE constexpr uint32_t packsFor(uint32_t items) {
  return (items + kLanes<Real> - 1) / kLanes<Real>;
}

HOST_DEVICE uint32_t bitsBelow(uint32_t bit) { return (1U << bit) - 1; }

#ifdef __CUDA_ARCH__
HOST_DEVICE uint32_t countBits(uint32_t bits) { return __popc(bits); }
HOST_DEVICE uint32_t lowestBit(uint32_t bits) { return __ffs(bits) - 1; }
#else
HOST_DEVICE uint32_t countBits(uint32_t bits) { return static_cast<uint32_t>(std::popcount(bits)); }
HOST_DEVICE uint32_t lowestBit(uint32_t bits) { return static_cast<uint32_t>(std::countr_zero(bits)); }
#endif

/// condition ? yes : no, never as a branch, which a CPU would mispredict.
HOST_DEVICE uint32_t pick(bool condition, uint32_t yes, uint32_t no) {
#ifdef __CUDA_ARCH__
  return condition ? yes : no;
#else
  return no ^ ((yes ^ no) & (0U - static_cast<uint32_t>(condition)));
#endif
}

HOST_DEVICE float pickFloat(bool condition, float yes, float no) {
  return std::bit_cast<float>(pick(condition, std::bit_cast<uint32_t>(yes), std::bit_cast<uint32_t>(no)));
}

/// Of the lanes whose bits are set in `among`.
template <class Real, class Condition>
HOST_DEVICE uint32_t countLanes(const Condition& condition, uint32_t among) {
  return kLanes<Real> == 1 ? laneBits(condition) : countBits(laneBits(condition) & among);
}

/// Calls visit(lane) for those of the first `filled` lanes where the condition holds. At least one lane is filled.
template <class Real, class Condition, class Visit>
HOST_DEVICE void forEachLane(const Condition& condition, uint32_t filled, Visit visit) {
  if constexpr (kLanes<Real> == 1) {
    if (condition) visit(0U);
  } else {
    uint32_t bits = laneBits(condition) & bitsBelow(filled < kLanes<Real> ? filled : kLanes<Real>);
    for (; bits != 0; bits &= bits - 1) visit(lowestBit(bits));
  }
}

// Comparisons, since the back ends' own min and max treat NaN and -0 differently. A NaN in `a` gives `b`.

template <class T>
HOST_DEVICE T lesser(T a, T b) {
  if constexpr (std::is_arithmetic_v<T>) {
    return a < b ? a : b;
  } else {
    return lesserLanes(a, b);
  }
}

template <class T>
HOST_DEVICE T greater(T a, T b) {
  if constexpr (std::is_arithmetic_v<T>) {
    return a > b ? a : b;
  } else {
    return greaterLanes(a, b);
  }
}

/// NaN gives `low`.
template <class T>
HOST_DEVICE T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

}  // namespace hairtrigger
