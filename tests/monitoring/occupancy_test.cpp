// Sampling, and the verdicts on hits that are drawn at random.
#include "daemon/monitor/occupancy.hpp"

#include <gmock/gmock.h>

#include <random>

#include "config/config.hpp"

namespace hairtrigger::monitor {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

std::vector<uint32_t> with(Verdict verdict, View<Verdict> verdicts) {
  std::vector<uint32_t> channels;
  for (uint32_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i] == verdict) channels.push_back(i);
  }
  return channels;
}

struct Occupancies : testing::Test {
  Occupancies() {
    for (const Module& module : detector->pixel.modules) {
      meanHits.push_back(30 / std::hypot(module.centre.x, module.centre.y));
    }
  }

  Sample pixelSample() {
    Sample sample({}, {});
    for (size_t module = 0; module < meanHits.size(); ++module) {
      const size_t hits = meanHits[module] > 0 ? std::poisson_distribution(meanHits[module])(random) : 0;
      sample.hits.module.insert(sample.hits.module.end(), hits, module);
    }
    sample.hits.x = {static_cast<float>(++drawn)};
    return sample;
  }

  void fill(Occupancy& occupancy, int events) {
    for (int i = 0; i < events; ++i) occupancy.add(pixelSample());
    occupancy.judge();
  }

  std::shared_ptr<Detector> detector = std::make_shared<Detector>(loadDetector({}));
  std::vector<double> meanHits;
  std::mt19937 random{1};
  int drawn = 0;
};

TEST_F(Occupancies, ChanceAccusesNoModuleAtAnyStage) {
  Occupancy occupancy(detector, 1000);
  for (int step = 0; step < 50; ++step) {
    fill(occupancy, 4);
    EXPECT_THAT(occupancy.moduleVerdicts(), Each(Verdict::fine));
  }
}

TEST_F(Occupancies, NamesDeadAndHotModulesAndForgetsThemOnceMended) {
  Occupancy occupancy(detector, 60);
  fill(occupancy, 100);
  const auto healthy = meanHits;
  meanHits[7] = meanHits[1800] = 0;
  meanHits[900] *= 10;
  fill(occupancy, 60);
  EXPECT_THAT(with(Verdict::dead, occupancy.moduleVerdicts()), ElementsAre(7, 1800));
  EXPECT_THAT(with(Verdict::hot, occupancy.moduleVerdicts()), ElementsAre(900));
  meanHits = healthy;
  fill(occupancy, 60);
  EXPECT_THAT(occupancy.moduleVerdicts(), Each(Verdict::fine));
}

TEST_F(Occupancies, ADeadLayerAndADeadHalfShellDoNotHideThemselves) {
  std::vector<uint32_t> dead;
  for (uint32_t i = 0; i < meanHits.size(); ++i) {
    const Module& module = detector->pixel.modules[i];
    if (module.layer == 0 || (module.layer == 2 && module.centre.x > 0)) dead.push_back(i);
  }
  for (const uint32_t module : dead) meanHits[module] = 0;
  Occupancy occupancy(detector, 1000);
  fill(occupancy, 150);
  EXPECT_EQ(with(Verdict::dead, occupancy.moduleVerdicts()), dead);
  EXPECT_THAT(with(Verdict::hot, occupancy.moduleVerdicts()), IsEmpty());
}

TEST_F(Occupancies, WhatIsMaskedIsNotDead) {
  *detector =
      loadDetector(loadConfig({}, {"masks.modules=[5]", "masks.chips=[{module: 6, chip: 0}, {module: 6, chip: 9}]"}));
  for (Chip& chip : detector->pixel.chips) {
    if (chip.module == 9) chip.format = Chip::Format::masked;  // in the cabling alone
  }
  meanHits[5] = meanHits[9] = 0;
  Occupancy occupancy(detector, 1000);
  fill(occupancy, 40);
  EXPECT_THAT(with(Verdict::masked, occupancy.moduleVerdicts()), ElementsAre(5, 9));
  EXPECT_THAT(with(Verdict::dead, occupancy.moduleVerdicts()), IsEmpty());
  EXPECT_EQ(occupancy.modules().live[6], 14.F / 16);
}

TEST_F(Occupancies, ALoopedRecordingIsNoNewEvidence) {
  for (double& mean : meanHits) mean /= 50;
  std::vector<Sample> loop;
  std::generate_n(std::back_inserter(loop), 12, [&] { return pixelSample(); });
  Occupancy occupancy(detector, 1000);
  for (size_t i = 0; i < 900; ++i) occupancy.add(loop[i % loop.size()]);
  occupancy.judge();
  EXPECT_EQ(occupancy.recent().pixelEvents, loop.size());
  EXPECT_THAT(occupancy.moduleVerdicts(), Each(Verdict::fine));
}

