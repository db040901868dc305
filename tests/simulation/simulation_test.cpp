#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "config/config.hpp"
#include "kernels/engine.hpp"
#include "simulation/fed_encoder.hpp"
#include "simulation/sensor.hpp"
#include "simulation/simulator.hpp"

namespace hairtrigger::simulation {
namespace {

class Simulation : public testing::Test {
 protected:
  [[nodiscard]] Simulator simulator(const Options& options) const { return {whole, settings, options}; }

  Detector whole = loadDetector({});
  PixelDetector& detector = whole.pixel;
  Settings settings;
};

TEST_F(Simulation, AnEventDependsOnSeedAndNumberAlone) {
  const Simulator used = simulator({.seed = 7, .pileup = 2});
  const Event first = used.event(0), second = used.event(1);
  EXPECT_EQ(simulator({.seed = 7, .pileup = 2}).event(1).raw.words, second.raw.words);
  EXPECT_NE(first.digis.adc, second.digis.adc);
  EXPECT_NE(simulator({.seed = 8, .pileup = 2}).event(0).digis.adc, first.digis.adc);
}

TEST_F(Simulation, EachDetectorsDataAreTheSameWithoutTheOther) {
  const Event both = simulator({.pileup = 2}).event(0);
  const Event pixels = simulator({.pileup = 2, .subdetectors = kPixels}).event(0);
  const Event ecal = simulator({.pileup = 2, .subdetectors = kEcal}).event(0);
  EXPECT_EQ(pixels.raw.words, both.raw.words);
  EXPECT_EQ(ecal.ecal.samples, both.ecal.samples);
  EXPECT_TRUE(pixels.ecal.detid.empty() && ecal.raw.words.empty() && !both.ecal.detid.empty());
}

TEST_F(Simulation, OccupancyIsThatOfCmsAtPileUp50) {
  const Simulator busy = simulator({});
  double words = 0, particles = 0, vertices = 0;
  for (uint64_t number = 0; number < 20; ++number) {
    const Event event = busy.event(number);
    words += event.raw.words.size();
    particles += event.truth.particles.size();
    vertices += event.truth.vertexZ.size();
  }
  EXPECT_NEAR(vertices / 20, 51, 5);
  EXPECT_NEAR(words / vertices, 1150, 120);
  EXPECT_NEAR(particles / vertices, 32, 4);
}

TEST_F(Simulation, AHeavyIonEventIsOneCrowdedVertexAndRawDataHoldAllOfIt) {
  const Event event = simulator({.pileup = 0, .signal = Signal::heavyIon, .subdetectors = kPixels}).event(0);
  EXPECT_EQ(event.truth.vertexZ.size(), 1U);
  EXPECT_GT(std::ranges::count(event.truth.particles, 0, &TrueParticle::vertex), 10'000);
  const size_t payload = event.raw.words.size() - 4 * event.raw.fed.size();
  EXPECT_GE(payload, event.digis.adc.size());
  EXPECT_LE(payload, event.digis.adc.size() + event.raw.fed.size());  // a word of padding each
}

TEST(Phase2Simulation, HasTheOccupancyAndReachOfPileUp200) {
  const Config config = loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml"}, {});
  const Detector detector = loadDetector(config);
  const Event event =
      Simulator(detector, config.physics, {.pileup = 200, .subdetectors = kPixels, .model = config.simulation.model})
          .event(0);
  EXPECT_NEAR(event.digis.adc.size() * 200.0 / event.truth.vertexZ.size(), 500'000, 100'000);
  EXPECT_EQ(std::ranges::max(event.digis.adc), 15);
  const auto forward = [](const TrueParticle& p) { return std::abs(p.eta) > 3.8F && p.layers >= 6; };
  EXPECT_GT(std::ranges::count_if(event.truth.particles, forward), 100);
}

TEST_F(Simulation, StiffParticlesFollowTheirTrueHelix) {
  detector.beamSpot = {0.1F, -0.05F, 1};
  settings.fieldTesla = 20;  // more bending for the same scattering
  std::vector<Particle> muons(100);
  for (int i = 0; i < 100; ++i) {
    muons[i] = {{0.2F, 0.1F, -2}, momentumOf(100, 0.045F * (i - 50), i), i % 2 * 2 - 1, kMuonMass};
  }
  const Truth truth = simulator({.hitLoss = 0}).event(0, muons).truth;
  ASSERT_GT(truth.particles.size(), 95U);
  EXPECT_GT(std::ranges::count(truth.particles, 4U, &TrueParticle::layers), 60);
  for (const Crossing& crossing : truth.crossings) {
    const TrueParticle& p = truth.particles[crossing.particle];
    const Module& module = detector.modules[crossing.module];
    const Point hit = module.centre + crossing.x * module.ex + crossing.y * module.ey - detector.beamSpot;
    const double radius = p.charge * p.pt / (kGevPerCmTesla * settings.fieldTesla);
    const double along = hit.x * std::cos(p.phi) + hit.y * std::sin(p.phi), turn = std::asin(along / radius);
    EXPECT_NEAR(hit.x * std::sin(p.phi) - hit.y * std::cos(p.phi), p.tip + radius * (1 - std::cos(turn)), 0.0015);
    EXPECT_NEAR(hit.z, p.zip + radius * turn * std::sinh(p.eta), 0.005);
  }
}

TEST_F(Simulation, ChargeDriftsByMinusTheLorentzShift) {
  const Module& module = detector.modules.back();
  Random random(1, 0);
  double weight = 0, x = 0, y = 0;
  for (int i = 0; i < 1000; ++i) {
    const Crossing crossing{0, 1855, random.uniform(0.2F, 0.3F), random.uniform(0.15F, 0.3F), {0, 0, 1}};
    const Digis digis = digitise(detector, settings.pixel, {}, {&crossing, 1}, random);
    const double total = std::reduce(digis.adc.begin(), digis.adc.end(), 0.0);
    for (size_t pixel = 0; pixel < digis.adc.size() && digis.adc.size() <= 4; ++pixel) {
      const auto centre = [&](const ModuleAxis& axis, int index) {
        return axis.pitch * (detector.edges[axis.firstEdge + index] + 0.5);
      };
      const double share = digis.adc[pixel] / total;
      weight += share;
      x += share * (centre(module.x, digis.row[pixel]) - crossing.x);
      y += share * (centre(module.y, digis.column[pixel]) - crossing.y);
    }
  }
  EXPECT_GT(weight, 950);
  EXPECT_NEAR(x / weight, -module.x.lorentzShift, 3e-4);
  EXPECT_NEAR(y / weight, -module.y.lorentzShift, 4e-4);
}

TEST_F(Simulation, HitsAreReconstructedWhereParticlesCrossed) {
  const Event event = simulator({}).event(0);
  const auto engine = makeEngine(whole, settings, {.backend = Backend::cpu, .threads = 1, .keepHits = true});
  const EventView view = event.rawView();
  std::map<int, std::vector<float>> residuals;  // in x, by layer
  engine->streams()[0]->launch({&view, 1});
  engine->streams()[0]->collect([&](const ResultView& result) {
    const HitColumns<View>& hits = result.hits;
    for (const Crossing& crossing : event.truth.crossings) {
      for (const uint16_t& module : std::ranges::equal_range(hits.module, crossing.module)) {
        const size_t hit = &module - hits.module.data();
        const float dx = hits.xLocal[hit] - crossing.x, dy = hits.yLocal[hit] - crossing.y;
        if (std::hypot(dx, dy) < 0.02F) residuals[detector.modules[module].layer].push_back(dx);
      }
    }
  });
  ASSERT_EQ(residuals.size(), detector.layers.size());
  for (auto& [layer, values] : residuals) {
    std::ranges::sort(values);
    EXPECT_NEAR(values[values.size() / 2], 0, 3e-4) << layer;
    EXPECT_LT(values[values.size() * 3 / 4] - values[values.size() / 4], 25e-4) << layer;
  }
}

TEST_F(Simulation, DeadModulesAreTheSameInEveryEvent) {
  const Simulator damaged = simulator({.deadFraction = 0.25F});
  std::set<uint16_t> alive;
  for (uint64_t number = 0; number < 6; ++number) {
    const Event event = damaged.event(number);
    alive.insert(event.digis.module.begin(), event.digis.module.end());
    for (const Crossing& crossing : event.truth.crossings) alive.insert(crossing.module);
  }
  EXPECT_NEAR(alive.size(), 0.75 * detector.modules.size(), 60);
}

TEST_F(Simulation, NoParticlesMakeEmptyFragments) {
  const Event event = simulator({}).event(0, {});
  EXPECT_EQ(event.raw.fed, detector.feds);
  EXPECT_EQ(event.raw.size, std::vector<uint32_t>(detector.feds.size(), 4));
  EXPECT_TRUE(event.digis.module.empty());
}

TEST_F(Simulation, FragmentsFollowTheFedFormat) {
  detector.feds = {1234};
  detector.chips.assign(kLinksPerFed * kChipsPerLink, {});
  detector.chips[9] = {5, 103, 0, 1, -1, Chip::Format::rowColumn};
  detector.chips[383] = {200, 0, 159, -1, 1, Chip::Format::doubleColumn};
  detector.chips[0] = {6, 0, 0, 1, 1, Chip::Format::masked};
  const Digis digis{{200, 5, 5, 6, 7}, {150, 3, 0, 0, 0}, {7, 100, 103, 0, 0}, {255, 9, 0, 1, 1}};
  const std::vector<uint32_t> expected{2443U << 20 | 1234 << 8,
                                       0x51000042,
                                       2 << 26 | 2 << 21,
                                       2 << 26 | 2 << 21 | 3 << 15 | 3 << 8 | 9,
                                       48U << 26 | 8 << 21 | 3 << 16 | (2 * 71 + 1) << 8 | 255,
                                       0,
                                       0,
                                       0xA0000004};
  EXPECT_EQ(FedEncoder(detector).encode(digis, 0x42).words, expected);
}

}  // namespace
}  // namespace hairtrigger::simulation
