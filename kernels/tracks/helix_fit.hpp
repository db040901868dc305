// The broken-line and Riemann fits, in single precision and for any number of hits.
//
// Both work in the frame of a pre-fit: from the first hit, u runs along the track and v to its left. With
// w = (u^2 + v^2)/2, every circle is the plane v = a + b u + (curvature + c) w, and a, b and c are small.
#pragma once

#include "kernels/tracks/cuts.hpp"
#include "kernels/tracks/scattered_fit.hpp"

namespace hairtrigger {

/// A hit on a sensor that spans ex and ey.
template <class Real>
struct Measurement {
  Vector3<Real> position, ex, ey;
  Real varX, varY;
  Real material;  ///< radiation lengths, straight through the layer

  [[nodiscard]] HOST_DEVICE Real varianceAlong(const Vector3<Real>& direction) const {
    constexpr float kLeast = 1e-10F;  // a hit may claim no error
    return fma(varX, square(dot(direction, ex)), fma(varY, square(dot(direction, ey)), Real(kLeast)));
  }

  [[nodiscard]] HOST_DEVICE Real materialAlong(const Vector3<Real>& direction) const {
    const Real cos2 = 1.F - square(dot(direction, ex)) - square(dot(direction, ey));
    return material / sqrt(greater(cos2, Real(1e-3F)));
  }
};

struct FitModel {
  float gevPerCm, materialPerCm, beamPipe, beamPipeRadius;
  Point beam{};
};

/// The helix through three of the hits.
template <class Real>
class Prefit {
 public:
  Vector3<Real> origin;
  Circle<Real> circle;
  Real slope, secant, cosine;  ///< dz/ds, and the secant and cosine of that dip angle

  HOST_DEVICE Prefit(const Vector3<Real>& first, const Vector3<Real>& middle, const Vector3<Real>& last, float gevPerCm)
      : origin(first), circle(first, middle, last) {
    constexpr float kMaxPt = 20;  // GeV; stiffer tracks are taken to scatter as much as this one
    const Vector3<Real> span = last - first;
    slope = span.z / arcLength(radiusOf(span), circle.curvature);
    secant = sqrt(fma(slope, slope, Real(1.F)));
    cosine = 1.F / secant;
    const Real invPt = greater(abs(circle.curvature) * (1 / gevPerCm), Real(1 / kMaxPt));
    highland_ = square(kHighland * invPt * cosine);
  }

  /// u, v and z from the first hit.
  [[nodiscard]] HOST_DEVICE Vector3<Real> local(const Vector3<Real>& point) const {
    const Vector3<Real> d = point - origin;
    return {fma(d.x, circle.tangentX, d.y * circle.tangentY), fma(d.y, circle.tangentX, -d.x * circle.tangentY), d.z};
  }

  [[nodiscard]] HOST_DEVICE Vector3<Real> globalDirection(const Real& u, const Real& v) const {
    return {fma(u, circle.tangentX, -v * circle.tangentY), fma(u, circle.tangentY, v * circle.tangentX), Real(0.F)};
  }

  /// The variance of the scattering angle after x radiation lengths: Highland's formula.
  [[nodiscard]] HOST_DEVICE Real scattering(const Real& x) const {
    return highland_ * x * square(fma(Real(0.038F), roughLog(greater(x, Real(1e-6F))), Real(1.F)));
  }

