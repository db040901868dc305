// Events that have broken other trigger software. Each is followed by a good one, which must not notice.
#include <random>

#include "tests/failures/trial.hpp"

namespace hairtrigger::test {
namespace {

using testing::HasSubstr;

constexpr uint32_t kRows = 160, kColumns = 416;

class HostileEvents : public TrialOnEveryBackend {
 protected:
  using Check = std::function<void(const Result&)>;

  void begin(const std::string& yaml = "", const Arguments& more = {}) {
    configureMenu(yaml);
    start(GetParam(), more);
    consumer.emplace(output);
    post(good());  // its result shows that the consumer has subscribed, which the error stream does not wait for
    consumer->await("result", sent);
  }

  void attempt(const std::string& name, const EventView& event, const std::string& status, const Check& check = {}) {
    attemptAlone(name, event, status, check);
    post(good());
  }

  void attemptAlone(const std::string& name, const EventView& event, const std::string& status, const Check& check) {
    cases_.push_back({name, status, check});
    post(encode({.id = {1, 1, cases_.size()}}, event));
  }

  void judge() {
    const auto results = consumer->await("result", sent);
    size_t failed = 0;
    for (const Message& message : results) {
      if (message.envelope.id.event == kGood) continue;
      const auto& [name, status, check] = cases_.at(message.envelope.id.event - 1);
      SCOPED_TRACE(name);
      EXPECT_EQ(statusText(resultOf(message).view.summary.flags), status);
      if (check) check(resultOf(message));
      failed += (resultOf(message).view.summary.flags & errorFlags({})) != 0 ? 1 : 0;
    }
    expectAllPublished(*daemon);
    EXPECT_EQ(consumer->finish(), 0);
    EXPECT_EQ(consumer->size("error"), failed);
    expectSound(results);
  }

  static Check counts(uint32_t EventSummary::* count, uint32_t least, uint32_t most) {
    return [=](const Result& result) {
      EXPECT_THAT(result.view.summary.*count, testing::AllOf(testing::Ge(least), testing::Le(most)));
    };
  }
  static Check counts(uint32_t EventSummary::* count, uint32_t exactly) { return counts(count, exactly, exactly); }

  std::optional<Consumer> consumer;

 private:
  struct Case {
    std::string name, status;
    Check check;
  };

