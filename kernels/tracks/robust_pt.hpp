// A pT that allows for its error. Pixels measure 1/pT, so a soft track with a large error can read as any stiffness.
#pragma once

#include "kernels/core/math.hpp"

namespace hairtrigger {

/// A track's q/pT and tip, with their errors.
struct Curvature {
  float invPt, varInvPt, tip, varTip, covTipInvPt;
};

/// The beam serves as one more point, unless the track clearly misses it. The result is never above 1/(margin error),
/// and with no margin it is the plain pT.
template <class Track>
HOST_DEVICE float robustPt(const Track& track, float margin) {
  constexpr float kBeamWidth = 0.0015F;  // cm
  constexpr float kMostChi2 = 9;
  constexpr float kLeastInvPt2 = 1e-10F;
  const float varTip = track.varTip + square(kBeamWidth);
  const float doubt = greater(square(track.tip) / (kMostChi2 * varTip), 1.F);
  const float gain = margin > 0 ? track.covTipInvPt / (varTip * square(doubt)) : 0;
  const float variance = fma(-gain, track.covTipInvPt, track.varInvPt);
  return 1 / sqrt(greater(fma(square(margin), variance, square(fma(-gain, track.tip, track.invPt))), kLeastInvPt2));
}

}  // namespace hairtrigger
