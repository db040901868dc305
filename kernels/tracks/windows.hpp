// Where in a layer the next hit can lie. Every hit that can pass the cuts of cuts.hpp is in the window and passes its
// quick test.
#pragma once

#include "kernels/tracks/cuts.hpp"

namespace hairtrigger {

inline constexpr float kRoundingCm = 1e-3F;
inline constexpr float kRoundingRad = 1e-4F;

/// A layer as a second search sees it, from off its axis.
HOST_DEVICE LayerShape searchedLayer(const Context& context, const Work& work, uint32_t index) {
  constexpr float kLeastRadius = 0.1F;  // cm
  LayerShape layer = context.layers[index];
  layer.r = {greater(layer.r.low - work.input.distance, lesser(layer.r.low, kLeastRadius)),
             layer.r.high + work.input.distance};
  return layer;
}

/// Along the layer in bins, still to be rounded down.
template <class Real>
struct Cells {
  Mask<Real> reached;
  Real phi, halfWidth;  ///< phi is within pi of 0
  Interval<Real> along;
};

/// The same cells as runs, one in each row. A row holds two bins of azimuth.
template <class Real>
struct Runs {
  Mask<Real> reached;
  std::array<uint32_t, kLanes<Real>> firstCell, cells, moreRows;

  HOST_DEVICE Runs(const Cells<Real>& window, const PhiBins& bins) : reached(window.reached) {
    // Short of the full circle by a bin of the coarsest grid, so that no bin is visited twice.
    const Real widest(kPi * (1 - 1.01F / static_cast<float>(PhiBins().count)));
    const Real half = select(reached, lesser(window.halfWidth, widest), Real(0.F));
    const Real phi = select(reached, window.phi, Real(0.F));
    const auto bin = to_int(bins.unwrapped(phi - half));
    const auto along = to_int(window.along.low);
    using Lanes = decltype(firstCell);
    firstCell = std::bit_cast<Lanes>(bins.rowStart(bin) + along);
    cells = std::bit_cast<Lanes>(to_int(window.along.high) + 1 - along);
    moreRows = std::bit_cast<Lanes>((to_int(bins.unwrapped(phi + half)) - bin) >> 1);
  }

  /// Calls visit(first cell, end cell).
  template <class Visit>
  HOST_DEVICE void forEach(uint32_t lane, const PhiBins& bins, Visit visit) const {
    const uint32_t wrap = bins.layerCells() / 2 - 1;  // the rows of one parity, which wrap around
    uint32_t first = firstCell[lane];
    for (uint32_t left = moreRows[lane];; --left) {
      visit(first, first + cells[lane]);
      if (left == 0) return;
      first = (first & ~wrap) + ((first + kAlongBins) & wrap);
    }
  }
};

/// The part of a layer that lines from a hit can reach, where z changes by `slope` for each cm that r moves away.
template <class Real>
struct Reach {
  Interval<Real> distance;  ///< in r
  Interval<Real> z;

  HOST_DEVICE Reach(const Real& fromZ, const Interval<Real>& slope, const Real& slack,
                    const Interval<Real>& allowedDistance, const Interval<float>& allowedZ)
      : distance(allowedDistance) {
    require(slope.high, (allowedZ.low - slack - fromZ) * (1.F / slope.high));
    require(-slope.low, (allowedZ.high + slack - fromZ) * (1.F / slope.low));
    z = {fromZ - slack + lesser(slope.low * distance.low, slope.low * distance.high),
         fromZ + slack + greater(slope.high * distance.low, slope.high * distance.high)};
    z = z.within({Real(allowedZ.low), Real(allowedZ.high)});
  }

  [[nodiscard]] HOST_DEVICE Cells<Real> cells(const LayerShape& layer, const Interval<Real>& r, const Real& phi,
                                              const Real& halfWidth) const {
    const Mask<Real> reached =
        (distance.low <= distance.high) & (z.low <= z.high) & (abs(phi) < 4.F) & !(halfWidth < 0.F);
    return {reached, phi, halfWidth, {layer.alongBin(r.low, z.low), layer.alongBin(r.high, z.high)}};
  }

 private:
  /// The bound is a lower one if `sign` is positive, and an upper one if negative.
  HOST_DEVICE void require(const Real& sign, const Real& bound) {
    distance = {select(sign > 0.F, greater(bound, distance.low), distance.low),
                select(sign < 0.F, lesser(bound, distance.high), distance.high)};
  }
};

/// For the outer hit of a doublet.
template <class Real>
struct OuterWindow {
  GridHit<Real> from;
  Interval<Real> slope;
  Real turnPerCm, maxTurn;

