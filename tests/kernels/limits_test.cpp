// Up to a limit an event gives its full result. Past it, a flag says so, and the next event is unaffected.
#include <cmath>
#include <numbers>

#include "simulation/random.hpp"
#include "tests/kernels/harness.hpp"
#include "tests/support/faulty_device.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(HardLimits);

using Limit = uint32_t Limits::*;

/// The lowest value of a limit at which the event raises no flag on the CPU.
uint32_t leastThatSuffices(Limit limit, const EventView& event) {
  Settings settings;
  uint32_t tooLow = 0, enough = 1U << 20;
  while (enough - tooLow > 1) {
    settings.limits.*limit = (tooLow + enough) / 2;
    (runOnCpu(event, settings).summary.flags == 0 ? enough : tooLow) = settings.limits.*limit;
  }
  return enough;
}

Hits oneTrack() {
  Hits hits;
  addTrack(hits, {});
  return hits;
}

TEST_P(HardLimits, OnInputSizesHoldToTheItem) {
  constexpr uint32_t kHits = 100, kPerModule = 60, kDigis = 110;
  Settings settings;
  settings.limits = {.digis = kDigis, .modulePixels = kPerModule, .hits = kHits};
  const auto engine = engineWith(settings);
  const auto pixels = [](uint32_t count, uint32_t modules, uint32_t spacing) {
    Digis digis;
    for (uint32_t i = 0; i < count; ++i) addDigi(digis, i % modules, 5, i / modules * spacing);
    return digis;
  };
  const auto expectOnlyAbove = [&](int excess, const EventView& event, const EventSummary& refusal) {
    const Outcome full = runOnCpu(event);
    EXPECT_TRUE(sameBytes(run(*engine, event), excess > 0 ? Outcome{refusal, {}, {}, {}} : full));
  };
  for (const int excess : {1, 0, -1}) {
    SCOPED_TRACE(excess);
    expectOnlyAbove(excess, viewOf(pixels(kDigis + excess, 4, 1)), {.flags = bit(Flag::tooManyDigis)});
    const Digis apart = pixels(kHits + excess, 4, 2);
    expectOnlyAbove(excess, viewOf(apart), {.flags = bit(Flag::tooManyHits), .digis = kHits + 1});
    expectOnlyAbove(excess, viewOf(runOnCpu(viewOf(apart)).hits), {.flags = bit(Flag::tooManyHits)});
    const Digis crowded = pixels(kPerModule + excess, 1, 2);
    expectOnlyAbove(excess, viewOf(crowded), {.flags = bit(Flag::noisyModule)});
    expectOnlyAbove(excess, viewOf(runOnCpu(viewOf(crowded)).hits), {.flags = bit(Flag::noisyModule)});
  }
  EXPECT_EQ(run(*engine, collisions(0).rawView()).summary, EventSummary{.flags = bit(Flag::tooManyDigis)});
}

TEST_P(HardLimits, OnTheSearchTripAtTheSameCountOnEveryBackEnd) {
  const EventView event = collisions(0).rawView();
  const Outcome full = runOnCpu(event);
  const Hits next = oneTrack();
  Settings justEnough;
  for (int index = 0; const Limit limit :
                      {&Limits::doublets, &Limits::triplets, &Limits::candidates, &Limits::steps, &Limits::tracks}) {
    SCOPED_TRACE(index++);
    justEnough.limits.*limit = leastThatSuffices(limit, event);
    Settings settings;
    settings.limits.*limit = justEnough.limits.*limit - 1;
    Outcome hitsOnly{full.summary, full.hits, {}, {}};
    hitsOnly.summary.flags = bit(limit == &Limits::tracks ? Flag::tooManyTracks : Flag::searchLimit);
    hitsOnly.summary.tracks = hitsOnly.summary.vertices = 0;
    if (limit == &Limits::candidates || limit == &Limits::tracks) hitsOnly.calibration = full.calibration;
    const auto engine = engineWith(settings);
    const std::vector<Outcome> outcomes = run(*engine->streams().front(), std::array{event, viewOf(next)});
    EXPECT_TRUE(sameBytes(outcomes.at(0), hitsOnly));
    EXPECT_TRUE(sameBytes(outcomes.at(1), runOnCpu(viewOf(next))));
    EXPECT_TRUE(sameBytes(run(*makeShuffledEngine(settings), event), hitsOnly));
  }
  EXPECT_EQ(justEnough.limits.tracks, full.summary.tracks);
  EXPECT_TRUE(sameBytes(run(*engineWith(justEnough), event), full));
  EXPECT_TRUE(sameBytes(run(*makeShuffledEngine(justEnough), event), full));
}

TEST(Room, IsAskedForOnlyIfItCanHelp) {
  const auto asks = [](const Limits& limits, float room) {
    Settings settings;
    settings.limits = limits;
    return asksForRoom(collisions(10).rawView(), settings, room);
  };
  EXPECT_FALSE(asks({}, 1));
  EXPECT_TRUE(asks({}, 0.01F));
  EXPECT_FALSE(asks({.hits = 100}, 0.01F));
  for (const Limit limit :
       {&Limits::doublets, &Limits::triplets, &Limits::candidates, &Limits::steps, &Limits::tracks}) {
    Limits limits;
    limits.*limit = 10;
    EXPECT_FALSE(asks(limits, 1));
  }
}

