// Basic types. Units throughout: cm, GeV, rad, electrons.
#pragma once

#include <cstdint>
#include <span>

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ __forceinline__
#define HOT_LOOP HOST_DEVICE
#else
#define HOST_DEVICE [[gnu::always_inline]] inline
#define HOT_LOOP [[gnu::noinline, gnu::flatten]]  // on the CPU, a function of its own gets all the registers
#endif

// UNROLL_ALL is for a loop of fixed length, so that the arrays which it indexes can live in registers.
#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#define UNROLL_ALL _Pragma("unroll")
#define NOT_UNROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__) || defined(HAIRTRIGGER_SANITIZED)  // instrumented, unrolled code takes minutes to compile
#define UNROLLED
#define UNROLL_ALL
#define NOT_UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 4")
#define UNROLL_ALL _Pragma("GCC unroll 32")
#define NOT_UNROLLED _Pragma("GCC unroll 1")
#endif

namespace hairtrigger {

using std::int16_t;
using std::int32_t;
using std::int64_t;
using std::int8_t;
using std::size_t;
using std::uint16_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

template <class T>
using View = std::span<const T>;
template <class T>
using In = const T*;
template <class T>
using Out = T*;

inline constexpr uint32_t kNone = 0xFFFFFFFF;

/// Some neighbours in an array.
struct Slice {
  uint32_t first = 0, count = 0;

  template <class Items>
  [[nodiscard]] auto of(const Items& all) const {
    return std::span(all).subspan(first, count);
  }
};

/// The first rows of any table that has a forEachColumn.
template <template <template <class> class> class Columns>
Columns<View> viewOf(Columns<Out> columns, size_t rows) {
  Columns<View> views;
  forEachColumn([&](const char*, auto& view, auto* column) { view = {column, rows}; }, views, columns);
  return views;
}

/// A set of them, as bits.
enum Subdetectors : uint8_t { kPixels = 1, kEcal = 2, kPixelsAndEcal = 3 };

template <class Real>
struct Vector3 {
  Real x{}, y{}, z{};

  HOST_DEVICE friend Vector3 operator+(const Vector3& a, const Vector3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  HOST_DEVICE friend Vector3 operator-(const Vector3& a, const Vector3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  HOST_DEVICE friend Vector3 operator*(Real scale, const Vector3& a) { return {scale * a.x, scale * a.y, scale * a.z}; }
  HOST_DEVICE friend Vector3 cross(const Vector3& a, const Vector3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  HOST_DEVICE friend Real dot(const Vector3& a, const Vector3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
};
using Point = Vector3<float>;

}  // namespace hairtrigger
