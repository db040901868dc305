// Masks, charge calibrations, and hits that are given by their layer.
#include <gmock/gmock.h>

#include <algorithm>

#include "config/config.hpp"
#include "simulation/fed_encoder.hpp"
#include "simulation/simulator.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

constexpr const char* kPhase2 = HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml";

class Detectors : public BackendTest {
 protected:
  static Outcome runWith(const Config& config, const EventView& event) {
    return run(*engineWith(config.physics, loadDetector(config)), event);
  }
};
INSTANTIATE_TEST_SUITE_P(, Detectors, testing::Values(Backend::cpu, Backend::cuda), backendName);

/// A pixel in the middle of every `rows` by `columns` of the module.
void addGrid(Digis& digis, const PixelDetector& pixels, uint32_t module, uint32_t rows, uint32_t columns,
             uint32_t adc) {
  for (uint32_t row = rows / 2; row < pixels.modules[module].x.pixels; row += rows) {
    for (uint32_t column = columns / 2; column < pixels.modules[module].y.pixels; column += columns)
      addDigi(digis, module, row, column, adc);
  }
}

TEST_P(Detectors, MasksGiveWhatLeavingThePixelsOutGivesInEveryKindOfInput) {
  // Chip 3 has the high rows and fourth columns of a module in layer 0, and the low rows and fifth columns of a disk's.
  const auto masked = [](uint32_t module, uint32_t row, uint32_t column) {
    return module == 5 || (module == 6 && row >= 80 && column / 52 == 3) ||
           (module == 1200 && row < 80 && column / 52 == 4);
  };
  Digis all, rest;
  for (const uint32_t module : {5, 6, 7, 1200}) addGrid(all, detector(), module, 10, 13, 200);
  for (size_t i = 0; i < all.module.size(); ++i) {
    if (!masked(all.module[i], all.row[i], all.column[i])) addDigi(rest, all.module[i], all.row[i], all.column[i]);
  }
  const Config config =
      loadConfig({}, {"masks={modules: [5], chips: [{module: 6, chip: 3}, {module: 1200, chip: 3}]}"});
  const auto engine = engineWith(config.physics, loadDetector(config));
  const Outcome expected = reconstruct(viewOf(rest));
  ASSERT_EQ(expected.summary.hits, 3 * 512 - 2 * 32U);
  EXPECT_TRUE(sameBytes(run(*engine, viewOf(all)), expected));
  EXPECT_TRUE(sameBytes(run(*engine, viewOf(simulation::FedEncoder(detector()).encode(all, 0))), expected));
  EXPECT_TRUE(sameBytes(run(*engine, viewOf(reconstruct(viewOf(all)).hits)), reconstruct(viewOf(expected.hits))));
}

TEST_P(Detectors, MasksApplyBeforeTheLimitOnAModule) {
  Digis digis;
  addGrid(digis, detector(), 5, 10, 13, 200);
  addGrid(digis, detector(), 6, 10, 13, 200);
  const Hits hits = reconstruct(viewOf(digis)).hits;
  const RawData raw = simulation::FedEncoder(detector()).encode(digis, 0);
  Config config = loadConfig({}, {"limits.module_pixels=500"});
  EXPECT_EQ(runWith(config, viewOf(digis)).summary.flags, bit(Flag::noisyModule));
  config.masks = {{5}, {{6, 0}}, {}};
  const auto engine = engineWith(config.physics, loadDetector(config));
  for (const EventView& event : {viewOf(digis), viewOf(raw), viewOf(hits)}) {
    const EventSummary summary = run(*engine, event).summary;
    EXPECT_EQ(summary.flags, 0U);
    EXPECT_EQ(summary.hits, 512U - 32);
  }
}

