// The shared maths functions keep their stated accuracy, and SIMD lanes round as single numbers do.
#include "kernels/core/math.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace hairtrigger {
namespace {

/// The largest error(x) for x at even steps from `low` to `high`. NaN counts as infinite.
template <class Error>
double worst(double low, double high, Error error) {
  constexpr int kSteps = 50'000;
  double largest = 0;
  for (int i = 0; i <= kSteps; ++i) {
    const double size = std::abs(error(static_cast<float>(low + (high - low) * i / kSteps)));
    largest = std::isnan(size) ? std::numeric_limits<double>::infinity() : std::max(largest, size);
  }
  return largest;
}

constexpr double kTurn = 2 * std::numbers::pi;

TEST(Math, AzimuthIsAtan2) {
  for (const float radius : {1e-6F, 3.F, 1e6F}) {
    const auto error = [&](float phi) {
      const float x = radius * std::cos(phi);
      const float y = radius * std::sin(phi);
      return azimuth(x, y) - std::atan2(double{y}, double{x});
    };
    EXPECT_LT(worst(-kPi, kPi, error), 3e-7);
  }
  EXPECT_EQ(azimuth(0.F, 0.F), 0);
  EXPECT_EQ(azimuth(-1.F, 0.F), kPi);
}

TEST(Math, AngleBetweenGoesTheShortWayRound) {
  EXPECT_LT(worst(-7, 7, [](float a) { return std::remainder(angleBetween(a, 3.F) - (a - 3.), kTurn); }), 1e-6);
  EXPECT_LT(worst(-7, 7, [](float a) { return angleBetween(a, 3.F); }), kPi + 1e-6);
}

TEST(Math, LogarithmHasFloatPrecision) {
  const auto error = [](float x) {
    const double exact = std::log(double{x});
    return (logarithm(x) - exact) / std::max(std::abs(exact), 1e-9);
  };
  EXPECT_LT(worst(0.5, 2, error), 3e-7);
  EXPECT_LT(worst(-80, 80, [&](float power) { return error(std::exp(power)); }), 3e-7);
}

TEST(Math, ExponentialHasFloatPrecision) {
  EXPECT_LT(worst(-40, 40, [](float x) { return exponential(x) / std::exp(double{x}) - 1; }), 3e-7);
}

TEST(Math, RoughLogIsALittleLowAndNeverFalls) {
  EXPECT_LT(worst(-30, 30, [](float power) { return roughLog(std::exp(power)) - power + 0.03; }), 0.0301);
  EXPECT_EQ(worst(0.01, 9, [](float x) { return std::min(roughLog(1.00001F * x) - roughLog(x), 0.F); }), 0);
  EXPECT_NEAR(roughLog(1.F), 0, 1e-5);
}

TEST(Math, PseudorapidityIsAsinh) {
  EXPECT_LT(worst(-50, 50, [](float x) { return pseudorapidity(x) - std::asinh(double{x}); }), 1e-6);
}

TEST(Math, ArcLengthIsThatOfACircle) {
  EXPECT_LT(worst(1e-6, 0.5, [](float x) { return arcLength(2.F, -x) * x / (2 * std::asin(double{x})) - 1; }), 1e-5);
  EXPECT_EQ(arcLength(2.F, 0.F), 2);
}

TEST(Math, ClampingTurnsNanIntoTheLowerBound) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(clamped(kNan, 1.F, 2.F), 1);
  EXPECT_EQ(laneOf(clamped(Pack(kNan), Pack(1.F), Pack(2.F)), 0), 1);
  EXPECT_FALSE(isFinite(kNan));
}

TEST(Math, LanesGiveTheBitsOfSingleNumbers) {
  const auto all = []<class Real>(Real x) {
    return std::array{azimuth<Real>(x, 1.F - x * x), angleBetween(x, Real(2.F)),      roughLog<Real>(abs(x) + 1e-3F),
                      arcLength(x, Real(0.1F)),      logarithm<Real>(abs(x) + 1e-3F), exponential(x)};
  };
  const auto differences = [&](float x) {
    return std::ranges::equal(all(x), all(Pack(x)), {}, {}, [](const Pack& pack) { return laneOf(pack, 5); }) ? 0 : 1;
  };
  EXPECT_EQ(worst(-9, 9, differences), 0);
}

}  // namespace
}  // namespace hairtrigger
