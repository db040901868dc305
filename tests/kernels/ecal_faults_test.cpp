// The ECAL with hot, stuck, noisy and dead channels, and with its clock off.
#include <gmock/gmock.h>

#include "config/config.hpp"
#include "kernels/core/math.hpp"
#include "kernels/trigger/trigger.hpp"
#include "simulation/collisions.hpp"
#include "simulation/showers.hpp"
#include "tests/kernels/ecal_harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shared_data.hpp"

namespace hairtrigger::test {
namespace {

using ecal::barrelCell, ecal::endcapCell, ecal::placeOf, ecal::Site;
using simulation::Deposits, simulation::EcalFaults;

ON_EVERY_BACKEND(ImperfectEcal);

/// An event of chosen deposits.
struct Sketch {
  Deposits deposits;
  simulation::Random random;

  explicit Sketch(uint64_t seed) : random(seed, 0) {}

  void addPulse(uint32_t cell, float et) { deposits.hard[cell] += et / placeOf(cell).sinTheta; }

  /// Anywhere on the crystal's face.
  void addPhoton(uint32_t cell, float et) {
    const ecal::Place place = placeOf(cell);
    const float eta = place.eta + place.pitch * random.uniform(-0.4F, 0.4F);
    const float phi = place.phi + place.pitch * random.uniform(-0.4F, 0.4F);
    simulation::deposit({{}, simulation::momentumOf(et, eta, phi), 0, 0}, 3.8F, deposits.hard, random);
  }

  void addPileUp(float collisions) {
    for (const auto& particle : generateCollisions(simulation::Signal::none, collisions, {}, random).particles) {
      simulation::deposit(particle, 3.8F, deposits.soft, random);
    }
  }

