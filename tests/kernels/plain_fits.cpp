#include "tests/kernels/plain_fits.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/Geometry>
#include <complex>
#include <functional>

#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::Vector3d;
using Eigen::VectorXd;
using Plane = std::complex<double>;  ///< x + iy

Plane transverse(const SensorHit& hit) { return {hit.position.x(), hit.position.y()}; }

MatrixXd inverse(const MatrixXd& matrix) {
  return matrix.llt().solve(MatrixXd::Identity(matrix.rows(), matrix.cols()));
}

struct Circle {
  Plane centre;
  double radius = 0;
  double charge = 0;  ///< +1 goes clockwise

  /// From the closest approach to the beam line.
  [[nodiscard]] double arcTo(Plane point) const { return charge * radius * std::arg(-centre / (point - centre)); }
  [[nodiscard]] Plane at(double arc) const {
    return centre - std::polar(radius, std::arg(centre) - charge * arc / radius);
  }
  [[nodiscard]] Plane normalAt(Plane point) const { return (point - centre) / std::abs(point - centre); }
  [[nodiscard]] Circle turnedAbout(Plane point, double angle) const {
    return {point + (centre - point) * std::polar(1., angle), radius, charge};
  }
};

Circle circleThrough(Plane a, Plane b, Plane c) {
  const Plane ratio = (c - a) / (b - a);
  const Plane centre = a + (b - a) * (ratio - std::norm(ratio)) / (ratio - std::conj(ratio));
  return {centre, std::abs(a - centre), ratio.imag() > 0 ? -1. : 1.};
}

/// One projection: points at `along` that lie `off` a reference path, which kinks at each of them.
struct Projection {
  VectorXd along, off, variance, kink;

  explicit Projection(Index n) : along(n), off(n), variance(n), kink(n) {}

  /// The inverse covariance of `off`, from the hits' errors and the kinks between the first and last.
  [[nodiscard]] MatrixXd weights() const {
    MatrixXd covariance = variance.asDiagonal();
    for (Index i = 1; i < along.size(); ++i) {
      const VectorXd lever = (along.array() - along[i]).max(0);
      covariance += kink[i] * lever * lever.transpose();
    }
    return inverse(covariance);
  }
};

/// The hits along a circle, with the slope and momentum of the pre-fit.
struct Frame {
  Projection across, line;
  double dip, pipeKink;

  Frame(const std::vector<SensorHit>& hits, const Circle& prefit, const Circle& circle,
        const MaterialSettings& material)
      : across(std::ssize(hits)), line(std::ssize(hits)) {
    const Index n = std::ssize(hits);
    dip = std::atan2(hits.back().position.z() - hits[0].position.z(),
                     prefit.arcTo(transverse(hits.back())) - prefit.arcTo(transverse(hits[0])));
    const double cos = std::cos(dip), sin = std::sin(dip);
    const double momentum = std::min(20., kGevPerCm * prefit.radius) / cos;
    VectorXd crossed(n);
    for (Index i = 0; i < n; ++i) {
      const SensorHit& hit = hits[i];
      const auto varianceAlong = [&](Plane xy, double z) {
        const Vector3d direction(xy.real(), xy.imag(), z);
        return hit.varX * std::pow(direction.dot(hit.ex), 2) + hit.varY * std::pow(direction.dot(hit.ey), 2);
      };
      const Plane normal = circle.normalAt(transverse(hit)), tangent = normal * Plane(0, -circle.charge);
      across.along[i] = circle.arcTo(transverse(hit));
      across.off[i] = std::abs(transverse(hit) - circle.centre) - circle.radius;
      across.variance[i] = varianceAlong(normal, 0);
      line.along[i] = across.along[i] * cos + hit.position.z() * sin;
      line.off[i] = hit.position.z() * cos - across.along[i] * sin;
      line.variance[i] = varianceAlong(-sin * tangent, cos);
      const Vector3d direction(cos * tangent.real(), cos * tangent.imag(), sin);
      crossed[i] = hit.material / std::abs(direction.dot(hit.ex.cross(hit.ey)));
    }
    for (Index i = 0; i < n; ++i) {
      const double path = line.along[std::min(i + 1, n - 1)] - line.along[std::max<Index>(i - 1, 0)];
      line.kink[i] = scatteringVariance(crossed[i] + material.perCm * path, momentum);
    }
    across.kink = line.kink / (cos * cos);
    pipeKink = scatteringVariance(material.beamPipe / cos, momentum);
  }
};

