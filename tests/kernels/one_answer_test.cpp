// An event's result depends on its content and the settings, and on nothing else.
#include <malloc.h>

#include <algorithm>
#include <future>
#include <numeric>
#include <random>
#include <thread>

#include "tests/kernels/harness.hpp"
#include "tests/support/faulty_device.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(OneAnswer);

/// Between them, these take every choice that the defaults do not.
std::vector<Settings> spreadOfSettings() {
  std::vector<Settings> all(5);
  all[1].tracks.fit = Fit::riemann;
  all[1].tracks.minQuality = Quality::loose;
  all[1].tracks.fishbone = {.early = false, .late = true};
  all[1].vertices.clustering = Clustering::dbscan;
  all[2].tracks.fitHits = FitHits::spreadFour;
  all[2].tracks.fishbone = {.early = false, .late = false};
  all[2].tracks.doublets.idealConditions = false;
  all[2].vertices.clustering = Clustering::iterative;
  all[2].vertices.minHits = 4;
  all[3].tracks.minHits = 4;
  all[3].tracks.doublets = {.pairCount = 13, .z0Cut = false, .ptCut = false, .sizeCut = false};
  all[3].tracks.fishbone = {.early = true, .late = true};
  all[3].tracks.minQuality = Quality::highPurity;
  all[3].vertices.clustering = Clustering::density;
  all[3].vertices.split = false;
  all[4] = patatrackSettings();
  return all;
}

/// Events of every kind and of unlike sizes.
struct Mixture {
  Hits hits = runOnCpu(collisions(10).rawView()).hits;
  std::vector<EventView> events;
  std::vector<Outcome> expected;

  Mixture() {
    const std::array kinds{collisions(50).rawView(),     EventView{},  collisions(0).digiView(),
                           collisions(50, 1).digiView(), viewOf(hits), collisions(10).rawView()};
    for (const EventView& event : kinds) expected.push_back(runOnCpu(event));
    for (int round = 0; round < 3; ++round) events.insert(events.end(), kinds.begin(), kinds.end());
  }

  void expectFrom(Stream& stream) const {
    const std::vector<Outcome> outcomes = run(stream, events);
    ASSERT_EQ(outcomes.size(), events.size());
    for (size_t i = 0; i < outcomes.size(); ++i) {
      EXPECT_TRUE(sameBytes(outcomes[i], expected[i % expected.size()])) << "event " << i;
    }
  }
};

template <class Columns>
Columns withShuffledRows(Columns columns) {
  forEachColumn([](const char*, auto& column) { std::ranges::shuffle(column, std::minstd_rand(1)); }, columns);
  return columns;
}

RawData withShuffledFragmentsAndWords(const RawData& raw) {
  std::minstd_rand random(1);
  std::vector<size_t> order(raw.fed.size());
  std::iota(order.begin(), order.end(), size_t{0});
  std::ranges::shuffle(order, random);
  RawData shuffled;
  for (const size_t i : order) {
    const auto first = raw.words.begin() + std::reduce(raw.size.begin(), raw.size.begin() + i);
    shuffled.fed.push_back(raw.fed[i]);
    shuffled.size.push_back(raw.size[i]);
    const auto header = shuffled.words.insert(shuffled.words.end(), first, first + raw.size[i]);
    std::shuffle(header + 2, shuffled.words.end() - 2, random);
  }
  return shuffled;
}

TEST_P(OneAnswer, EqualsScalarCodeWithShuffledLoopsUnderAnySettings) {
  for (int variant = 0; const Settings& settings : spreadOfSettings()) {
    SCOPED_TRACE(variant++);
    const auto engine = engineWith(settings);
    const auto shuffled = makeShuffledEngine(settings);
    for (const EventView& event : {collisions(50).rawView(), collisions(50, 1).digiView()}) {
      const Outcome outcome = run(*engine, event);
      EXPECT_EQ(outcome.summary.flags, 0U);
      EXPECT_GT(outcome.summary.vertices, 10U);
      EXPECT_TRUE(sameBytes(outcome, run(*shuffled, event)));
    }
  }
}

TEST_P(OneAnswer, OnAnyGrid) {
  for (const bool oneVertex : {false, true}) {
    Settings settings;
    settings.tracks.oneVertex.enabled = oneVertex;
    const Outcome expected = runOnCpu(collisions(50).rawView(), settings);
    EXPECT_GT(expected.summary.tracks, 20U);
    for (const GridRows grid : {GridRows::medium, GridRows::fine}) {
      settings.tracks.grid = grid;
      EXPECT_TRUE(sameBytes(run(*engineWith(settings), collisions(50).rawView()), expected));
    }
  }
}

