// The two track fits as the textbooks give them: dense matrices, double precision, a real eigen-solver.
#pragma once

#include <Eigen/Core>
#include <vector>

#include "kernels/settings.hpp"

namespace hairtrigger::test {

struct SensorHit {
  Eigen::Vector3d position, ex, ey;
  double varX = 0, varY = 0;
  double material = 0;  ///< radiation lengths, straight through
};

struct FittedTrack {
  Eigen::VectorXd parameters;  ///< phi, tip, q/pT, cot theta, zip
  Eigen::MatrixXd covariance;
  double chi2Ndof = 0;
};

/// Highland's variance of the scattering angle after x radiation lengths.
double scatteringVariance(double x, double momentum);

/// Takes the material per layer from the hits.
FittedTrack plainFit(Fit fit, const std::vector<SensorHit>& hits, const MaterialSettings& material);

/// The covariance of residuals, each first made uncorrelated and of unit variance by its track's own covariance.
Eigen::MatrixXd covarianceOfPulls(const std::vector<FittedTrack>& residuals);

}  // namespace hairtrigger::test