TEST_P(Detectors, MasksWorkWithoutATableOfGains) {
  const Config config =
      loadConfig({kPhase2}, {"masks={modules: [0], chips: [{module: 1, chip: 0}, {module: 400, chip: 2}]}"});
  Digis digis;
  for (const uint32_t module : {0, 1, 2, 400}) addGrid(digis, loadDetector(config).pixel, module, 677, 217, 9);
  const Hits hits = runWith(config, viewOf(digis)).hits;
  ASSERT_THAT(hits.module, testing::ElementsAre(1, 2, 2, 400, 400, 400));
  EXPECT_LT(hits.yLocal[0], 0);
  EXPECT_TRUE(hits.xLocal[3] < 0 && hits.yLocal[3] < 0 && hits.yLocal[4] > 0);
}

TEST_P(Detectors, Phase2ChargeHasTwoSlopes) {
  Digis digis;
  std::vector<uint32_t> expected;
  for (uint32_t adc = 0; adc < 20; ++adc) {
    addDigi(digis, 100 * adc, 600, 400, adc);
    expected.push_back(std::min(65535U, adc < 8 ? 1000 + 1500 * adc + 750 : 1000 + 1500 * (4 * adc - 22)));
  }
  EXPECT_EQ(runWith(loadConfig({kPhase2}, {"pixel.min_cluster_charge=0"}), viewOf(digis)).hits.charge, expected);
}

TEST_P(Detectors, Run3GainsGiveElectrons) {
  Digis digis;
  addDigi(digis, 0, 5, 5, 200);
  addDigi(digis, 1000, 5, 5, 100);
  const auto charges = [&](const std::vector<std::string>& overrides) {
    Settings settings = loadConfig({}, overrides).physics;
    settings.pixel.minClusterCharge = {0.F};
    return run(*engineWith(settings), viewOf(digis)).hits.charge;
  };
  EXPECT_EQ(charges({"pixel.calibration=run3"}), charges({"pixel={electrons_per_vcal: 1, electron_offset: 0}"}));
  EXPECT_NE(charges({"pixel.calibration=run3"}), charges({}));
  const Outcome ideal = runWith(loadConfig({}, {"pixel.calibration=run3"}), viewOf(digis));
  EXPECT_NEAR(ideal.hits.charge.at(1), charges({}).at(1), 100);  // the built-in gains follow the setting
}

TEST_P(Detectors, HitsGivenByLayerFindTheirModules) {
  for (Config config : {Config(), loadConfig({kPhase2}, {})}) {
    config.beamSpot = {0.1F, -0.2F, 1.5F};
    const Detector conditions = loadDetector(config);
    const auto engine = engineWith(config.physics, conditions);
    const simulation::Simulator simulator(conditions, config.physics,
                                          {.pileup = 3, .subdetectors = kPixels, .model = config.simulation.model});
    const Hits expected = run(*engine, simulator.event(0).digiView()).hits;
    Hits given = expected;
    for (size_t i = 0; i < given.module.size(); ++i) {
      given.module[i] = static_cast<uint16_t>(kByLayer + conditions.pixel.modules[given.module[i]].layer);
      given.x[i] += 0.1F;
      given.y[i] -= 0.2F;
      given.z[i] += 1.5F;
      given.xLocal[i] = given.yLocal[i] = given.varXLocal[i] = given.varYLocal[i] = 0;
    }
    const Outcome outcome = run(*engine, viewOf(given));
    ASSERT_GT(expected.module.size(), 1000U);
    ASSERT_EQ(outcome.hits.module, expected.module);
    EXPECT_THAT(outcome.hits.yLocal, testing::Pointwise(testing::FloatNear(1e-4F), expected.yLocal));
    EXPECT_EQ(outcome.hits.varXLocal[0], std::pow(conditions.pixel.modules[expected.module[0]].x.sigma[0], 2.F));
    EXPECT_GT(outcome.summary.tracks, 10U);

    given.x[0] = 500;
    given.y[1] = NAN;
    given.module[2] = kByLayer + 31;
    EXPECT_EQ(run(*engine, viewOf(given)).summary.droppedWords, 3U);
  }
}

}  // namespace
}  // namespace hairtrigger::test