struct Solution {
  VectorXd values;
  MatrixXd covariance;
  double chi2 = 0;
};

Solution leastSquares(const MatrixXd& design, const VectorXd& measured, const MatrixXd& weights) {
  const MatrixXd covariance = inverse(design.transpose() * weights * design);
  const VectorXd values = covariance * design.transpose() * weights * measured;
  const VectorXd residual = measured - design * values;
  return {values, covariance, residual.dot(weights * residual)};
}

/// The unknowns are the offset at each point and, if `bends`, last of all a change of curvature.
Solution brokenLine(const Projection& points, bool bends) {
  const Index n = points.along.size();
  MatrixXd design = MatrixXd::Identity(2 * n - 2, n + bends);
  design.bottomRows(n - 2).setZero();
  VectorXd measured = VectorXd::Zero(2 * n - 2), variance(2 * n - 2);
  measured.head(n) = points.off;
  variance << points.variance, points.kink.segment(1, n - 2);
  for (Index i = 1; i + 1 < n; ++i) {
    const double before = points.along[i] - points.along[i - 1], after = points.along[i + 1] - points.along[i];
    design.block(n + i - 1, i - 1, 1, 3) << 1 / before, -1 / before - 1 / after, 1 / after;
    if (bends) design(n + i - 1, n) = (before + after) / 2;
  }
  return leastSquares(design, measured, variance.cwiseInverse().asDiagonal());
}

/// The unknowns are the offsets at the first two points, which fix the line.
Solution straightLine(const Projection& points) {
  MatrixXd design(points.along.size(), 2);
  design.col(1) = (points.along.array() - points.along[0]) / (points.along[1] - points.along[0]);
  design.col(0) = 1 - design.col(1).array();
  return leastSquares(design, points.off, points.weights());
}

/// The unknowns are the centre and the radius.
Solution riemannCircle(const std::vector<SensorHit>& hits, const MatrixXd& weights) {
  const Index n = std::ssize(hits);
  MatrixXd lifted(n, 3);
  for (Index i = 0; i < n; ++i) lifted.row(i) << hits[i].position.x(), hits[i].position.y(), 0;
  const VectorXd mean = lifted.colwise().mean();
  lifted.rowwise() -= mean.transpose();
  const double scale = std::sqrt(n / lifted.squaredNorm());
  lifted *= scale;
  lifted.col(2) = VectorXd(lifted.rowwise().squaredNorm());
  const VectorXd centroid = (weights * lifted).colwise().sum() / weights.sum();
  lifted.rowwise() -= centroid.transpose();
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(lifted.transpose() * weights * lifted);
  const Vector3d v = solver.eigenvectors().col(0) * std::copysign(1, solver.eigenvectors()(2, 0));
  const double h = std::sqrt(1 - v[2] * v[2] + 4 * v[2] * v.dot(centroid));
  const VectorXd circle = mean + Vector3d(-v[0], -v[1], h) / (2 * v[2] * scale);
  MatrixXd jacobian(n, 3);
  for (Index i = 0; i < n; ++i) {
    const Plane normal = Circle{{circle[0], circle[1]}}.normalAt(transverse(hits[i]));
    jacobian.row(i) << normal.real(), normal.imag(), 1;
  }
  return {circle, inverse(jacobian.transpose() * weights * jacobian), solver.eigenvalues()[0] / std::pow(h * scale, 2)};
}

/// Applies `convert` to the values and to two more, the kinks at the first hit and in the beam pipe, which are 0 on
/// average. The covariance follows by numerical differentiation.
Solution converted(const Solution& from, double firstKink, double pipeKink,
                   const std::function<VectorXd(const VectorXd&, double, double)>& convert) {
  constexpr double kStep = 1e-5;
  const Index n = from.values.size();
  const auto moved = [&](Index which, double by) {
    const VectorXd step = by * VectorXd::Unit(n + 2, which);
    return convert(from.values + step.head(n), step[n], step[n + 1]);
  };
  const VectorXd values = moved(0, 0);
  MatrixXd jacobian(values.size(), n + 2), covariance = MatrixXd::Zero(n + 2, n + 2);
  for (Index i = 0; i < n + 2; ++i) jacobian.col(i) = (moved(i, kStep) - moved(i, -kStep)) / (2 * kStep);
  covariance.topLeftCorner(n, n) = from.covariance;
  covariance(n, n) = firstKink;
  covariance(n + 1, n + 1) = pipeKink;
  return {values, jacobian * covariance * jacobian.transpose(), from.chi2};
}

}  // namespace

