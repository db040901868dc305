// Conditions that are wrong about the beam or the alignment give nearly what the right ones give.
#include <Eigen/Dense>

#include "kernels/core/least_squares.hpp"
#include "kernels/cpu/host_device.hpp"
#include "simulation/random.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(WrongConditions);

EventView event(uint64_t number = 0) { return collisions(50, number).rawView(); }

Settings trusting() {
  Settings settings;
  settings.tracks.selfCalibration.enabled = false;
  return settings;
}

Detector withBeamAt(float distance, float phi) {
  Detector conditions = wholeDetector();
  conditions.pixel.beamSpot = {distance * std::cos(phi), distance * std::sin(phi), 0};
  return conditions;
}

Detector withModulesOffBy(float sigma) {
  Detector conditions = wholeDetector();
  simulation::Random random(1, 0);
  for (Module& module : conditions.pixel.modules) {
    module.centre = module.centre + random.normal(sigma) * module.ex;
    module.centre = module.centre + random.normal(sigma) * module.ey;
  }
  return conditions;
}

/// The share of the clean central tracks above 0.9 GeV that are found again.
double keptShare(const Outcome& outcome, const Outcome& clean) {
  double all = 0, kept = 0;
  for (size_t i = 0; clean.tracks.pt.at(i) > 0.9F; ++i) {
    if (std::abs(clean.tracks.eta[i]) > 1.5) continue;
    ++all;
    kept += outcome.hasTrackLike(clean, i);
  }
  return kept / all;
}

void expectSameVertices(const Outcome& outcome, const Outcome& clean) {
  EXPECT_NEAR(outcome.summary.vertices, clean.summary.vertices, 0.15 * clean.summary.vertices);
  EXPECT_NEAR(outcome.vertices.z.at(0), clean.vertices.z.at(0), 0.015);
  EXPECT_GT(outcome.vertices.ndof[0], 0.85 * clean.vertices.ndof[0]);
}

TEST_P(WrongConditions, RightOnesAreConfirmedAndKept) {
  for (const uint64_t number : {0, 1, 2}) {
    const Outcome outcome = reconstruct(event(number));
    EXPECT_TRUE(sameObjects(outcome, runOnCpu(event(number), trusting())));
    EXPECT_GT(outcome.calibration.tracks, 200U);
    EXPECT_LT(outcome.calibration.beamOffset, 0.003);
    EXPECT_NEAR(outcome.calibration.errorScale, 1, 0.15);
  }
}

TEST_P(WrongConditions, TheBeamIsFoundInAnyDirection) {
  const Outcome clean = reconstruct(event());
  for (const auto& [distance, phi] : {std::pair{0.01F, 0.F}, {0.02F, 2.F}, {0.05F, 3.F}, {0.1F, -2.F}, {0.1F, -0.7F}}) {
    SCOPED_TRACE(phi);
    const Outcome outcome = reconstruct(event(), withBeamAt(distance, phi));
    EXPECT_EQ(outcome.summary.flags, 0U);
    EXPECT_EQ(outcome.calibration.searches, distance > SelfCalibrationSettings{}.maxSearchOffset ? 2U : 1U);
    EXPECT_NEAR(outcome.calibration.beamOffset, distance, 0.003);
    EXPECT_LT(std::hypot(outcome.calibration.beamX, outcome.calibration.beamY), 0.003);
    EXPECT_LT(radiusOf(outcome.beamSpot), 0.003);
    EXPECT_GT(keptShare(outcome, clean), 0.97);
    expectSameVertices(outcome, clean);
  }
  EXPECT_GT(runOnCpu(event(), trusting(), withBeamAt(0.05F, 3)).summary.vertices, 1.3 * clean.summary.vertices);
}

TEST_P(WrongConditions, ASecondSearchIsTheSameInAnyBatchAndWithAnyRoom) {
  const Detector conditions = withBeamAt(0.1F, 1);
  const std::array events{event(0), EventView{}, collisions(10).digiView(), event(1), collisions(0).rawView()};
  for (const float room : {1.F, 0.3F}) {
    EngineOptions options = smallEngine(GetParam());
    options.room = room;
    const std::vector<Outcome> outcomes = run(*makeEngine(conditions, {}, options)->streams().front(), events);
    for (size_t i = 0; i < events.size(); ++i) {
      EXPECT_TRUE(sameBytes(outcomes.at(i), runOnCpu(events[i], {}, conditions))) << i;
    }
  }
}