TEST_F(Occupancies, InFullReadOutAHotCrystalShowsByItsEnergyOrItsBadFrames) {
  const std::vector<uint32_t>& cells = detector->ecal.cells;
  const uint32_t dead = cells[100], masked = cells[200], hot = cells.back();
  detector->ecal.dead = {masked};
  Sample sample({}, {});
  for (const uint32_t cell : cells) {
    if (cell != dead && cell != masked) sample.crystals.detid.push_back(ecal::detidOf(cell));
  }
  sample.crystals.energy.resize(sample.crystals.detid.size());
  sample.crystals.flags.resize(sample.crystals.detid.size());
  sample.crystals.flags.front() = ecal::kBadFrame;
  Occupancy occupancy(detector, 1000);
  for (int event = 0; event < 30; ++event) {
    sample.crystals.energy.back() = 20.F + static_cast<float>(event);
    occupancy.add(sample);
  }
  occupancy.judge();
  EXPECT_THAT(with(Verdict::dead, occupancy.crystalVerdicts()), ElementsAre(dead));
  EXPECT_THAT(with(Verdict::hot, occupancy.crystalVerdicts()), ElementsAre(cells.front(), hot));
  EXPECT_THAT(with(Verdict::masked, occupancy.crystalVerdicts()), ElementsAre(masked));
}

TEST_F(Occupancies, RingsFollowTheGeometry) {
  std::vector<size_t> sizes, expected;
  for (const auto& ring : moduleRings(detector->pixel).channels) sizes.push_back(ring.size());
  for (const size_t ladders : {12, 28, 44, 64}) expected.insert(expected.end(), 8, ladders);
  for (int disk = 0; disk < 6; ++disk) expected.insert(expected.end(), {44, 68});
  EXPECT_EQ(sizes, expected);
}

TEST(Rings, GoAllRoundADescribedDetectorWithNoCabling) {
  const PixelDetector detector =
      loadDetector(loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml"}, {"masks.modules=[3]"})).pixel;
  const Rings rings = moduleRings(detector);
  EXPECT_EQ(rings.live[3], 0);
  EXPECT_EQ(std::ranges::count(rings.live, 1), detector.modules.size() - 1);
  for (const auto& ring : rings.channels) {
    Point sum;
    for (const uint32_t module : ring) sum = sum + detector.modules[module].centre;
    EXPECT_LT(std::hypot(sum.x, sum.y) / static_cast<float>(ring.size()), 0.1F);
  }
}

struct Samplers : testing::Test {
  Samplers() { result.hits.module = modules; }

  /// How many events of so many it asks for.
  static int wanted(Sampler& sampler, int events) {
    int count = 0;
    for (int i = 0; i < events; ++i) count += sampler.wantsHits() ? 1 : 0;
    return count;
  }

  static ServiceSettings settings(float rate, float share) {
    ServiceSettings made;
    made.sampleRate = rate;
    made.sampleShare = share;
    return made;
  }

  std::vector<uint16_t> modules{3, 4};
  ResultView result;
};

TEST_F(Samplers, KeepToTheirRateAndShare) {
  Sampler off(settings(0, 1)), slow(settings(1e-4F, 1)), none(settings(1000, 0));
  EXPECT_EQ(wanted(off, 1000), 0);
  EXPECT_EQ(wanted(slow, 1000), 1);
  EXPECT_EQ(wanted(none, 1000), 0);
  Sampler unhurried(settings(1e30F, 0.1F));
  EXPECT_NEAR(wanted(unhurried, 10'000), 1000, 200);
}

TEST_F(Samplers, CopyOnlyWhatTheyAskedForAndHoldFew) {
  Sampler sampler(settings(1e30F, 1));
  ASSERT_TRUE(sampler.wantsHits());
  sampler.offer({}, {});
  for (uint64_t event = 1; event < 5; ++event) sampler.offer({.id = {.event = event}}, result);  // as with output.hits
  const std::vector<Sample> samples = sampler.take();
  ASSERT_THAT(samples, SizeIs(1));
  EXPECT_EQ(samples[0].id.event, 1);
  EXPECT_EQ(samples[0].hits.module, modules);

  for (int i = 0; i < 1000 && sampler.wantsHits(); ++i) sampler.offer({}, result);
  EXPECT_THAT(sampler.take(), SizeIs(16));
}

}  // namespace
}  // namespace hairtrigger::monitor