 private:
  Real highland_;
};

/// A hit as both projections see it.
template <class Real>
struct Station {
  Real u, v, w, arc;
  Real varAcross;           ///< of its distance from the circle
  Real along, off, varOff;  ///< along and across the pre-fit's line in s-z
  Real kinkBefore;          ///< variance of the scattering angle at the hit before; 0 at the first two hits
};

/// Calls visit(station, the one before) for each hit, with arcs measured on a circle of the given curvature.
/// Returns the variance of the scattering angle at the first hit.
template <class Real, class HitAt, class Visit>
HOST_DEVICE Real walk(const Prefit<Real>& prefit, const Real& curvature, uint32_t count, HitAt hitAt,
                      const FitModel& model, Visit visit) {
  const Real zero(0.F);
  const Real sine = prefit.slope * prefit.cosine;
  Station<Real> before{zero, zero, zero, zero, zero, zero, zero, zero, zero};
  Real crossed = zero;  // at the hit before, with the path that led to it
  Real firstKink = zero;
  for (uint32_t i = 0; i < count; ++i) {
    const Measurement<Real> hit = hitAt(i);
    const Vector3<Real> p = prefit.local(hit.position);
    const Real chord2 = fma(p.x, p.x, p.y * p.y);
    const Real arc = arcLength(sqrt(chord2), curvature);
    const Vector3<Real> tangent = prefit.globalDirection(fma(-curvature, p.y, Real(1.F)), curvature * p.x);
    const Real along = fma(arc, prefit.cosine, p.z * sine);
    const Real path = model.materialPerCm * abs(along - before.along);
    const Real kink = prefit.scattering(crossed + path);
    if (i == 1) firstKink = kink;
    const Station<Real> station{p.x,
                                p.y,
                                0.5F * chord2,
                                arc,
                                hit.varianceAlong({-tangent.y, tangent.x, zero}),
                                along,
                                fma(p.z, prefit.cosine, -arc * sine),
                                hit.varianceAlong({-sine * tangent.x, -sine * tangent.y, prefit.cosine}),
                                i < 2 ? zero : kink};
    visit(station, before);
    crossed = path + hit.materialAlong({prefit.cosine * tangent.x, prefit.cosine * tangent.y, sine});
    before = station;
  }
  return firstKink;
}

template <class Real>
HOST_DEVICE void addToCircle(ScatteredFit<Real, 3>& fit, const Prefit<Real>& prefit, const Station<Real>& hit,
                             const Station<Real>& before) {
  fit.advance(hit.kinkBefore * square(prefit.secant), hit.arc - before.arc);
  fit.measure({Real(1.F), hit.u, hit.w, fma(-prefit.circle.curvature, hit.w, hit.v)}, hit.varAcross);
}

template <class Real>
HOST_DEVICE void addToLine(ScatteredFit<Real, 2>& fit, const Station<Real>& hit, const Station<Real>& before) {
  fit.advance(hit.kinkBefore, hit.along - before.along);
  fit.measure({Real(1.F), hit.along, hit.off}, hit.varOff);
}

/// x' C y.
template <class Real, size_t N>
HOST_DEVICE Real sandwich(const std::array<Real, N>& x, const std::array<std::array<Real, N>, N>& covariance,
                          const std::array<Real, N>& y) {
  Real sum(0.F);
  UNROLLED for (size_t i = 0; i < N; ++i) {
    Real row(0.F);
    UNROLLED for (size_t j = 0; j < N; ++j) row = fma(covariance[i][j], y[j], row);
    sum = fma(x[i], row, sum);
  }
  return sum;
}

/// Carries both fits from the first hit to the beam line, adding the scattering there and in the beam pipe.
template <class Real>
HOST_DEVICE Helix<Real> atBeamLine(const Prefit<Real>& prefit, const LinearFit<Real, 3>& circle,
                                   const LinearFit<Real, 2>& line, const Real& firstKink, uint32_t count,
                                   const FitModel& model) {
  const Real zero(0.F);
  const Real one(1.F);
  const auto [a, b, c] = circle.parameters;
  const Real bend = prefit.circle.curvature + c;
  // v - a - b u - bend w, scaled to be the distance to the left of the circle when near it, and its gradient.
  const Real scale = 1.F / sqrt(fma(b, b, one) - 2.F * bend * a);
  const Vector3<Real> beam = prefit.local({Real(model.beam.x), Real(model.beam.y), zero});
  const Real level = scale * (beam.y - a - b * beam.x - 0.5F * bend * fma(beam.x, beam.x, beam.y * beam.y));
  const Real gradientU = -scale * fma(bend, beam.x, b);
  const Real gradientV = scale * fma(-bend, beam.y, one);
  const Real gradient = sqrt(fma(gradientU, gradientU, gradientV * gradientV));
  const Real tangentU = gradientV / gradient;
  const Real tangentV = -gradientU / gradient;
  const Real curvature = scale * bend;

  Helix<Real> helix;
  const Vector3<Real> direction = prefit.globalDirection(tangentU, tangentV);
  helix.cosPhi = direction.x;
  helix.sinPhi = direction.y;
  helix.tip = 2.F * level / (1.F + gradient);
  helix.invPt = curvature * (-1 / model.gevPerCm);
  const Real u = fma(helix.tip, tangentV, beam.x);
  const Real v = fma(-helix.tip, tangentU, beam.y);
  const Real chord2 = fma(u, u, v * v);
  const Real arc = arcLength(sqrt(chord2), curvature);  // from there to the first hit

  // A kink by an angle turns phi by that angle and moves tip by angle * lever.
  const Real pipeLever = lesser(arc, Real(model.beamPipeRadius));
  const Real pipeKink = prefit.scattering(model.beamPipe * prefit.secant);
  const Real kinks = firstKink + pipeKink;
  const Real moment = fma(firstKink, arc, pipeKink * pipeLever);
  const Real inertia = fma(firstKink, square(arc), pipeKink * square(pipeLever));
  const Real secant2 = square(prefit.secant);
  const std::array<Real, 3> dPhi{zero, tangentU, fma(u, tangentU, v * tangentV)};
  const std::array<Real, 3> dTip{-one, -u, -0.5F * chord2};
  const std::array<Real, 3> dInvPt{zero, zero, Real(-1 / model.gevPerCm)};
  helix.varPhi = fma(secant2, kinks, sandwich(dPhi, circle.covariance, dPhi));
  helix.covPhiTip = fma(secant2, moment, sandwich(dPhi, circle.covariance, dTip));
  helix.varTip = fma(secant2, inertia, sandwich(dTip, circle.covariance, dTip));
  helix.covPhiInvPt = sandwich(dPhi, circle.covariance, dInvPt);
  helix.covTipInvPt = sandwich(dTip, circle.covariance, dInvPt);
  helix.varInvPt = sandwich(dInvPt, circle.covariance, dInvPt);

  const auto [offset, tilt] = line.parameters;
  const Real turn = 1.F / fma(-tilt, prefit.slope, one);
  helix.cotTheta = (prefit.slope + tilt) * turn;
  helix.zip = prefit.origin.z + fma(offset * prefit.secant, turn, -helix.cotTheta * arc);
  const std::array<Real, 2> dCot{zero, secant2};
  const std::array<Real, 2> dZip{prefit.secant, -secant2 * arc};
  helix.varCotTheta = fma(square(secant2), kinks, sandwich(dCot, line.covariance, dCot));
  helix.covCotThetaZip = fma(-square(secant2), moment, sandwich(dCot, line.covariance, dZip));
  helix.varZip = fma(square(secant2), inertia, sandwich(dZip, line.covariance, dZip));

  helix.chi2Ndof = (circle.chi2 + line.chi2) / static_cast<float>(2 * count - 5);
  return helix;
}

/// Blobel's broken line: the offsets and kinks at the hits that give the least chi2, in one pass.
template <class Real, class HitAt>
HOST_DEVICE Helix<Real> fitBrokenLine(const Prefit<Real>& prefit, uint32_t count, HitAt hitAt, const FitModel& model) {
  ScatteredFit<Real, 3> circle;
  ScatteredFit<Real, 2> line;
  const Real firstKink = walk(prefit, prefit.circle.curvature, count, hitAt, model,
                              [&](const Station<Real>& hit, const Station<Real>& before) {
                                addToCircle(circle, prefit, hit, before);
                                addToLine(line, hit, before);
                              });
  return atBeamLine(prefit, circle.solve(), line.solve(), firstKink, count, model);
}

/// The Riemann fit: the plane nearest to the hits once they are centred, scaled and lifted onto a paraboloid, with
/// weights that hold the scattering; then the line, along the fitted circle.
template <class Real, class HitAt>
HOST_DEVICE Helix<Real> fitRiemann(const Prefit<Real>& prefit, uint32_t count, HitAt hitAt, const FitModel& model) {
  ScatteredFit<Real, 3> plane;
  Vector3<Real> sum{Real(0.F), Real(0.F), Real(0.F)};
  walk(prefit, prefit.circle.curvature, count, hitAt, model,
       [&](const Station<Real>& hit, const Station<Real>& before) {
         addToCircle(plane, prefit, hit, before);
         sum = sum + Vector3<Real>{hit.u, hit.v, hit.w};
       });
  LinearFit<Real, 3> circle = plane.solve();

  // The plane's normal is the scatter matrix's least eigenvector. The least-squares plane is within chi2 * variance
  // of it, so one step of inverse iteration from there gives it to full precision.
  const Vector3<Real> mean = Real(1.F / static_cast<float>(count)) * sum;
  const Real spread = 2.F * mean.z - square(mean.x) - square(mean.y);
  const Real bend = prefit.circle.curvature + circle.parameters[2];
  const Real normalU = fma(bend, mean.x, circle.parameters[1]);
  const Real normalV = fma(-bend, mean.y, Real(1.F));
  const Real step = circle.chi2 / (square(normalU) + square(normalV) + 0.25F * spread * square(bend));
  const Real pullBend = normalU * mean.x - normalV * mean.y + 0.25F * spread * bend;
  UNROLLED for (uint32_t i = 0; i < 3; ++i) {
    circle.parameters[i] += step * fma(circle.covariance[i][1], normalU, circle.covariance[i][2] * pullBend);
  }

  ScatteredFit<Real, 2> line;
  const Real firstKink =
      walk(prefit, prefit.circle.curvature + circle.parameters[2], count, hitAt, model,
           [&](const Station<Real>& hit, const Station<Real>& before) { addToLine(line, hit, before); });
  return atBeamLine(prefit, circle, line.solve(), firstKink, count, model);
}

}  // namespace hairtrigger