TEST_P(OneAnswer, ForAnyBatchSizeAndAnyNumberOfStreamsAtOnce) {
  const Mixture mixture;
  for (const auto& [streams, batch] : {std::pair{1U, 1U}, {3U, 5U}, {2U, 32U}}) {
    EngineOptions options = smallEngine(GetParam());
    options.threads = options.streams = streams;
    options.maxBatch = batch;
    const auto engine = makeEngine(wholeDetector(), {}, options);
    ASSERT_EQ(engine->streams().size(), streams);
    std::vector<std::jthread> threads;
    for (const auto& stream : engine->streams()) threads.emplace_back([&] { mixture.expectFrom(*stream); });
  }
}

TEST_P(OneAnswer, HoweverLittleRoomAnEventGetsAtFirst) {
  const Mixture mixture;
  for (const float room : {1e-6F, 0.3F}) {
    EngineOptions options = smallEngine(GetParam());
    options.room = room;
    mixture.expectFrom(*makeEngine(wholeDetector(), {}, options)->streams().front());
  }
}

TEST_P(OneAnswer, AConsumerMayWaitForAnotherStreamWhileBothRedoTheirEvents) {
  EngineOptions options = smallEngine(GetParam());
  options.threads = options.streams = 2;
  options.room = 1e-6F;
  const EventView event = collisions(10).rawView();
  const Outcome expected = runOnCpu(event);
  std::vector<std::unique_ptr<Engine>> engines;
  engines.push_back(makeEngine(wholeDetector(), {}, options));
  engines.push_back(FaultyDevice::engine(wholeDetector(), {}, options, [] { return Mishap::none; }));
  for (const auto& engine : engines) {
    std::future<std::vector<Outcome>> other;
    const std::array others{collisions(0).rawView(), collisions(10, 1).rawView()};
    engine->streams()[0]->launch({&event, 1});
    engine->streams()[0]->collect([&](const ResultView& result) {
      other = std::async(std::launch::async, [&] { return run(*engine->streams()[1], others); });
      EXPECT_EQ(other.wait_for(std::chrono::minutes(5)), std::future_status::ready);
      EXPECT_TRUE(std::ranges::equal(result.tracks.pt, expected.tracks.pt));
    });
    EXPECT_EQ(other.get().size(), others.size());
  }
}

// As the room shrinks, one array after the other is the first to overflow.
TEST(Room, ChangesNoResultWhicheverArrayOverflows) {
  for (const Settings& settings : {Settings{}, patatrackSettings()}) {
    const EventView event = collisions(10).rawView();
    const Outcome expected = runOnCpu(event, settings);
    for (int step = 1; step <= 12; ++step) {
      EXPECT_TRUE(sameBytes(run(*makeShuffledEngine(settings, 1.F / static_cast<float>(step)), event), expected))
          << step;
    }
  }
}

TEST(FreshMemory, MayHoldAnyJunk) {
  for (const EventView& event : {EventView{}, collisions(10).rawView(), collisions(10).digiView()}) {
    const Outcome expected = runOnCpu(event);
    for (const int junk : {0x01, 0x80, 0xFE}) {
      mallopt(M_PERTURB, junk);  // NOLINT(concurrency-mt-unsafe): no other thread runs
      EXPECT_TRUE(sameBytes(runOnCpu(event), expected)) << junk;
    }
    mallopt(M_PERTURB, 0);  // NOLINT(concurrency-mt-unsafe)
  }
}

TEST_P(OneAnswer, ForAnyOrderOfFragmentsWordsAndDigis) {
  const simulation::Event& event = collisions(50);
  const Outcome expected = reconstruct(event.rawView());
  EXPECT_GT(expected.summary.tracks, 300U);
  EXPECT_TRUE(sameBytes(reconstruct(viewOf(withShuffledFragmentsAndWords(event.raw))), expected));
  EXPECT_TRUE(sameBytes(reconstruct(event.digiView()), expected));
  EXPECT_TRUE(sameBytes(reconstruct(viewOf(withShuffledRows(event.digis))), expected));
}

TEST_P(OneAnswer, FromHitsInAnyOrderWithOrWithoutGlobalPositions) {
  const Outcome expected = reconstruct(collisions(50).rawView());
  Hits hits = withShuffledRows(expected.hits);
  EXPECT_TRUE(sameObjects(reconstruct(viewOf(hits)), expected));
  hits.x = hits.y = hits.z = {};
  EXPECT_TRUE(sameObjects(reconstruct(viewOf(hits)), expected));
}

TEST_P(OneAnswer, WhetherOrNotHitsAreKept) {
  EngineOptions options = smallEngine(GetParam());
  options.keepHits = false;
  Outcome expected = reconstruct(collisions(10).rawView());
  expected.hits = {};
  EXPECT_TRUE(sameBytes(run(*makeEngine(wholeDetector(), {}, options), collisions(10).rawView()), expected));
}

}  // namespace
}  // namespace hairtrigger::test