  std::vector<Case> cases_;
};

INSTANTIATE_TEST_SUITE_P(, HostileEvents, testing::Values(Backend::cpu, Backend::cuda), backendName);

/// A quiet collision, and these pixels of one module.
Digis withModuleLit(const std::function<bool(uint32_t row, uint32_t column)>& isLit) {
  Digis digis = test::collisions(0).digis;
  uint32_t module = 0;
  while (std::ranges::count(digis.module, module) > 0) ++module;
  for (uint32_t i = 0; i < kRows * kColumns; ++i) {
    if (isLit(i % kRows, i / kRows)) addDigi(digis, module, i % kRows, i / kRows);
  }
  return digis;
}

/// Clusters of four pixels, spread over the fourth layer.
Digis crowdedLayer(uint32_t pixels) {
  const auto modules = std::ranges::equal_range(detector().modules, 3U, {}, &Module::layer);
  const auto first = static_cast<uint32_t>(modules.begin() - detector().modules.begin());
  Digis digis;
  for (uint32_t i = 0; i < pixels; ++i) {
    const uint32_t place = i / 4 / modules.size();
    addDigi(digis, first + i / 4 % modules.size(), place % 16 * 10 + i % 2, place / 16 * 10 + i / 2 % 2);
  }
  return digis;
}

Hits tracksFrom(float z, int count, Hits hits = {}) {
  for (int i = 0; i < count; ++i) addTrack(hits, {.phi = 0.31 * i + z, .cotTheta = 0.9 * i / count - 0.4, .zip = z});
  return hits;
}

TEST_P(HostileEvents, EmptyPartialAndHugeOnesLeaveNothingBehind) {
  begin();
  const Digis huge = crowdedLayer(301'000);
  const Check nothing = [](const Result& result) {
    EXPECT_EQ(result.view.summary, EventSummary{});
    EXPECT_EQ(result.view.ecal.summary, ecal::Summary{});
  };

  for (int round = 0; round < 2; ++round) {
    attempt("empty", {}, "ok", nothing);
    attempt("pixels alone", test::collisions(0).rawView(), "ok",
            [](const Result& r) { EXPECT_EQ(r.view.ecal.summary.hits, 0); });
    attempt("ECAL alone", shower.view(), "ok", counts(&EventSummary::hits, 0));
    if (round == 0) attemptAlone("huge", viewOf(huge), "ok", counts(&EventSummary::hits, 75'250));
  }
  judge();
}

TEST_P(HostileEvents, LimitsHoldToTheItemHoweverSmallTheBuffers) {
  begin("limits: {digis: 20000, hits: 4000, tracks: 300, ecal_channels: 500, ecal_clusters: 5}", {"engine.room=0.001"});
  for (const int excess : {-1, 0, 1}) {
    const auto status = [&](const char* flag) { return excess > 0 ? flag : "ok"; };
    Digis digis;
    for (int i = 0; i < 20'000 + excess; ++i) addDigi(digis, i / 100, i % 10, i / 10 % 10);
    attempt("digis", viewOf(digis), status("too_many_digis"));
    attempt("hits", viewOf(crowdedLayer(4 * (4000 + excess))), status("too_many_hits"));
    attempt("tracks", viewOf(tracksFrom(0, 300 + excess)), status("too_many_tracks"));
    Channels channels, showers;
    for (int i = 0; i < 500 + excess; ++i) channels.addInTime(i, 0);
    attempt("channels", channels.view(), status("too_many_channels"));
    for (int i = 0; i < 5 + excess; ++i) showers.addInTime(80 * 360 + 50 * i, 80);
    attempt("clusters", showers.view(), status("too_many_clusters"));
  }
  judge();
}

TEST_P(HostileEvents, ANoisyModuleCostsAtMostItself) {
  begin();
  const EventSummary quiet = runOnCpu(test::collisions(0).digiView()).summary;
  const auto plus = [&](uint32_t hits) { return counts(&EventSummary::hits, quiet.hits + hits); };
  attempt("8,000 pixels", viewOf(withModuleLit([](auto, auto column) { return column < 50; })), "ok", plus(1));
  attempt("1,300 clusters",
          viewOf(withModuleLit([](auto row, auto column) { return row % 8 == 0 && column % 4 == 0 && column < 260; })),
          "ok", plus(1300));
  attempt("a snake", viewOf(withModuleLit([](auto row, auto column) {
            return row % 8 == 0 || column == row / 8 % 2 * (kColumns - 1);
          })),
          "ok", plus(1));
  attempt("a checkerboard", viewOf(withModuleLit([](auto row, auto column) { return (row + column) % 2 == 0; })),
          "noisy_module", plus(0));
  attempt("fully lit", viewOf(withModuleLit([](auto, auto) { return true; })), "noisy_module", plus(0));
  judge();
}

TEST_P(HostileEvents, OddAndImpossiblePixelsAreCounted) {
  begin("masks: {modules: [700]}");
  for (const std::vector<uint32_t>& adcs : {std::vector{90U, 200U}, {200U, 90U}, std::vector(10'000, 200U)}) {
    Digis digis;
    for (const uint32_t adc : adcs) addDigi(digis, 9, 9, 9, adc);
    attempt("repeats", viewOf(digis), "duplicate_pixels", counts(&EventSummary::duplicatePixels, adcs.size() - 1));
  }
  Digis corner, outside, masked;
  addDigi(corner, 0, 0, 0, 255);
  addDigi(corner, 0, 1, 0, 0);
  attempt("the first pixel", viewOf(corner), "ok", counts(&EventSummary::hits, 1));
  addDigi(outside, 0xFFFF, 0, 0);
  addDigi(outside, 3, kRows, 0);
  addDigi(outside, 3, 0, kColumns);
  attempt("no such pixel", viewOf(outside), "dropped_words", counts(&EventSummary::droppedWords, 3));
  for (uint32_t i = 0; i < kRows * kColumns; ++i) addDigi(masked, 700, i % kRows, i / kRows);
  attempt("noisy, but masked", viewOf(masked), "ok", counts(&EventSummary::digis, 0));
  judge();
}

TEST_P(HostileEvents, BrokenFragmentsAreNamed) {
  begin();
  constexpr uint32_t kHeader = 0x5U << 28, kTrailer = 0xAU << 28, kAnother = 1U << 3;
  const uint32_t fed = detector().feds.front();
  const auto fragment = [&](const std::vector<uint32_t>& words) {
    return RawData{{fed}, {static_cast<uint32_t>(words.size())}, words};
  };
  const auto endless = [&](uint32_t low, uint32_t high) {
    std::vector<uint32_t> words;
    for (int i = 0; i < 5000; ++i) words.insert(words.end(), {low | kAnother, high});
    return fragment(words);
  };
  const std::string bad = "bad_fragment|missing_fed";
  attempt("length 0", viewOf(fragment({fed << 8, kHeader, 0, kTrailer})), bad);
  attempt("length past the end", viewOf(fragment({fed << 8, kHeader, 0, kTrailer | 0xFFFFFF})), bad);
  attempt("cut short", viewOf(fragment({fed << 8})), bad);
  attempt("endless headers", viewOf(endless(fed << 8, kHeader)), bad);
  attempt("endless trailers", viewOf(endless(0, kTrailer | 5000)), bad);
  attempt("no such link or chip",
          viewOf(fragment({fed << 8, kHeader, 49U << 26 | 1 << 21, 1 << 26 | 24 << 21, 0, kTrailer | 3})),
          "dropped_words|missing_fed", counts(&EventSummary::droppedWords, 2));

  std::mt19937 random(1);
  RawData raw = test::collisions(0).raw;
  const auto scramble = [&](const auto& change) {
    auto first = raw.words.begin();
    for (const uint32_t size : raw.size) change(std::span(std::exchange(first, first + size) + 2, size - 4));
    return viewOf(raw);
  };
  attempt("shuffled", scramble([&](auto words) { std::ranges::shuffle(words, random); }), "ok",
          counts(&EventSummary::tracks, runOnCpu(viewOf(test::collisions(0).raw)).summary.tracks));
  attempt("random", scramble([&](auto words) { std::ranges::generate(words, random); }), "fed_error|dropped_words");
  judge();
}

TEST_P(HostileEvents, DegenerateHitsGiveFiniteTracksOrNone) {
  begin();
  const auto track = [](const Trajectory& path, const std::vector<uint32_t>& layers, int copies = 1) {
    Hits hits;
    for (int i = 0; i < copies; ++i) addTrack(hits, path, layers);
    return hits;
  };
  const auto tracks = [](uint32_t count) { return counts(&EventSummary::tracks, count); };
  attempt("one hit", viewOf(track({}, {0})), "ok", tracks(0));
  attempt("one layer", viewOf(track({}, {1}, 100)), "ok", tracks(0));
  attempt("no doublet", viewOf(track({.zip = 20}, {0, 3})), "ok", tracks(0));
  attempt("no innermost layer", viewOf(track({}, {1, 2, 3})), "ok", tracks(1));
  attempt("coincident", viewOf(track({}, {0, 1, 2, 3}, 3)), "ok", counts(&EventSummary::tracks, 1, 3));

  Hits straight = track({.invPt = 0, .cotTheta = 0}, {0, 1, 2, 3});
  straight.varXLocal = straight.varYLocal = Vector<float>(4, 0);
  attempt("straight, with no errors", viewOf(straight), "ok", [](const Result& result) {
    EXPECT_THAT(std::vector(result.view.tracks.pt.begin(), result.view.tracks.pt.end()),
                testing::ElementsAre(testing::Gt(1e4)));
  });
  for (const float value : {NAN, INFINITY, -INFINITY}) {
    Hits hits = track({}, {0, 1, 2, 3}, 2);
    hits.x[4] = hits.y[5] = hits.z[6] = hits.varYLocal[7] = value;
    attempt("not finite", viewOf(hits), "dropped_words", tracks(1));
  }
  attempt("all at one z", viewOf(tracksFrom(0, 100)), "ok", counts(&EventSummary::vertices, 1));
  attempt("vertices that touch", viewOf(tracksFrom(1e-5F, 50, tracksFrom(0, 50))), "ok",
          counts(&EventSummary::vertices, 1));
  judge();
}

TEST_P(HostileEvents, TheLongestChainOfTheLayerGraphIsFollowedToItsEnd) {
  begin(
      "tracks: {max_zip: 20, doublets: {max_z0: 20}, layer_pairs: [{inner: 0, outer: 1}, {inner: 1, outer: 2},"
      " {inner: 2, outer: 3}, {inner: 2, outer: 4}, {inner: 4, outer: 5}, {inner: 5, outer: 6}]}");
  Hits hits;
  for (const auto& [layer, r] : {std::pair{0, 3.F}, {1, 6.75F}, {2, 10.7F}, {4, 11.8F}, {5, 13.8F}, {6, 15.95F}}) {
    addHit(hits, layer, {r, 0, 4 * r - 16.5F});
  }
  attempt("six layers", viewOf(hits), "ok", [](const Result& result) { EXPECT_EQ(result.view.tracks.hits.size(), 6); });
  judge();
}

TEST_P(HostileEvents, ANarrowConeIsCutOffAndFlagged) {
  begin();
  simulation::Random random(1, 0);
  Hits cone;
  for (int i = 0; i < 2000; ++i) {
    addTrack(cone, {.phi = random.normal(0.003F), .invPt = random.normal(0.05F), .cotTheta = random.normal(0.003F)});
  }
  attempt("a cone", viewOf(cone), "search_limit", counts(&EventSummary::hits, 8000));
  judge();
}

TEST_P(HostileEvents, BadChannelsCostOnlyThemselves) {
  begin();
  Channels bad = shower;
  EcalDigis& digis = bad.digis;
  digis.sampleCount.assign(digis.detid.size(), ecal::kSamples);
  for (const auto& [detid, samples] : {std::pair{7U, 10},
                                       {ecal::detidOf(1), 10},
                                       {ecal::detidOf(1), 10},
                                       {ecal::detidOf(2), 9},
                                       {ecal::detidOf(3), 0}}) {
    digis.detid.push_back(detid);
    digis.sampleCount.push_back(samples);
    digis.samples.insert(digis.samples.end(), samples, 1 << ecal::kGainShift | 3000);
  }
  attempt("unknown, repeated and short", bad.view(), "dropped_channels", [](const Result& result) {
    const ecal::Summary& sums = result.view.ecal.summary;
    EXPECT_THAT((std::array{sums.unknownCrystals, sums.repeatedCrystals, sums.wrongSampleCounts, sums.clusters}),
                testing::ElementsAre(1, 2, 2, 1));
  });
  // Flat and alternating samples, at each pair of gains.
  Channels patterns;
  for (uint32_t i = 0; i < 64; ++i) {
    patterns.addInTime(100 * 360 + i, 0);
    for (uint32_t sample = 0; sample < ecal::kSamples; ++sample) {
      const uint32_t code = sample % 2 == 0 ? i % 8 : i / 8;
      patterns.words()[sample] = code / 2 << ecal::kGainShift | code % 2 * ecal::kFullScale;
    }
  }
  attempt("flat and alternating", patterns.view(), "ok");
  judge();
}

TEST_P(HostileEvents, ASaturatedTevShowerFiresTheMenu) {
  begin();
  const Check fires = [](const Result& result) {
    const auto names = result.decision.pathNames();
    EXPECT_TRUE(result.decision.accepted(std::ranges::find(names, "SinglePhoton") - names.begin()));
    ASSERT_FALSE(result.view.ecal.clusters.energy.empty());
    EXPECT_GT(result.view.ecal.clusters.energy.front(), 900);
  };
  for (const float eta : {0.02F, 0.7F, -1.4F, 1.7F, -2.4F}) {
    for (const float energy : {1000.F, 2500.F, 4000.F, 6500.F}) {
      attempt(fmt::format("{} GeV at eta {}", energy, eta), photon(energy / std::cosh(eta), eta, energy).view(), "ok",
              fires);
    }
  }
  for (uint32_t sample = 0; sample < ecal::kSamples; ++sample) {
    for (const uint16_t word : {0U, ecal::kFullScale}) {
      Channels channels = photon(1200, 0.3F, 1);
      // The hottest crystal has the lowest gain, and most counts.
      uint16_t* hottest = channels.digis.samples.data();
      for (size_t i = 0; i < channels.digis.samples.size(); i += ecal::kSamples) {
        uint16_t* words = &channels.digis.samples[i];
        if (words[ecal::kPeakSample] > hottest[ecal::kPeakSample]) hottest = words;
      }
      hottest[sample] = word;
      attempt(fmt::format("sample {} saturated as {}", sample, word), channels.view(), "ok", fires);
    }
  }
  judge();
}

TEST_P(HostileEvents, AMovedBeamIsMeasuredAndTheUpdateAppliesBetweenEvents) {
  constexpr uint64_t kCount = 30;
  constexpr float kShift = 0.1F;
  constexpr uint16_t kNoisy = 700;
  begin("sections: {linger_seconds: 0}");
  Detector elsewhere = wholeDetector();
  elsewhere.pixel.beamSpot.x = kShift;
  const simulation::Simulator simulator(elsewhere, {}, {.pileup = 2, .subdetectors = kPixels});
  const auto postSection = [&](uint32_t section) {
    for (uint64_t number = 1; number <= kCount; ++number) {
      Digis digis = simulator.event(number).digis;
      for (uint32_t i = 0; number == 1 && i < kRows * kColumns; ++i) addDigi(digis, kNoisy, i % kRows, i / kRows);
      post(encode({.id = {1, section, section * kCount + number}}, viewOf(digis)));
    }
  };
  postSection(1);
  const std::string before = save(folder / "before.yaml", contentOf(config));
  consumer->await("result", sent);
  configureMenu(
      fmt::format("sections: {{linger_seconds: 0}}\nbeam_spot: {{x: {}}}\nmasks: {{modules: [{}]}}", kShift, kNoisy));
  (*daemon)->signal(SIGHUP);
  postSection(2);  // under either
  daemon->awaitLog("reloaded");
  postSection(3);
  const auto results = consumer->await("result", sent);
  expectAllPublished(*daemon);

  const auto served = bytesByEvent(results);
  const auto stale = bytesByEvent(processed(sentEvents, before));
  const auto fresh = bytesByEvent(processed(sentEvents, config));
  std::map<uint32_t, uint32_t> tracks, flags;
  for (const Message& message : results) {
    const auto [run, section, event] = message.envelope.id;
    EXPECT_TRUE((section < 3 && served.at(event) == stale.at(event)) ||
                (section > 1 && served.at(event) == fresh.at(event)))
        << event;
    tracks[section] += resultOf(message).view.summary.tracks;
    flags[section] |= resultOf(message).view.summary.flags;
  }
  EXPECT_GT(tracks[1], 0.8 * tracks[3]);
  EXPECT_NE(flags[1] & bit(Flag::noisyModule), 0);
  EXPECT_EQ(flags[3] & bit(Flag::noisyModule), 0);
  for (const Message& message : consumer->await("summary", 3)) {
    const auto& beam = std::get<SectionSummary>(message.body).beamSpot;
    EXPECT_TRUE(beam.valid);
    EXPECT_NEAR(beam.position.x, kShift, 0.005);
  }
}

struct WrongSettings : Trial {};

TEST_F(WrongSettings, AreRefusedBeforeReady) {
  for (const auto& [yaml, cause] : std::map<std::string, std::string>{
           {"field: 0", "config.yaml:1: field: expected a number from 0.1"},
           {"field: .nan", "config.yaml:1: field: expected a number"},
           {"field: 2\nfield: 2", "config.yaml:2: field: given twice"},
           {"beam_spot: {x: 10}", "config.yaml:1: beam_spot.x: expected a number from -2 to 2"},
           {"tracks.layer_pairs: [{inner: 0, outer: 1}, {inner: 1, outer: 2}, {inner: 2, outer: 0}]", "cycle"}}) {
    configure(yaml);
    Program refused(serve());
    EXPECT_EQ(refused.wait(), 2);
    EXPECT_THAT(refused.log(), testing::AllOf(HasSubstr(cause), Not(HasSubstr("ready:"))));
  }
}

struct GpuMemory : Trial {
  void SetUp() override {
    if (!whyNoCuda().empty()) GTEST_SKIP() << "no usable GPU: " << whyNoCuda();
  }
};

TEST_F(GpuMemory, TooLittleIsToldWithAllThatIsNeeded) {
  Program refused(serve({"engine.backend=cuda", "engine.streams=64", "engine.max_batch=1024"}));
  EXPECT_EQ(refused.wait(), 1);
  EXPECT_THAT(refused.log(), testing::AllOf(HasSubstr("MiB in all"), Not(HasSubstr("ready:"))));
}

TEST_F(GpuMemory, IsAllReservedBeforeReady) {
  start(Backend::cuda, {"engine.room=0.001"});
  const double atReady = metric("gpu_memory_used_bytes");
  Consumer consumer(output);
  post(good());
  post(encode({.id = {1, 1, 1}}, viewOf(crowdedLayer(301'000))));
  post(encode({.id = {1, 1, 2}}, shower.view()));
  consumer.await("result", sent);
  EXPECT_GT(atReady, 0);
  EXPECT_LE(metric("gpu_memory_used_bytes"), atReady);
}

}  // namespace
}  // namespace hairtrigger::test