  Channels read(const EcalFaults& faults = {}, const Detector& detector = wholeDetector()) {
    return {simulation::readOut(detector.ecal, deposits, random, faults, 1)};
  }
};

/// Crystals on every kind of border, far from each other. The last three have dead neighbours in damaged().
std::vector<uint32_t> awkwardCells() {
  return {barrelCell(85, 0),         barrelCell(0, 100),       barrelCell(169, 359),     barrelCell(109, 19),
          endcapCell(true, 20, 50),  endcapCell(false, 50, 0), endcapCell(true, 38, 50), endcapCell(false, 91, 74),
          endcapCell(false, 30, 30), barrelCell(60, 200),      barrelCell(120, 250)};
}

const Detector& damaged() {
  static const Detector detector = [] {
    Detector copy = wholeDetector();
    copy.ecal.dead = {barrelCell(60, 199),  barrelCell(119, 250), barrelCell(120, 249),
                      barrelCell(120, 251), barrelCell(121, 250), endcapCell(false, 30, 29)};
    return copy;
  }();
  return detector;
}

float leadingEt(const Outcome& outcome) { return outcome.clusters.et.empty() ? 0 : outcome.clusters.et.front(); }

uint16_t flagsAt(const Outcome& outcome, uint32_t cell) {
  const auto& hits = outcome.ecalHits;
  return hits.flags.at(std::ranges::find(hits.detid, ecal::detidOf(cell)) - hits.detid.begin());
}

TEST_P(ImperfectEcal, OneChannelOrTwoNeighboursMakeNoClusterAndNoSum) {
  const auto engine = engineWith({}, damaged());
  uint64_t seed = 0;
  for (const float et : {15.F, 120.F, 3000.F}) {
    for (int32_t partner = 0; partner < 9; ++partner) {  // the fifth is the crystal itself
      Sketch sketch(++seed);
      for (const uint32_t cell : awkwardCells()) {
        sketch.addPulse(cell, et);
        const uint32_t other = Site(cell).step(partner / 3 - 1, partner % 3 - 1);
        if (other != ecal::kNoCell) sketch.addPulse(other, et * sketch.random.uniform(0.1F, 1));
      }
      const Outcome outcome = run(*engine, sketch.read({}, damaged()).view());
      EXPECT_EQ(leadingEt(outcome), 0) << et << " GeV, partner " << partner;
      EXPECT_LT(outcome.ecal.missingEt, 5);
    }
  }
}

TEST_P(ImperfectEcal, ShowersInThoseCrystalsStayEvenIfTheySaturate) {
  const auto engine = engineWith({}, damaged());
  uint64_t seed = 0;
  for (const float et : {30.F, 120.F, 2500.F}) {
    for (const uint32_t cell : awkwardCells()) {
      Sketch sketch(++seed);
      sketch.addPhoton(cell, std::min(et, 4000 * placeOf(cell).sinTheta));
      const Outcome outcome = run(*engine, sketch.read({}, damaged()).view());
      ASSERT_FALSE(outcome.clusters.et.empty()) << et << " GeV in cell " << cell;
      EXPECT_GT(outcome.clusters.energy[0], 0.55F * std::min(et / placeOf(cell).sinTheta, 4000.F)) << cell;
      EXPECT_EQ(outcome.ecal.badFrames, 0U);
    }
  }
}

TEST_P(ImperfectEcal, PileUpDisguisesFewHotCrystalsAndCostsFewPhotons) {
  int hot = 0, photons = 0, each = 0;
  for (uint64_t seed = 0; seed < 16; ++seed) {
    Sketch sketch(seed);
    sketch.addPileUp(50);
    for (int32_t i = 0; i < 16; ++i) {  // on a circle in each endcap, at an |eta| of 1.6 to 2.45
      const float radius = 19 + 1.75F * (seed - seed % 2), phi = i * kPi / 4;
      const uint32_t cell =
          endcapCell(i < 8, std::lround(50 + radius * std::sin(phi)), std::lround(50 + radius * std::cos(phi)));
      seed % 2 == 0 ? sketch.addPulse(cell, 20) : sketch.addPhoton(cell, 20);
      each += seed % 2 == 0;
    }
    (seed % 2 == 0 ? hot : photons) +=
        std::ranges::count_if(reconstruct(sketch.read().view()).clusters.et, [](float et) { return et > 15; });
  }
  EXPECT_LE(hot, 0.02 * each);
  EXPECT_GE(photons, 0.98 * each);
}

TEST_P(ImperfectEcal, TwoSoftPulsesMakeNoShowerOfADeadCrystal) {
  Sketch sketch(1);
  sketch.addPulse(barrelCell(61, 199), 1.9F);
  sketch.addPulse(barrelCell(60, 200), 1.9F);
  EXPECT_NEAR(leadingEt(run(*engineWith({}, damaged()), sketch.read({}, damaged()).view())), 5, 1.5);  // unbounded, 10
}

TEST_P(ImperfectEcal, ACrystalKnownToBeNoisyIsASpikeAtAnyEnergy) {
  Detector detector = wholeDetector();
  const uint32_t noisy = barrelCell(90, 10), quiet = barrelCell(90, 200);
  detector.ecal.noisy = {noisy};
  Channels channels;
  for (const uint32_t cell : {noisy, quiet}) channels.addInTime(cell, 60);
  const Outcome outcome = run(*engineWith({}, detector), channels.view());
  EXPECT_THAT(outcome.clusters.seed, testing::ElementsAre(ecal::detidOf(quiet)));
  EXPECT_EQ(flagsAt(outcome, noisy), ecal::kTimed | ecal::kNoisy | ecal::kSpike);
}

TEST_P(ImperfectEcal, PhotonsKeepTheirEnergyWhenTheClockIsOff) {
  const auto measure = [](uint32_t cell, float et, float pileUp, float shift) {
    Sketch sketch(cell);
    sketch.addPhoton(cell, et);
    if (pileUp > 0) sketch.addPileUp(pileUp);
    return leadingEt(reconstruct(sketch.read({.clockShift = shift}).view()));
  };
  for (const uint32_t cell :
       {barrelCell(90, 7), barrelCell(10, 300), endcapCell(true, 10, 50), endcapCell(false, 50, 28)}) {
    for (const auto& [et, pileUp] : {std::pair{20.F, 0.F}, {60.F, 0.F}, {400.F, 0.F}, {60.F, 30.F}}) {
      const float inTime = measure(cell, et, pileUp, 0);
      for (const float shift : {-4.F, -2.F, 4.F}) {
        EXPECT_NEAR(measure(cell, et, pileUp, shift) / inTime, 1, 0.035)
            << cell << ": " << et << " GeV, " << shift << " ns";
      }
    }
  }
}

TEST_P(ImperfectEcal, APulseIsEarlyOnlyIfItIsBeforeTheOthers) {
  const uint32_t seed = barrelCell(100, 5);
  const auto seedsFlags = [&](float own, float others, int32_t otherShowers) {
    Channels channels;
    for (int32_t i = 0; i < 9 * (1 + otherShowers); ++i) {
      const uint32_t cell = Site(seed).step(i / 3 % 3 - 1, i % 3 - 1 + i / 9 * 30);
      channels.addInTime(cell, i % 9 == 4 ? 1500 : 70, cell == seed ? own : others);
    }
    return flagsAt(reconstruct(channels.view()), seed) & (ecal::kOutOfTime | ecal::kSpike);
  };
  constexpr uint16_t kEarly = ecal::kOutOfTime | ecal::kSpike;
  EXPECT_EQ(seedsFlags(-4.5F, 0, 3), kEarly);
  EXPECT_EQ(seedsFlags(-4.5F, -4.5F, 3), 0);
  EXPECT_EQ(seedsFlags(-7, -7, 3), 0);
  EXPECT_EQ(seedsFlags(-12, -4, 3), kEarly);
  EXPECT_EQ(seedsFlags(6, 0, 3), ecal::kOutOfTime);
  EXPECT_EQ(seedsFlags(-10, -10, 0), kEarly);  // too few to move the clock so far
}

TEST_P(ImperfectEcal, TheEndcapsHaveTheirOwnLimitsOnTime) {
  const uint32_t cell = endcapCell(true, 20, 50);
  const auto isOutOfTime = [&](float delay, const Settings& settings) {
    Channels channels;
    channels.addInTime(cell, 2000, delay);
    return (flagsAt(run(*engineWith(settings), channels.view()), cell) & ecal::kOutOfTime) != 0;
  };
  Settings strict;
  strict.ecal.endcap.outOfTime.sigmas = 5;
  EXPECT_FALSE(isOutOfTime(-10, {}));
  EXPECT_TRUE(isOutOfTime(-10, strict));
  EXPECT_FALSE(isOutOfTime(-6.2F, strict));  // with the barrel's terms it would be
}

TEST_P(ImperfectEcal, ACrystalsTimeConstantIsAdded) {
  Detector detector = wholeDetector();
  const uint32_t cell = barrelCell(100, 5);
  detector.ecal.timeConstants[cell] = 6;
  Sketch sketch(1);
  sketch.addPhoton(cell, 80);
  const Channels channels = sketch.read({}, detector);
  EXPECT_NEAR(run(*engineWith({}, detector), channels.view()).clusters.time.at(0), 0, 1.5);
  EXPECT_NE(flagsAt(reconstruct(channels.view()), cell) & ecal::kSpike, 0);
}

TEST_P(ImperfectEcal, ClustersFollowATableOfPositions) {
  Detector detector = wholeDetector();
  for (const uint32_t cell : detector.ecal.cells) {
    detector.ecal.positions.push_back({cell, placeOf(cell).eta + 0.07F, placeOf(cell).phi - 0.09F});
  }
  const auto engine = engineWith({}, detector);
  for (const uint32_t cell : awkwardCells()) {
    Sketch sketch(cell);
    sketch.addPhoton(cell, 50);
    const Channels channels = sketch.read();
    const auto nominal = reconstruct(channels.view()).clusters, moved = run(*engine, channels.view()).clusters;
    EXPECT_EQ(moved.energy.at(0), nominal.energy.at(0));
    EXPECT_NEAR(moved.eta[0], nominal.eta[0] + 0.07, 1e-3);
    EXPECT_NEAR(angleBetween(moved.phi[0], nominal.phi[0]), -0.09, 1e-3);
    EXPECT_NEAR(moved.et[0] * std::cosh(moved.eta[0]) / moved.energy[0], 1, 0.01);
  }
}

TEST_P(ImperfectEcal, FramesWithImpossibleGainsAreFlaggedAndCounted) {
  // A digit is a gain id; S is saturation at full scale, and z at a count of 0.
  const std::vector<std::pair<std::string, bool>> frames{
      {"1111222221", false}, {"1111222211", true}, {"1112333333", false}, {"2222211111", false},
      {"2222111111", true},  {"1112233332", true}, {"1113SSSSS3", false}, {"111zzzzz11", false},
      {"11113SS333", false}, {"11113zz333", true}, {"11113S1111", true},  {"1111SSzSSS", true},
      {"11SSSSSSSS", true},  {"zzzzzzzzzz", true}, {"111111111S", false}};
  for (const auto& [gains, bad] : frames) {
    Channels channels;
    channels.addInTime(barrelCell(20, 50), 0);
    std::ranges::transform(gains, channels.words().begin(), [](char gain) -> uint16_t {
      return gain == 'S' ? ecal::kFullScale : gain == 'z' ? 0 : (gain - '0') << ecal::kGainShift | 1000;
    });
    const Outcome outcome = reconstruct(channels.view());
    EXPECT_EQ((outcome.ecalHits.flags.at(0) & ecal::kBadFrame) != 0, bad) << gains;
    EXPECT_EQ(outcome.ecal.badFrames, bad ? 1U : 0U) << gains;
    EXPECT_NE(outcome.ecalHits.amplitude[0], 0) << gains;
  }
}

TEST_P(ImperfectEcal, ABadFrameInAShowerCountsAsADeadCrystal) {
  Sketch sketch(1);
  sketch.addPhoton(barrelCell(60, 200), 50);
  Channels channels = sketch.read();
  const auto& ids = channels.digis.detid;
  const ptrdiff_t row = std::ranges::find(ids, ecal::detidOf(barrelCell(60, 199))) - ids.begin();
  std::ranges::fill(std::span(channels.digis.samples).subspan(row * ecal::kSamples, ecal::kSamples), 0);
  const Outcome stuck = reconstruct(channels.view()), masked = run(*engineWith({}, damaged()), channels.view());
  EXPECT_NEAR(leadingEt(stuck), 50, 5);
  EXPECT_EQ(stuck.clusters.et, masked.clusters.et);
  EXPECT_EQ(stuck.ecal.badFrames, 1U);
  EXPECT_EQ(masked.ecal.badFrames, 0U);
}

constexpr EcalFaults kManyFaults{
    .deadFraction = 0.01F, .noisyFraction = 0.002F, .stuckFraction = 0.002F, .clockShift = -3, .spikes = 50};

TEST(SimulatedEcalFaults, EachDoesWhatItSaysToTheSameCrystalsInEveryEvent) {
  const auto channelsOf = [](const EcalFaults& faults, uint64_t event, float gev) {
    Sketch sketch(event);
    std::ranges::fill(sketch.deposits.hard, gev);
    return sketch.read(faults);
  };
  const auto alive = channelsOf({.deadFraction = 0.1F}, 1, 1.5F).digis.detid;
  EXPECT_NEAR(alive.size(), 0.9 * 75'848, 100);
  EXPECT_EQ(alive, channelsOf({.deadFraction = 0.1F}, 2, 1.5F).digis.detid);
  const auto outcomeOf = [&](const EcalFaults& faults) { return runOnCpu(channelsOf(faults, 1, 0).view()); };
  const auto energetic = [&](const EcalFaults& faults) {
    return std::ranges::count_if(outcomeOf(faults).ecalHits.energy, [](float energy) { return energy > 1; });
  };
  EXPECT_EQ(energetic({}), 0);
  EXPECT_NEAR(energetic({.spikes = 100}), 105, 30);
  EXPECT_GT(energetic({.noisyFraction = 0.04F}), 20);
  EXPECT_NEAR(outcomeOf({.stuckFraction = 0.002F}).ecal.badFrames, 0.625 * 152, 20);  // those stuck at gain id 0
}

TEST_P(ImperfectEcal, AllFaultsAtOnceLeaveThePhotonAndTheSameBits) {
  Sketch sketch(1);
  sketch.addPileUp(30);
  sketch.addPhoton(barrelCell(70, 70), 60);
  const Channels channels = sketch.read(kManyFaults, damaged());
  const Outcome outcome = run(*engineWith({}, damaged()), channels.view());
  EXPECT_NEAR(leadingEt(outcome), 60, 3);
  EXPECT_LT(outcome.clusters.et.at(1), 12);
  EXPECT_TRUE(sameBytes(outcome, run(*makeShuffledEngine({}, 1, damaged()), channels.view())));
}

TEST_P(ImperfectEcal, AsManyOddFramesFailAsInCmssw) {
  const auto folder = sharedPath("data/ecal");
  if (!exists(folder)) GTEST_SKIP() << folder << " is missing";
  EXPECT_EQ(reconstruct(Contents(folder / "channels.csv").event(0)).ecal.badFrames, 0U);
  EXPECT_EQ(reconstruct(Contents(folder / "odd_channels.csv").event(0)).ecal.badFrames, 116U);
}

TEST_P(ImperfectEcal, TheShippedMenuTakesTheShowersAndNoFault) {
  const auto folder = sharedPath("data/imperfect");
  if (!exists(folder)) GTEST_SKIP() << folder << " is missing";
  const Config config = loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/menu.yaml", folder / "ecal_masks.yaml"}, {});
  const auto engine = engineWith(config.physics, loadDetector(config));
  Stream& stream = *engine->streams().front();
  trigger::Trigger trigger(config.menu, config.physics);
  for (const auto& [name, expected] :
       {std::pair{"early", 30}, {"in_time", 30}, {"late", 30}, {"real", 22}, {"stuck", 0}, {"hot", 0}}) {
    const Contents input(folder / (std::string("ecal_") + name + ".csv"));
    int photons = 0;
    for (size_t i = 0; i < input.records.size(); ++i) {
      stream.launch({&input.event(i), 1});
      stream.collect([&](const ResultView& result) {
        const trigger::Decision& decision = trigger.decide({}, {}, result, 0).decision;
        const auto paths = decision.pathNames();
        photons += decision.passed(std::ranges::find(paths, "SinglePhoton") - paths.begin());
        EXPECT_EQ(result.ecal.summary.sumEt > 1, expected > 0) << name << ", event " << i;
      });
    }
    EXPECT_EQ(photons, expected) << name;
  }
}

}  // namespace
}  // namespace hairtrigger::test