double scatteringVariance(double x, double momentum) {
  return x > 0 ? x * std::pow(0.0136 * (1 + 0.038 * std::log(x)) / momentum, 2) : 0;
}

FittedTrack plainFit(Fit fit, const std::vector<SensorHit>& hits, const MaterialSettings& material) {
  const bool riemann = fit == Fit::riemann;
  const Circle prefit = circleThrough(transverse(hits[0]), transverse(hits[hits.size() / 2]), transverse(hits.back()));
  const double charge = prefit.charge;
  const Frame frame(hits, prefit, prefit, material);
  const Solution circle = riemann ? riemannCircle(hits, frame.across.weights()) : brokenLine(frame.across, true);
  const auto circleOf = [&](const VectorXd& values) -> Circle {
    if (riemann) return {{values[0], values[1]}, values[2], charge};
    const auto point = [&](Index i) {
      return prefit.centre + (prefit.radius + values[i]) * prefit.normalAt(transverse(hits[i]));
    };
    const Plane half = (point(1) - point(0)) / 2.;
    const double radius = 1 / (1 / prefit.radius + values[values.size() - 1]);
    return {point(0) + half * Plane(1, -charge * std::sqrt(radius * radius / std::norm(half) - 1)), radius, charge};
  };
  const Circle fitted = circleOf(circle.values);
  const Solution inPlane =
      converted(circle, frame.across.kink[0], frame.pipeKink / std::pow(std::cos(frame.dip), 2),
                [&](const VectorXd& values, double first, double pipe) -> VectorXd {
                  const Circle c = circleOf(values)
                                       .turnedAbout(transverse(hits[0]), first)
                                       .turnedAbout(fitted.at(material.beamPipeRadius), pipe);
                  return Vector3d(std::arg(c.centre / fitted.centre), charge * (std::abs(c.centre) - c.radius),
                                  charge / (kGevPerCm * c.radius));
                });

  const Projection line = riemann ? Frame(hits, prefit, fitted, material).line : frame.line;
  // Arcs count from the fitted circle's closest approach.
  const double shift = riemann ? 0 : fitted.arcTo(transverse(hits[0])) - frame.across.along[0];
  const Solution alongBeam = converted(
      riemann ? straightLine(line) : brokenLine(line, false), line.kink[0], frame.pipeKink,
      [&](const VectorXd& offsets, double first, double pipe) -> VectorXd {
        const auto point = [&](Index i) {
          return Plane(line.along[i], offsets[i]) * std::polar(1., frame.dip);
        };  // s + iz
        const double dip = std::arg(point(1) - point(0)) + first;
        const double zAtPipe = point(0).imag() - std::tan(dip) * (point(0).real() + shift - material.beamPipeRadius);
        return Eigen::Vector2d(std::tan(dip + pipe), zAtPipe - std::tan(dip + pipe) * material.beamPipeRadius);
      });

  FittedTrack track{VectorXd(5), MatrixXd::Zero(5, 5), (inPlane.chi2 + alongBeam.chi2) / (2. * hits.size() - 5)};
  track.parameters << inPlane.values, alongBeam.values;
  track.parameters[0] = std::arg(fitted.centre * Plane(0, charge));
  track.covariance.topLeftCorner(3, 3) = inPlane.covariance;
  track.covariance.bottomRightCorner(2, 2) = alongBeam.covariance;
  return track;
}

MatrixXd covarianceOfPulls(const std::vector<FittedTrack>& residuals) {
  MatrixXd sum = MatrixXd::Zero(5, 5);
  for (const FittedTrack& residual : residuals) {
    const VectorXd pull = residual.covariance.llt().matrixL().solve(residual.parameters);
    sum += pull * pull.transpose();
  }
  return sum / residuals.size();
}

}  // namespace hairtrigger::test
