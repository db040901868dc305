#pragma once

#include <numbers>
#include <random>

#include "simulation/geometry.hpp"

namespace hairtrigger::simulation {

/// Pseudo-random numbers. The streams of one seed are independent. Draw once in an expression, or in braces: compilers
/// differ in the order of arguments and operands.
class Random {
 public:
  Random(uint64_t seed, uint64_t stream) {
    std::seed_seq words{seed, seed >> 32, stream, stream >> 32};
    engine_.seed(words);
  }

  /// Above 0, and at most 1.
  float uniform() { return static_cast<float>(static_cast<int32_t>(engine_() >> 40) + 1) * 0x1p-24F; }
  float uniform(float low, float high) { return low + (high - low) * uniform(); }
  bool chance(float probability) { return uniform() <= probability; }
  uint32_t below(uint32_t count) { return static_cast<uint32_t>(engine_() % count); }
  int32_t sign() { return chance(0.5F) ? 1 : -1; }
  float azimuth() { return uniform(-std::numbers::pi_v<float>, std::numbers::pi_v<float>); }
  float normal(float sigma) { return sigma * normal_(engine_); }
  Point normalVector(float sigma) { return {normal(sigma), normal(sigma), normal(sigma)}; }
  float exponential(float mean) { return -mean * std::log(uniform()); }
  float gamma(float shape) { return std::gamma_distribution<float>(shape)(engine_); }
  uint32_t poisson(float mean) { return mean > 0 ? std::poisson_distribution<uint32_t>(mean)(engine_) : 0; }

  /// A vector across a unit vector, normal in both of its components.
  Point across(Point direction, float sigma) {
    const Point kick = normalVector(sigma);
    return kick - dot(kick, direction) * direction;
  }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<float> normal_;
};

}  // namespace hairtrigger::simulation