TEST(Room, GrowsUntilEventsAreNoLongerRedone) {
  EngineOptions options = smallEngine(Backend::cpu);
  options.room = 0.1F;
  int launches = 0;
  const auto engine = FaultyDevice::engine(wholeDetector(), {}, options, [&] { return ++launches, Mishap::none; });
  const Outcome expected = runOnCpu(collisions(10).rawView());
  std::vector<int> tries;
  for (int i = 0; i < 7; ++i) {
    EXPECT_TRUE(sameBytes(run(*engine, collisions(10).rawView()), expected));
    tries.push_back(std::exchange(launches, 0));
  }
  EXPECT_EQ(tries.front(), 2);
  EXPECT_EQ(tries.back(), 1);
}

TEST_P(HardLimits, LetHalfAMillionDigisThroughAndLeaveNothingBehind) {
  const Outcome huge = reconstruct(collisions(530).rawView());
  ASSERT_GE(huge.summary.digis, 500'000U);
  EXPECT_EQ(huge.summary.flags, 0U);
  EXPECT_GT(huge.summary.hits, 65'535U);
  EXPECT_GT(huge.summary.tracks, 3000U);
  EXPECT_GT(huge.summary.vertices, 20U);
  EXPECT_TRUE(sameBytes(reconstruct({}), {}));
  EXPECT_TRUE(sameBytes(reconstruct(collisions(0).rawView()), runOnCpu(collisions(0).rawView())));
}

TEST_P(HardLimits, LetMoreTracksThroughThanFifteenBitsCount) {
  constexpr int kAround = 200, kAlong = 170;
  Hits hits;
  for (int around = 0; around < kAround; ++around) {
    for (int along = 0; along < kAlong; ++along) {
      addTrack(hits, {.phi = 2 * std::numbers::pi * around / kAround,
                      .invPt = 0.1 + 0.002 * along,
                      .cotTheta = 3. * along / kAlong - 1.5,
                      .zip = 0.001 * around - 0.1});
    }
  }
  Settings settings;
  settings.tracks.minHits = 4;
  settings.tracks.doublets = {.pairCount = 13, .maxZ0 = 0.11F, .minPt = 2};
  settings.tracks.triplets.maxTip = {0.01F};
  settings.vertices.minHits = 5;
  const EventSummary summary = run(*engineWith(settings), viewOf(hits)).summary;
  EXPECT_EQ(summary, (EventSummary{.hits = 4 * kAround * kAlong, .tracks = kAround * kAlong}));
}

/// Each track shares its first or last hit with the next, whose tip is larger, so each one's fate hangs on all before.
Hits rowOfRivals(int tracks) {
  constexpr double kFirst = kBarrelRadii.front(), kLast = kBarrelRadii.back();
  Hits hits;
  for (int i = 0; i < tracks; ++i) {
    const int firstStep = (i + 1) / 2, lastStep = i / 2;
    for (uint32_t layer = 0; layer < 4; ++layer) {
      if (i > 0 && layer == (i % 2 == 0 ? 0 : 3)) continue;
      const double r = kBarrelRadii.at(layer), sag = 5e-6 * (i + 1) * (r - kFirst) * (kLast - r);
      const double z = 0.15 * std::lerp(firstStep, lastStep, (r - kFirst) / (kLast - kFirst)) - 7.5;
      addHit(hits, layer, {static_cast<float>(r), static_cast<float>(sag), static_cast<float>(z)});
    }
  }
  return hits;
}

TEST_P(HardLimits, ALongRowOfRivalTracksIsSettledAndALongerOneFlagged) {
  Settings settings = patatrackSettings();
  settings.tracks.minHits = 4;
  settings.tracks.triplets.maxBend = {1e-4F};
  settings.tracks.moreHits.maxSharedHits = 0;
  const auto engine = engineWith(settings);
  EXPECT_EQ(run(*engine, viewOf(rowOfRivals(100))).summary.tracks, 50U);
  EXPECT_EQ(run(*engine, viewOf(rowOfRivals(200))).summary,
            (EventSummary{.flags = bit(Flag::searchLimit), .hits = 601}));
}

TEST_P(HardLimits, StopTheSearchInADenseConeAndSpareItsNeighbours) {
  simulation::Random random(1, 0);
  Hits cone;
  for (int i = 0; i < 2000; ++i) {
    addTrack(cone, {.phi = random.normal(0.003F), .invPt = random.normal(0.05F), .cotTheta = random.normal(0.003F)});
  }
  const EventView usual = collisions(10).rawView();
  const auto outcomes = run(*defaultEngine().streams().front(), std::array{usual, viewOf(cone), usual});
  EXPECT_EQ(outcomes.at(1).summary, (EventSummary{.flags = bit(Flag::searchLimit), .hits = 8000}));
  EXPECT_TRUE(sameBytes(outcomes.at(0), runOnCpu(usual)));
  EXPECT_TRUE(sameBytes(outcomes.at(2), outcomes.at(0)));
}

}  // namespace
}  // namespace hairtrigger::test
