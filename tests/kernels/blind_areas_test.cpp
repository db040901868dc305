// Tracks through masked modules, masked chips and links that are off.
#include "config/config.hpp"
#include "config/detector/masks.hpp"
#include "simulation/simulator.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(BlindAreas);

constexpr float kHolePhi = -1, kHoleWidth = 1;

Detector withHoleIn(const std::vector<uint32_t>& layers) {
  Detector conditions = wholeDetector();
  Masks masks;
  for (uint32_t i = 0; const Module& module : detector().modules) {
    const bool inside = std::abs(std::atan2(module.centre.y, module.centre.x) - kHolePhi) < kHoleWidth / 2;
    if (inside && std::ranges::count(layers, module.layer) > 0) masks.modules.push_back(i);
    ++i;
  }
  applyMasks(masks, conditions);
  return conditions;
}

int countWith(uint8_t hits, const Outcome& outcome) {
  return static_cast<int>(std::ranges::count(outcome.tracks.hitCount, hits));
}

TEST_P(BlindAreas, TwoHitsMakeATrackWhereTwoLayersAreMaskedAndNowhereElse) {
  for (const std::vector<uint32_t>& layers : {std::vector{0U, 1U}, {2U, 3U}}) {
    SCOPED_TRACE(layers[0]);
    const Detector conditions = withHoleIn(layers);
    const auto engine = engineWith({}, conditions);
    int all = 0, found = 0;
    for (uint64_t number = 0; number < 20; ++number) {
      const EventView event = collisions(50, number).rawView();
      const Outcome clean = reconstruct(event),
                    holed = number == 0 ? reconstruct(event, conditions) : run(*engine, event);
      EXPECT_EQ(countWith(2, clean), 0);
      for (size_t i = 0; i < holed.tracks.pt.size(); ++i) {
        EXPECT_TRUE(holed.tracks.hitCount[i] > 2 || std::abs(holed.tracks.phi[i] - kHolePhi) < 0.8 * kHoleWidth);
      }
      for (size_t i = 0; clean.tracks.pt.at(i) > 2; ++i) {
        if (std::abs(clean.tracks.phi[i] - kHolePhi) > 0.3 || std::abs(clean.tracks.eta[i]) > 1.2) continue;
        ++all;
        found += holed.hasTrackLike(clean, i);
      }
    }
    ASSERT_GE(all, 30);
    EXPECT_GE(2 * found, all);
  }
}

TEST_P(BlindAreas, ALoneStiffParticleOfASoftCollisionIsFoundInAHole) {
  for (const std::vector<uint32_t>& layers : {std::vector{0U, 1U}, {2U, 3U}}) {
    Hits hits;
    for (int i = 0; i < 30; ++i) addTrack(hits, {.phi = 0.1 * i, .invPt = 1});
    addTrack(hits, {.phi = kHolePhi, .invPt = 0.02});
    EXPECT_EQ(countWith(2, reconstruct(viewOf(hits), withHoleIn(layers))), 1) << layers[0];
  }
}

TEST_P(BlindAreas, OneMaskedLayerOrAMinimumOfThreeGivesNoTrackOfTwoHits) {
  EXPECT_EQ(countWith(2, reconstruct(collisions(50).rawView(), withHoleIn({3}))), 0);
  Settings settings;
  settings.tracks.minHits = 3;
  EXPECT_EQ(countWith(2, reconstruct(collisions(50).rawView(), withHoleIn({2, 3}), settings)), 0);
}

Settings allowingNoHole() {
  Settings settings;
  settings.tracks.cost.hole = 100;
  return settings;
}

TEST_P(BlindAreas, AMaskedChipIsNoHole) {
  Masks masks;
  for (uint32_t i = 0; const Module& module : detector().modules) {
    for (uint32_t chip = 0; chip < 8 && module.layer == 2; ++chip) masks.chips.push_back({i, chip});
    ++i;
  }
  Detector masked = wholeDetector();
  applyMasks(masks, masked);
  const Outcome known = reconstruct(collisions(50).rawView(), masked, allowingNoHole());
  const Outcome unknown = reconstruct(viewOf(known.hits), wholeDetector(), allowingNoHole());
  EXPECT_GT(countWith(3, known), countWith(3, unknown) + 30);
  EXPECT_TRUE(sameObjects(reconstruct(viewOf(known.hits), masked, allowingNoHole()), known));
}

TEST_P(BlindAreas, ALinkThatIsStuckOrTimesOutIsNoHole) {
  for (const simulation::ReadoutFaults faults : {simulation::ReadoutFaults{.stuckLinks = 0.2F}, {.timeOuts = 600}}) {
    const auto event =
        simulation::Simulator(wholeDetector(), {},
                              {.subdetectors = kPixels, .faults = {.misalignment = {}, .pixel = faults, .ecal = {}}})
            .event(0);
    const Outcome told = reconstruct(event.rawView(), wholeDetector(), allowingNoHole());
    const Outcome untold = reconstruct(event.digiView(), wholeDetector(), allowingNoHole());
    EXPECT_GT(told.summary.inactiveLinks, 300U);
    EXPECT_EQ(told.summary.hits, untold.summary.hits);
    EXPECT_GT(countWith(3, told), countWith(3, untold) + 15);
  }
}

}  // namespace
}  // namespace hairtrigger::test