TEST_P(WrongConditions, StoredHitsTakeANewBeamSpotAsRawDataDo) {
  const Hits stored = runOnCpu(event(), trusting(), withBeamAt(0.03F, 0)).hits;
  EXPECT_TRUE(sameObjects(reconstruct(viewOf(stored)), reconstruct(event())));
}

TEST_P(WrongConditions, MisalignedModulesWidenTheErrors) {
  const Outcome clean = reconstruct(event());
  for (const auto& [sigma, share] : {std::pair{0.005F, 0.95}, {0.01F, 0.9}}) {
    SCOPED_TRACE(sigma);
    const Detector conditions = withModulesOffBy(sigma);
    const Outcome outcome = reconstruct(event(), conditions);
    EXPECT_EQ(outcome.summary.flags, 0U);
    EXPECT_GT(outcome.calibration.errorScale, 1.3);
    EXPECT_NEAR(outcome.calibration.extraHitError, sigma, 0.4 * sigma);
    EXPECT_GT(keptShare(outcome, clean), share);
    EXPECT_LT(keptShare(runOnCpu(event(), trusting(), conditions), clean), keptShare(outcome, clean));
    expectSameVertices(outcome, clean);
  }
}

TEST_P(WrongConditions, ThoseThatAnEventCannotMakeUpForAreFlagged) {
  constexpr uint32_t kEither = bit(Flag::wrongBeamSpot) | bit(Flag::misaligned);
  EXPECT_EQ(reconstruct(event(), withModulesOffBy(0.025F)).summary.flags, bit(Flag::misaligned));
  EXPECT_EQ(reconstruct(event(), withModulesOffBy(0.05F)).summary.flags, kEither);
  EXPECT_NE(reconstruct(event(), withBeamAt(1, 0)).summary.flags & bit(Flag::wrongBeamSpot), 0U);
}

TEST_P(WrongConditions, HalfOfTheBarrelIsMovedBackAlongAnyAxis) {
  const Outcome clean = reconstruct(event());
  for (const Point shift : {Point{0.02F, 0, 0}, Point{0, -0.02F, 0}, Point{0, 0, 0.02F}}) {
    SCOPED_TRACE(shift.x + shift.y);
    Detector conditions = wholeDetector();
    for (Module& module : conditions.pixel.modules) {
      if (detector().layers[module.layer].barrel && module.centre.x > 0) module.centre = module.centre + shift;
    }
    const Outcome outcome = reconstruct(event(), conditions);
    EXPECT_EQ(outcome.summary.flags, 0U);
    EXPECT_NEAR(outcome.calibration.barrelShift, 0.02, 0.01);
    EXPECT_GT(keptShare(outcome, clean), 0.92);
    expectSameVertices(outcome, clean);
  }
}

TEST_P(WrongConditions, AFewDisplacedTracksAreNotTakenForTheBeam) {
  Hits hits;
  for (int i = 0; i < 10; ++i) addTrack(hits, {.phi = 0.6 * i, .tip = 0.05 * std::sin(0.6 * i)});
  const Outcome outcome = reconstruct(viewOf(hits));
  EXPECT_EQ(outcome.calibration, SelfCalibration{});
  EXPECT_TRUE(sameObjects(outcome, runOnCpu(viewOf(hits), trusting())));
}

TEST(LeastSquares, AgreesWithEigenAndTellsAShiftFromNoise) {
  constexpr int kRows = 400;
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    simulation::Random random(seed, 0);
    const bool shifted = seed % 2 == 0;
    const Eigen::Vector3d truth(shifted ? 0.01 : 0, 0, shifted ? -0.005 : 0);
    std::vector<Equation<3>> equations;
    Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
    Eigen::Vector3d right = Eigen::Vector3d::Zero();
    for (int i = 0; i < kRows; ++i) {
      const std::array row{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(0, 1)};
      const Eigen::Vector3d derivatives(row[0], row[1], row[2]);
      const float residual = static_cast<float>(derivatives.dot(truth)) + random.normal(0.005F);
      const float weight = random.uniform(0.2F, 1);
      equations.push_back({row, residual, weight});
      normal += weight * derivatives * derivatives.transpose();
      right += weight * residual * derivatives;
    }
    SerialTeam<float> team;
    TeamSums sums{};
    const Solution<3> solution = leastSquares<3>(team, sums, kRows, [&](uint32_t i) { return equations[i]; });
    const Eigen::Vector3d expected = normal.inverse() * right;
    for (int k = 0; k < 3; ++k) EXPECT_NEAR(solution.parameters[k], expected[k], 2e-5);
    EXPECT_EQ(solution.isSignificant(3), shifted);
  }
}

}  // namespace
}  // namespace hairtrigger::test
