// Where in a layer's grid the next hit can lie. A window holds every hit that can pass the cuts of cuts.hpp.
#pragma once

#include "kernels/tracks/cuts.hpp"

namespace hairtrigger {

/// In bins, still to be rounded down. Empty if phi.high < phi.low.
template <class Real>
struct Window {
  Interval<Real> phi, along;
};

/// The part of a layer that lines from a hit can reach, where z changes by `slope` for each cm that r moves away.
template <class Real>
struct Reach {
  Interval<Real> distance;  ///< in r
  Interval<Real> z;

  HOST_DEVICE Reach(const Real& fromZ, const Interval<Real>& slope, const Real& slack,
                    const Interval<Real>& allowedDistance, const Interval<float>& allowedZ)
      : distance(allowedDistance) {
    require(slope.high, allowedZ.low - slack - fromZ);
    require(-slope.low, fromZ - slack - allowedZ.high);
    z = {fromZ - slack + lesser(slope.low * distance.low, slope.low * distance.high),
         fromZ + slack + greater(slope.high * distance.low, slope.high * distance.high)};
    z = z.within({Real(allowedZ.low), Real(allowedZ.high)});
  }

  [[nodiscard]] HOST_DEVICE Window<Real> window(const LayerShape& layer, const Interval<Real>& r, const Real& phi,
                                                const Real& halfWidth) const {
    const Real centre = angleBetween(phi, Real(0.F));
    // Short of the full circle by a bin, so that no bin is visited twice.
    const Real half = lesser(halfWidth, Real(kPi * (kPhiBins - 1.01F) / kPhiBins));
    const auto reached = (distance.low <= distance.high) & (z.low <= z.high) & (abs(centre) < 4.F);
    return {{select(reached, unwrappedPhiBin(centre - half), Real(1.F)),
             select(reached, unwrappedPhiBin(centre + half), Real(0.F))},
            {layer.alongBin(r.low, z.low), layer.alongBin(r.high, z.high)}};
  }

 private:
  /// Narrows the distances to those with factor * distance >= least.
  HOST_DEVICE void require(const Real& factor, const Real& least) {
    const Real bound = least / factor;
    distance = {select(factor > 0.F, greater(bound, distance.low), distance.low),
                select(factor < 0.F, lesser(bound, distance.high), distance.high)};
  }
};

inline constexpr float kRoundingCm = 1e-3F;
inline constexpr float kRoundingRad = 1e-4F;

/// For the outer hit of a doublet.
template <class Real>
HOST_DEVICE Window<Real> outerWindow(const GridHit<Real>& hit, const PairCuts& cuts, const LayerShape& layer) {
  const Real perR = 1.F / hit.r;
  const auto inRange = (hit.z >= cuts.innerZ.low) & (hit.z <= cuts.innerZ.high);
  const Interval<Real> allowed = Interval<Real>{layer.r.low - hit.r, layer.r.high - hit.r}.within(
      {Real(0.F), select(inRange, Real(cuts.maxDeltaR + kRoundingCm), Real(-1.F))});
  const Reach<Real> reach(hit.z, {(hit.z - cuts.maxZ0) * perR, (hit.z + cuts.maxZ0) * perR}, Real(kRoundingCm), allowed,
                          layer.z);
  const Interval<Real> r{hit.r + reach.distance.low, hit.r + reach.distance.high};
  const Real turn = reach.distance.high / sqrt(greater(cuts.minDiameter2 - hit.r * r.high, Real(1e-6F)));
  return reach.window(layer, r, hit.phi, lesser(turn, Real(cuts.maxDeltaPhi)) + kRoundingRad);
}

/// A doublet, extended inwards. On a circle near the beam line, sin(phi - phi0) = r curvature/2 + tip/r, so the
/// inner hit leaves the straight line in r-phi by at most (rm - r)(ro - r) allowance/r.
template <class Real>
struct Extension {
  GridHit<Real> middle, outer;
  Real phiSlope, allowance;

  HOST_DEVICE static Extension of(const GridHit<Real>& middle, const GridHit<Real>& outer, float maxTip,
                                  float maxCurvature) {
    constexpr float kHigherOrders = 1.15F;
    const float cubic = square(maxCurvature) * maxCurvature / 48;  // of asin(r curvature/2)
    return {middle, outer, angleBetween(outer.phi, middle.phi) / (outer.r - middle.r),
            kHigherOrders * (maxTip / (middle.r * outer.r) + cubic * fma(Real(2.F), middle.r, outer.r) * middle.r)};
  }

  /// A quick test in azimuth that every triplet within maxTip and maxCurvature passes.
  [[nodiscard]] HOST_DEVICE auto mayHold(const GridHit<Real>& inner) const {
    const Real dr = middle.r - inner.r;
    const Real miss = abs(angleBetween(inner.phi, fma(-phiSlope, dr, middle.phi)));
    return (miss - kRoundingRad) * inner.r <= allowance * dr * (outer.r - inner.r);
  }

  [[nodiscard]] HOST_DEVICE Window<Real> window(const PairCuts& cuts, const LayerShape& layer, float maxBend) const {
    const Interval<Real> allowed = Interval<Real>{middle.r - layer.r.high, middle.r - layer.r.low}.within(
        {Real(0.F), Real(cuts.maxDeltaR + kRoundingCm)});
    const Real dr = outer.r - middle.r;
    const Real slope = (middle.z - outer.z) / dr;
    // isAligned, solved for the miss in z at the longest lever.
    const Real bend = maxBend * (dr + allowed.high);
    const Real slack =
        bend * (dr + allowed.high) * sqrt(fma(slope, slope, Real(1.F))) / greater(dr - bend, Real(1e-6F));
    const Reach<Real> reach(middle.z, {slope, slope}, slack + kRoundingCm, allowed, layer.z.within(cuts.innerZ));
    const Interval<Real>& distance = reach.distance;
    const Interval<Real> r{middle.r - distance.high, middle.r - distance.low};
    const Real halfWidth = fma(0.5F * abs(phiSlope), distance.high - distance.low,
                               allowance * distance.high * (dr + distance.high) / r.low);
    return reach.window(layer, r, fma(-0.5F * phiSlope, distance.low + distance.high, middle.phi),
                        halfWidth + 2 * kRoundingRad);
  }
};

}  // namespace hairtrigger
