// The ECAL's channels: ids, amplitudes, times and faults.
#include <gmock/gmock.h>

#include <Eigen/Cholesky>
#include <fstream>

#include "config/detector/ecal_conditions.hpp"
#include "kernels/core/math.hpp"
#include "protocol/csv_table.hpp"
#include "tests/kernels/ecal_harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shared_data.hpp"

namespace hairtrigger::test {
namespace {

using ecal::kPeakSample;
using ecal::kSamples;
using testing::ElementsAre;

ON_EVERY_BACKEND(EcalHits);

constexpr uint32_t kBarrelCell = 100 * 360 + 50;
constexpr uint32_t kEndcapCell = ecal::kBarrelCells + 20 * 100 + 50;

/// Every 97th crystal, which reaches both endcaps.
std::vector<uint32_t> scatteredCells() {
  std::vector<uint32_t> cells;
  for (size_t i = 0; i < 75'848; i += 97) cells.push_back(wholeDetector().ecal.cells.at(i));
  return cells;
}

TEST(EcalCells, IdsNameEachCrystalOnceAndNothingElse) {
  const auto& cells = wholeDetector().ecal.cells;
  ASSERT_EQ(cells.size(), 61'200U + 2 * 7'324);
  EXPECT_TRUE(std::ranges::all_of(cells, [](uint32_t cell) { return ecal::cellOf(ecal::detidOf(cell)) == cell; }));
  size_t valid = 0;
  for (uint32_t low = 0; low < 1U << 18; ++low) {
    for (const uint32_t high : {0U, 0x32000000U, 0x34000000U, 0x36000000U}) {
      valid += std::ranges::binary_search(cells, ecal::cellOf(high | low)) ? 1 : 0;
    }
  }
  EXPECT_EQ(valid, cells.size());

  const ecal::Place barrel = ecal::placeOf(ecal::cellOf(0x32000000 | 1 << 16 | 40 << 9 | 281));
  EXPECT_NEAR(barrel.eta, 39.5 * 0.01744, 1e-6);
  EXPECT_LT(ecal::placeOf(ecal::kBarrelCells - 1).eta, 1.479);
  EXPECT_NEAR(barrel.phi, (281 - 10.5 - 360) * kPi / 180, 1e-6);
  const ecal::Place endcap = ecal::placeOf(ecal::cellOf(0x34000000 | 30 << 7 | 80));
  EXPECT_NEAR(endcap.eta, -std::asinh(1 / (0.00929 * std::hypot(20.5, 29.5))), 1e-5);
  EXPECT_NEAR(endcap.phi, std::atan2(29.5, -20.5), 1e-6);
}

/// The multifit of a channel at gain 12, in double precision, trying every set of free crossings in each pass.
std::pair<Eigen::VectorXd, double> plainFit(uint32_t cell, View<uint16_t> words) {
  using Eigen::MatrixXd, Eigen::VectorXd;
  const ecal::Detector& conditions = wholeDetector().ecal;
  const ecal::Crystal& crystal = conditions.crystals[cell];
  const auto& lags = conditions.correlations[ecal::inBarrel(cell) ? 0 : 3];
  const auto table = [](int columns, auto element) -> MatrixXd { return MatrixXd::NullaryExpr(10, columns, element); };
  const VectorXd samples = table(1, [&](int i, int) { return words[i] % 4096 - crystal.gains[0].mean; });
  const MatrixXd pulses =
      table(10, [&](int i, int b) { return i + 2 < b ? 0 : conditions.pulses[crystal.pulse][i + 2 - b]; });
  VectorXd best = VectorXd::Zero(10);
  for (double last = 0;;) {
    const MatrixXd weights = table(10,
                                   [&](int i, int j) {
                                     double sum = square(crystal.gains[0].rms) * lags[std::abs(i - j)];
                                     for (int b = 0; b < std::min({i + 3, j + 3, 10}); ++b) {
                                       sum +=
                                           square(best[b]) * conditions.covariances[crystal.covariance][ecal::triangle(
                                                                 std::max(i, j) + 2 - b, std::min(i, j) + 2 - b)];
                                     }
                                     return sum;
                                   })
                                 .ldlt()
                                 .solve(MatrixXd::Identity(10, 10));
    double chi2 = INFINITY;
    for (int set = 0; set < 1024; ++set) {
      const MatrixXd used = table(10, [&](int i, int b) { return (set >> b & 1) * pulses(i, b); });
      const MatrixXd projection = used.transpose() * weights;
      const VectorXd x = MatrixXd(projection * used).ldlt().solve(projection * samples);  // 0 where the pivot is
      const VectorXd residuals = pulses * x - samples;
      const double own = residuals.dot(weights * residuals);
      if (x.minCoeff() >= 0 && own < chi2) std::tie(best, chi2) = std::pair(x, own);
    }
    if (std::abs(chi2 - std::exchange(last, chi2)) < 1e-3) return {best, chi2};
  }
}

TEST_P(EcalHits, TheFitIsTheBestOfAllSetsOfCrossings) {
  Channels channels;
  for (uint32_t i = 0; i < 20; ++i) {
    Amplitudes amplitudes{};
    for (float& amplitude : amplitudes)
      amplitude = channels.random.chance(0.3F) ? channels.random.exponential(i * i) : 0;
    channels.add((i % 2 == 0 ? kBarrelCell : kEndcapCell) + i, amplitudes);
  }
  const auto hits = reconstruct(channels.view()).ecalHits;
  for (size_t i = 0; i < channels.digis.detid.size(); ++i) {
    const size_t hit = std::ranges::find(hits.detid, channels.digis.detid[i]) - hits.detid.begin();
    const auto [x, chi2] =
        plainFit(ecal::cellOf(hits.detid.at(hit)), channels.view().ecal.samples.subspan(i * kSamples));
    EXPECT_NEAR(hits.chi2[hit], chi2, 0.01);
    for (uint32_t b = 0; b < kSamples; ++b) {
      const auto& column = b == kPeakSample ? hits.amplitude : hits.outOfTime[b < kPeakSample ? b : b - 1];
      EXPECT_NEAR(column[hit], x[b], 0.05 + 1e-3 * x[b]) << "channel " << i << ", crossing " << b;
    }
  }
}

TEST_P(EcalHits, AgreeWithCmssw) {
  const auto folder = sharedPath("data/ecal");
  if (!exists(folder)) GTEST_SKIP() << folder << " is missing";
  Settings settings;
  settings.ecal.minTimedEnergy = -1e6;
  const Detector conditions{detector(), ecal::loadConditions(folder)};
  const auto engine = engineWith(settings, conditions);
  for (const auto& [name, share] : {std::pair{"channels.csv", 0.001}, {"odd_channels.csv", 0.01}}) {
    const Contents input(folder / name);
    const Outcome outcome = run(*engine, input.event(0));
    EXPECT_TRUE(sameBytes(outcome, run(*makeEngine(conditions, settings, smallEngine(Backend::cpu)), input.event(0))));
    const auto& hits = outcome.ecalHits;
    std::ifstream file(folder / name);
    double wrong = 0, timed = 0, mistimed = 0;
    for (CsvTable table(file, name, {"detid"}); table.nextRow();) {
      const auto answer = [&](const char* column) { return table.number<double>(table.require(column)); };
      const size_t hit = std::ranges::find(hits.detid, static_cast<uint32_t>(answer("detid"))) - hits.detid.begin();
      wrong += std::abs(hits.amplitude.at(hit) - answer("amplitude")) > 0.05 + 1e-3 * std::abs(answer("amplitude")) ||
               (hits.flags[hit] & (ecal::kSaturated | ecal::kGain6 | ecal::kGain1)) != answer("flags");
      timed += (hits.flags[hit] & ecal::kTimed) != 0;
      mistimed += std::abs(hits.jitter[hit] - answer("jitter")) > 0.01;
    }
    EXPECT_LE(wrong, share * hits.detid.size()) << name;
    EXPECT_LE(mistimed, 0.01 * timed) << name;
  }
}

TEST_P(EcalHits, EnergyIsRightAtEveryGainAndPastSaturation) {
  Channels channels;
  const std::array amplitudes{1000.F, 6000.F, 30'000.F, 55'000.F};
  for (const uint32_t cell : {kBarrelCell, kEndcapCell}) {
    for (uint32_t i = 0; i < amplitudes.size(); ++i) channels.addInTime(cell + i, amplitudes[i]);
  }
  const auto hits = reconstruct(channels.view()).ecalHits;
  for (size_t i = 0; i < 8; ++i) {
    const std::array<uint32_t, 4> flags{0, ecal::kGain6, ecal::kGain1, ecal::kSaturated | ecal::kRecovered};
    EXPECT_NEAR(hits.energy.at(i) / (i < 4 ? 0.035 : 0.06) / amplitudes[i % 4], 1, 0.01) << i;
    EXPECT_EQ(hits.flags[i] & (flags[i % 4] | ecal::kSaturated | ecal::kOutOfTime), flags[i % 4]) << i;
    EXPECT_EQ(hits.pedestal[i], 200);
  }
  EXPECT_EQ(hits.amplitude[3], 4095 * 12);
}

TEST_P(EcalHits, TheMaxSampleRuleIsSwitchedForEachPart) {
  Channels channels;
  for (const uint32_t cell : {kBarrelCell, kEndcapCell}) channels.add(cell, {0, 0, 0, 0, 500, 6000});
  const float withPileUp = 6000 + 500 * 0.89F;
  const auto near = [](float value) { return testing::FloatNear(value, 40); };
  EXPECT_THAT(reconstruct(channels.view()).ecalHits.amplitude, ElementsAre(near(withPileUp), near(6000)));
  Settings settings;
  std::swap(settings.ecal.barrel.maxSample, settings.ecal.endcap.maxSample);
  EXPECT_THAT(run(*engineWith(settings), channels.view()).ecalHits.amplitude,
              ElementsAre(near(6000), near(withPileUp)));
}

TEST_P(EcalHits, ASlewLimitedPulseKeepsItsEnergy) {
  Channels channels;
  channels.addInTime(kEndcapCell, 15'000);
  channels.words()[4] = 1 << 12 | 4000;
  channels.words()[9] = channels.words()[8];  // the gain switches a sample later, and is held as long
  const auto hits = reconstruct(channels.view()).ecalHits;
  EXPECT_LT(hits.amplitude.at(0), 14'000);
  EXPECT_NEAR(hits.energy[0], 15'000 * 0.06, 5);
  EXPECT_EQ(hits.flags[0] & (ecal::kPoorFit | ecal::kRecovered), ecal::kPoorFit | ecal::kRecovered);
}

TEST_P(EcalHits, SaturationInAnySampleIsFlaggedAndAPlateauKeepsATevDeposit) {
  Channels channels;
  for (uint32_t i = 0; i < kSamples; ++i) {
    channels.addInTime(kBarrelCell + 3 * i, 40'000);
    std::ranges::fill(channels.words().subspan(i), ecal::kFullScale);
  }
  channels.add(kEndcapCell, {0, 0, 0, 90'000});
  const Outcome outcome = reconstruct(channels.view());
  for (uint32_t i = 0; i < kSamples; ++i) {
    EXPECT_NE(outcome.ecalHits.flags.at(i) & ecal::kSaturated, 0);
    EXPECT_EQ(outcome.ecalHits.energy[i] > 1390, i >= 3) << i;  // before the pulse, it makes a bad frame
  }
  EXPECT_NE(outcome.ecalHits.flags.back() & ecal::kOutOfTime, 0);
}

TEST_P(EcalHits, RandomWordsGiveNumbersAndFlagTheFitsThatNeverSettle) {
  Channels channels;
  for (const uint32_t cell : scatteredCells()) {
    channels.addInTime(cell, 0);
    for (uint16_t& word : channels.words()) {
      word = static_cast<uint16_t>(cell % 2 == 0 ? channels.random.uniform(4096, 8191)
                                                 : channels.random.uniform(0, 65535));
    }
  }
  const auto flags = reconstruct(channels.view()).ecalHits.flags;
  EXPECT_TRUE(std::ranges::any_of(flags, [](uint16_t bits) { return (bits & ecal::kNotConverged) != 0; }));
}

TEST_P(EcalHits, TimeFollowsAShiftedPulse) {
  constexpr double kAlpha = 1.138, kBeta = 1.652;
  const std::array shifts{-0.4, -0.1, 0., 0.05, 0.3};
  Channels channels;
  for (uint32_t channel = 0; channel < shifts.size(); ++channel) {
    channels.addInTime(kBarrelCell + channel, 0);
    for (uint32_t i = 0; i < kSamples; ++i) {
      const double u = std::max(1 + (i - 5. - shifts[channel]) / (kAlpha * kBeta), 0.);
      channels.words()[i] += std::lround(2000 * std::pow(u * std::exp(1 - u), kAlpha));
    }
  }
  channels.addInTime(kBarrelCell + 10, 15);  // half the threshold
  const auto hits = reconstruct(channels.view()).ecalHits;
  for (size_t i = 0; i < shifts.size(); ++i) {
    EXPECT_NEAR(hits.jitter.at(i), shifts[i], 0.03 + 0.15 * std::abs(shifts[i]));  // the polynomial is for real pulses
    EXPECT_FLOAT_EQ(hits.time[i], 25 * hits.jitter[i] - 0.75F);
  }
  const auto has = [](uint16_t flag) { return testing::Truly([flag](uint16_t bits) { return (bits & flag) != 0; }); };
  EXPECT_THAT(hits.flags, ElementsAre(has(ecal::kOutOfTime), has(ecal::kTimed), Not(has(ecal::kOutOfTime)),
                                      has(ecal::kTimed), has(ecal::kOutOfTime), Not(has(ecal::kTimed))));
}

TEST_P(EcalHits, ABadChannelCostsOnlyItself) {
  Channels channels;
  for (const uint32_t cell : scatteredCells()) channels.addInTime(cell, 100);
  const Outcome clean = reconstruct(channels.view());
  EcalDigis& digis = channels.digis;
  digis.sampleCount.assign(digis.detid.size(), kSamples);
  const auto prepend = [&](uint32_t detid, uint8_t samples) {
    digis.detid.insert(digis.detid.begin(), detid);
    digis.sampleCount.insert(digis.sampleCount.begin(), samples);
    digis.samples.insert(digis.samples.begin(), samples, 1 << 12 | 3000);
  };
  for (const uint32_t unknown : {0U, UINT32_MAX, ecal::detidOf(ecal::kBarrelCells), 0x32000000U | 86 << 9 | 1}) {
    prepend(unknown, kSamples);
  }
  for (int copy = 0; copy < 3; ++copy) prepend(ecal::detidOf(1), kSamples);
  for (const uint8_t samples : {0, 9, 11, 255}) prepend(ecal::detidOf(samples), samples);

  const Outcome outcome = reconstruct(channels.view());
  EXPECT_TRUE(sameObjects(outcome, clean));
  EXPECT_EQ(outcome.summary.flags, bit(Flag::droppedChannels));
  EXPECT_THAT((std::array{outcome.ecal.unknownCrystals, outcome.ecal.repeatedCrystals, outcome.ecal.wrongSampleCounts}),
              ElementsAre(4, 3, 4));
}

TEST_P(EcalHits, AnEventMayHoldEveryCrystalInAnyOrder) {
  std::vector<uint32_t> cells = wholeDetector().ecal.cells;
  std::ranges::shuffle(cells, std::mt19937(1));
  Channels channels;
  for (const uint32_t cell : cells) channels.addInTime(cell, static_cast<float>(10 * (cell % 7)));
  const Outcome outcome = reconstruct(channels.view());
  EXPECT_EQ(outcome.summary.flags, 0U);
  ASSERT_EQ(outcome.ecalHits.detid.size(), cells.size());
  for (size_t hit = 0; hit < cells.size(); ++hit) {
    const uint32_t cell = wholeDetector().ecal.cells[hit];
    ASSERT_EQ(outcome.ecalHits.detid[hit], ecal::detidOf(cell));
    ASSERT_NEAR(outcome.ecalHits.amplitude[hit], 10 * (cell % 7), 25);
  }
}

}  // namespace
}  // namespace hairtrigger::test
