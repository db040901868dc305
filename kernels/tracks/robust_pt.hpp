#pragma once

#include "kernels/core/math.hpp"

namespace hairtrigger {

/// A pT that allows for its error. Pixels measure 1/pT, so a soft track with a large error can read as any stiffness;
/// this is never above 1/(margin error), and nearly the plain pT where that is well measured.
template <class Real>
HOST_DEVICE Real robustPt(const Real& pt, const Real& sigmaInvPt, float margin) {
  return pt / sqrt(1.F + square(margin * sigmaInvPt * pt));
}

}  // namespace hairtrigger
