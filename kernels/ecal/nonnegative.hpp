// Non-negative least squares, by Lawson and Hanson's method on the normal equations.
//
// Every round does the same operations, whichever unknowns are free, and changes nothing in a lane that has finished.
// So lanes and GPU threads keep in step, and none depends on its neighbours.
#pragma once

#include "kernels/ecal/factors.hpp"

namespace hairtrigger::ecal {

/// Minimises x^T G x - 2 h^T x over x >= 0.
template <class Real>
class NonNegativeSolver {
 public:
  HOST_DEVICE NonNegativeSolver(const Symmetric<Real>& g, const Vector<Real>& h, const Vector<Real>& start)
      : g_(g), h_(h), x_(start) {}

  /// Minimises along each unknown in turn. A sweep costs a fifth of a round, and a few find most of the free unknowns.
  HOST_DEVICE void approach(uint32_t sweeps) {
    Vector<Real> scale;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) scale[i] = -1.F / g_[triangle(i, i)];
    for (uint32_t sweep = 0; sweep < sweeps; ++sweep) {
      UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) x_[i] = greater(slopeAtZero(i) * scale[i], Real(0.F));
    }
  }

  /// Returns whether it reached the minimum.
  HOST_DEVICE Mask<Real> run() {
    constexpr uint32_t kMaxRounds = 60;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) free_[i] = x_[i] > 0.F;
    Mask<Real> done(false);
    for (uint32_t round = 0; round < kMaxRounds && laneBits(!done) != 0; ++round) {
      const Mask<Real> arrived = moveTowards(Factors<Real>(g_, [&](uint32_t i) { return free_[i]; }).solve(h_));
      done = !freeSteepest(arrived) && arrived;
    }
    return done;
  }

  [[nodiscard]] HOST_DEVICE const Vector<Real>& solution() const { return x_; }

 private:
  /// Half the derivative along an unknown, were that one 0. The one before it comes last, since a sweep waits for it.
  [[nodiscard]] HOST_DEVICE Real slopeAtZero(uint32_t i) const {
    Real slope = -h_[i];
    UNROLL_ALL for (uint32_t k = 1; k < kSamples; ++k) {
      const uint32_t j = (i + k) % kSamples;
      slope = fma(g_[j < i ? triangle(i, j) : triangle(j, i)], x_[j], slope);
    }
    return slope;
  }

  /// Stops where the first unknown reaches 0, and binds that one. Returns whether none did.
  HOST_DEVICE Mask<Real> moveTowards(const Vector<Real>& target) {
    Real room(1.F), way(1.F), blocker(-1.F);  // the share of the move that is possible is room/way
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      const Real ownWay = x_[i] - target[i] + 1e-15F;
      const auto sooner = free_[i] && target[i] <= 0.F && x_[i] * way <= room * ownWay;
      room = select(sooner, x_[i], room);
      way = select(sooner, ownWay, way);
      blocker = select(sooner, Real(static_cast<float>(i)), blocker);
    }
    const Real shareLeft = (way - room) / way;
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      free_[i] = free_[i] && blocker != static_cast<float>(i);
      x_[i] = select(free_[i], greater(fma(shareLeft, x_[i] - target[i], target[i]), Real(0.F)), Real(0.F));
    }
    return blocker < 0.F;
  }

  /// Where `wanted`, frees the bound unknown along which the sum falls fastest. Returns whether there is one.
  HOST_DEVICE Mask<Real> freeSteepest(const Mask<Real>& wanted) {
    Real steepest(0.F), chosen(-1.F);
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) {
      const Real slope = slopeAtZero(i);
      const auto steeper = !free_[i] && slope < steepest;
      steepest = select(steeper, slope, steepest);
      chosen = select(steeper, Real(static_cast<float>(i)), chosen);
    }
    // A slope that comes again is rounding: its unknown was freed and bound at once.
    const auto found = wanted && steepest < 0.F && steepest != lastSlope_;
    lastSlope_ = select(found, steepest, lastSlope_);
    chosen = select(found, chosen, Real(-1.F));
    UNROLL_ALL for (uint32_t i = 0; i < kSamples; ++i) free_[i] = free_[i] || chosen == static_cast<float>(i);
    return found;
  }

  const Symmetric<Real>& g_;
  const Vector<Real>& h_;
  Vector<Real> x_;
  Vector<Mask<Real>> free_;
  Real lastSlope_ = Real(0.F);
};

}  // namespace hairtrigger::ecal