  HOST_DEVICE static OuterWindow of(const GridHit<Real>& hit, const PairCuts& cuts, float originZ,
                                    const LayerShape& layer, Cells<Real>& cells) {
    constexpr float kRoundingSlope = 1e-3F;
    const Real perR = 1.F / hit.r;
    Interval<Real> slope{(hit.z - (originZ + cuts.maxZ0)) * perR, (hit.z - (originZ - cuts.maxZ0)) * perR};
    // The cluster's length bounds |slope| from both sides; the lower bound helps where only one sign is left.
    const float perSize = 1 / cuts.innerSize.perSlope;
    const Real steepest = select(hit.size > 0.F, (hit.size - cuts.innerSize.mismatch.low) * perSize, Real(1e9F));
    const Real flattest = greater((hit.size - cuts.innerSize.mismatch.high) * perSize, Real(0.F));
    slope = slope.within({select(slope.low > -flattest, flattest, -steepest) - kRoundingSlope,
                          select(slope.high < flattest, -flattest, steepest) + kRoundingSlope});
    const auto possible =
        cuts.innerZ.contains(hit.z) & (slope.low <= slope.high) & ((hit.size >= cuts.minInnerSize) | (hit.size == 0.F));
    const Interval<Real> allowed = Interval<Real>{layer.r.low - hit.r, layer.r.high - hit.r}.within(
        {Real(0.F), select(possible, Real(cuts.maxDeltaR + kRoundingCm), Real(-1.F))});
    const Reach<Real> reach(hit.z, slope, Real(kRoundingCm), allowed, layer.z);
    const Interval<Real> r{hit.r + reach.distance.low, hit.r + reach.distance.high};
    const Real turnPerCm = 1.001F / sqrt(greater(cuts.minDiameter2 - hit.r * r.high, Real(1e-6F)));
    const Real maxTurn = lesser(turnPerCm * reach.distance.high, Real(cuts.maxDeltaPhi)) + kRoundingRad;
    cells = reach.cells(layer, r, hit.phi, maxTurn);
    return {hit, slope, turnPerCm, maxTurn};
  }

  [[nodiscard]] HOST_DEVICE auto mayHold(const GridHit<Real>& hit, const SizeCut& sizeCut) const {
    const Real dr = hit.r - from.r;
    const Real dz = hit.z - from.z;
    return (abs(angleBetween(hit.phi, from.phi)) <= lesser(fma(turnPerCm, dr, Real(kRoundingRad)), maxTurn)) &
           (dz >= fma(slope.low, dr, Real(-kRoundingCm))) & (dz <= fma(slope.high, dr, Real(kRoundingCm))) &
           (dr > 0.F) & fitsSlope(hit.size, dr, dz, sizeCut);
  }
};

/// For the inner hit of a triplet: bands around the outer doublet's lines in r-z and r-phi.
template <class Real>
struct InnerWindow {
  Real z0, zSlope, zSlack;
  Real phi0, phiSlope, phiSlack;

  HOST_DEVICE static InnerWindow of(const GridHit<Real>& middle, const GridHit<Real>& outer, const PairCuts& cuts,
                                    const LayerShape& layer, float maxBend, float maxTip, float maxCurvature,
                                    Cells<Real>& cells) {
    const Interval<Real> allowed = Interval<Real>{middle.r - layer.r.high, middle.r - layer.r.low}.within(
        {Real(0.F), Real(cuts.maxDeltaR + kRoundingCm)});
    const Real dr = outer.r - middle.r;
    const Real perR = 1.F / dr;
    const Real zSlope = (outer.z - middle.z) * perR;
    const Real phiSlope = angleBetween(outer.phi, middle.phi) * perR;

    // isAligned, solved for the miss in z: lever secant bend/(1 - bend), with bend = maxBend lever/dr.
    const Real secant = sqrt(fma(zSlope, zSlope, Real(1.F)));
    const auto zSlackAt = [&](const Real& distance) {
      const Real bend = maxBend * (dr + distance) * perR;
      return select(bend < 0.5F, (dr + distance) * secant * bend * fma(Real(2.F), bend, Real(1.F)), Real(1e3F)) +
             kRoundingCm;
    };
    const Reach<Real> reach(middle.z, {-zSlope, -zSlope}, zSlackAt(allowed.high), allowed, layer.z.within(cuts.innerZ));
    const Interval<Real>& distance = reach.distance;
    const Interval<Real> r{middle.r - distance.high, middle.r - distance.low};

    // On a circle near the beam line, sin(phi - phi0) = r curvature/2 + tip/r. The line through two of its points
    // misses a third by the second divided difference of that, times both distances. Powers of the cosine cover asin.
    const Real cos2 = greater(1.F - square(0.5F * maxCurvature * outer.r), Real(1e-3F));
    const float cubic = square(maxCurvature) * maxCurvature / 48;
    const Real radii = r.low * middle.r * outer.r;
    const Real bending =
        1.04F * fma(cubic * (r.high + middle.r + outer.r), radii, Real(maxTip)) / (radii * square(cos2));
    const Real phiSlack = fma(bending, distance.high * (dr + distance.high), Real(kRoundingRad));
    cells = reach.cells(layer, r, angleBetween(middle.phi, phiSlope * distance.middle()),
                        fma(0.5F * abs(phiSlope), distance.high - distance.low, phiSlack));
    return {fma(-zSlope, middle.r, middle.z),     zSlope,   zSlackAt(distance.high),
            fma(-phiSlope, middle.r, middle.phi), phiSlope, phiSlack};
  }

  [[nodiscard]] HOST_DEVICE auto mayHold(const GridHit<Real>& hit, const SizeCut& /*left for later*/) const {
    return (abs(hit.z - fma(zSlope, hit.r, z0)) <= zSlack) &
           (abs(angleBetween(hit.phi, fma(phiSlope, hit.r, phi0))) <= phiSlack);
  }
};

}  // namespace hairtrigger
