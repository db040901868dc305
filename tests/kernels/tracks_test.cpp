// Tracks from known paths, degenerate hits, and what the settings of the selection mean.
#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "simulation/simulator.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(Tracks);

/// The most hits that two tracks have in common.
int mostSharedHits(const Outcome& outcome) {
  std::map<uint32_t, std::vector<size_t>> tracksOnHit;
  std::map<std::pair<size_t, size_t>, int> shared;
  int most = 0;
  for (size_t track = 0; const Chain& chain : outcome.chains()) {
    for (const uint32_t hit : chain) {
      for (const size_t other : tracksOnHit[hit]) most = std::max(most, ++shared[{other, track}]);
      tracksOnHit[hit].push_back(track);
    }
    ++track;
  }
  return most;
}

TEST_P(Tracks, HaveTheParametersOfTheirPathAllRoundTheBeam) {
  for (int step = -8; step <= 8; ++step) {
    SCOPED_TRACE(step);
    const Trajectory path{step * std::numbers::pi / 8, 0.002 * step, step % 2 == 0 ? 0.9 : -0.2, 0.1 * step,
                          -0.7 * step};
    Hits hits;
    addTrack(hits, path);
    const Outcome outcome = reconstruct(viewOf(hits));
    ASSERT_EQ(outcome.chains(), (std::vector<Chain>{{0, 1, 2, 3}}));
    EXPECT_NEAR(outcome.tracks.charge[0] / outcome.tracks.pt[0], path.invPt, 1e-4);
    EXPECT_NEAR(std::remainder(outcome.tracks.phi[0] - path.phi, 2 * std::numbers::pi), 0, 1e-5);
    EXPECT_NEAR(outcome.tracks.eta[0], std::asinh(path.cotTheta), 1e-5);
    EXPECT_NEAR(outcome.tracks.tip[0], path.tip, 1e-5);
    EXPECT_NEAR(outcome.tracks.zip[0], path.zip, 1e-5);
  }
}

TEST_P(Tracks, AStraightOneIsKeptAtVeryHighPtEvenIfItsHitsClaimNoError) {
  for (const Fit fit : {Fit::brokenLine, Fit::riemann}) {
    Settings settings;
    settings.tracks.fit = fit;
    settings.tracks.hitErrors = {{0.F}, {0.F}, {0.F}, {0.F}};
    const auto engine = engineWith(settings);
    for (const float variance : {1e-6F, 1e-30F}) {  // 0 would ask for the sensor's
      Hits hits;
      addTrack(hits, {.invPt = 0, .cotTheta = 0});
      hits.varXLocal = hits.varYLocal = Vector<float>(4, variance);
      const Outcome outcome = run(*engine, viewOf(hits));
      ASSERT_EQ(outcome.summary.tracks, 1U);
      EXPECT_GT(outcome.tracks.pt[0], 1e4);
    }
  }
}

TEST_P(Tracks, CoincidentHitsGiveNoCopiesOfATrack) {
  Hits hits;
  for (int copy = 0; copy < 3; ++copy) addTrack(hits, {});
  const Outcome outcome = reconstruct(viewOf(hits));
  EXPECT_GE(outcome.summary.tracks, 1U);
  EXPECT_LE(mostSharedHits(outcome), static_cast<int>(TrackSettings{}.moreHits.maxSharedHits));
  EXPECT_TRUE(sameBytes(outcome, run(*makeShuffledEngine({}), viewOf(hits))));
}

TEST_P(Tracks, TooFewHitsGiveNoneAndNoFlag) {
  for (const std::vector<uint32_t>& layers : {std::vector{0U}, {2U}, {0U, 1U}, {1U, 2U}, {0U, 3U}}) {
    Hits hits;
    addTrack(hits, {}, layers);
    EXPECT_EQ(reconstruct(viewOf(hits)).summary, EventSummary{.hits = static_cast<uint32_t>(layers.size())});
  }
  Hits oneLayer;
  for (int i = 0; i < 500; ++i) addTrack(oneLayer, {.phi = 0.1 * i}, {1});
  EXPECT_EQ(reconstruct(viewOf(oneLayer)).summary, EventSummary{.hits = 500});
}

TEST_P(Tracks, StartFurtherOutIfTheInnermostLayerIsDead) {
  const Digis& all = collisions(10).digis;
  Digis digis;
  for (size_t i = 0; i < all.module.size(); ++i) {
    if (detector().modules[all.module[i]].layer > 0)
      addDigi(digis, all.module[i], all.row[i], all.column[i], all.adc[i]);
  }
  const uint32_t withEveryLayer = reconstruct(viewOf(all)).summary.tracks;
  EXPECT_GT(withEveryLayer, 50U);
  EXPECT_GT(reconstruct(viewOf(digis)).summary.tracks, withEveryLayer / 2);
}

TEST_P(Tracks, FromBDecaysAreFoundWithATipOfOneMillimetre) {
  constexpr int kParticles = 200;
  constexpr float kTip = 0.1F;
  simulation::Random random(1, 0);
  std::vector<simulation::Particle> particles;
  for (int i = 0; i < kParticles; ++i) {
    const float phi = random.azimuth();
    const float tip = kTip * random.sign();
    particles.push_back({{tip * std::sin(phi), -tip * std::cos(phi), random.normal(3)},
                         simulation::momentumOf(random.uniform(1, 10), random.uniform(-1, 1), phi),
                         random.sign()});
  }
  const auto event = simulation::Simulator(wholeDetector(), {}, {.hitLoss = 0}).event(0, particles);
  const TrackColumns<Vector> tracks = reconstruct(event.rawView()).tracks;
  int findable = 0, found = 0;
  for (const simulation::TrueParticle& particle : event.truth.particles) {
    if (particle.vertex == simulation::kSecondary || particle.layers < 4) continue;
    ++findable;
    for (size_t i = 0; i < tracks.pt.size(); ++i) {
      found += tracks.hitCount[i] >= 4 && std::abs(tracks.phi[i] - particle.phi) < 0.01 &&
               std::abs(tracks.eta[i] - particle.eta) < 0.01 && std::abs(tracks.tip[i] - particle.tip) < 0.03;
    }
  }
  ASSERT_GT(findable, kParticles / 2);
  EXPECT_GE(found, 0.96 * findable);
}

TEST(TrackSettings, TracksObeyTheCutsAndComeByFallingPt) {
  Settings settings;
  settings.tracks.threeHits = {.minPt = 0.8F, .maxTip = 0.01F, .maxChi2Ndof = 1, .maxSharedHits = 0};
  settings.tracks.moreHits = {.minPt = 0.6F, .maxTip = 0.02F, .maxChi2Ndof = 2, .maxSharedHits = 0};
  settings.tracks.chi2Scale = {1};
  settings.tracks.maxZip = 4;
  const Outcome outcome = runOnCpu(collisions(50).rawView(), settings);
  const TrackColumns<Vector>& tracks = outcome.tracks;
  ASSERT_GT(tracks.pt.size(), 100U);
  EXPECT_TRUE(std::ranges::is_sorted(tracks.pt, std::greater()));
  EXPECT_EQ(mostSharedHits(outcome), 0);
  for (size_t i = 0; i < tracks.pt.size(); ++i) {
    const TrackCuts& cuts = tracks.hitCount[i] == 3 ? settings.tracks.threeHits : settings.tracks.moreHits;
    EXPECT_TRUE(tracks.pt[i] >= cuts.minPt && std::abs(tracks.tip[i]) <= cuts.maxTip &&
                tracks.chi2Ndof[i] <= cuts.maxChi2Ndof && std::abs(tracks.zip[i]) <= settings.tracks.maxZip)
        << "track " << i;
  }
}

TEST(TrackSettings, MinQualityDropsTheLowerLevelsAndChangesNoOtherTrack) {
  const auto withAtLeast = [](Quality quality) {
    Settings settings;
    settings.tracks.minQuality = quality;
    return runOnCpu(collisions(50).rawView(), settings);
  };
  const Outcome all = withAtLeast(Quality::loose);
  for (const Quality quality : {Quality::tight, Quality::highPurity}) {
    const auto level = static_cast<uint8_t>(quality);
    EXPECT_GT(std::ranges::count(all.tracks.quality, level - 1), 0);
    std::vector<Chain> expected;
    for (size_t i = 0; const Chain& chain : all.chains()) {
      if (all.tracks.quality[i++] >= level) expected.push_back(chain);
    }
    EXPECT_FALSE(expected.empty());
    EXPECT_EQ(withAtLeast(quality).chains(), expected);
  }
}

TEST(TrackSettings, FitHitsChoosesTheHitsOfALongTrackThatCount) {
  const auto ptWith = [](FitHits choice, size_t moved) {
    const std::array<std::pair<uint32_t, double>, 5> crossings{{{0, 3}, {1, 6.75}, {4, 10.5}, {5, 13}, {6, 15.8}}};
    Hits hits;
    for (const auto& [layer, r] : crossings) {
      const auto [x, y, z] = Trajectory{.invPt = 0.2, .cotTheta = 3}.at(r);
      addHit(hits, layer, {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
    }
    if (moved < crossings.size()) hits.y[moved] += 1e-3F;
    Settings settings;
    settings.tracks.fitHits = choice;
    const Outcome outcome = runOnCpu(viewOf(hits), settings);
    EXPECT_EQ(outcome.tracks.hitCount, Vector<uint8_t>{5});
    return outcome.tracks.pt;
  };
  constexpr size_t kNoHit = 5;
  for (const auto& [choice, unused] :
       {std::pair{FitHits::all, kNoHit}, {FitHits::firstFour, 4}, {FitHits::spreadFour, 2}}) {
    const Vector<float> unmoved = ptWith(choice, kNoHit);
    for (size_t hit = 0; hit < kNoHit; ++hit) EXPECT_EQ(ptWith(choice, hit) == unmoved, hit == unused) << hit;
  }
}

/// What makeEngine says against these pairs; empty if it takes them.
std::string refusalOf(const LayerPairs& pairs, uint32_t minHits = 3, size_t layers = detector().layers.size()) {
  PixelDetector conditions = detector();
  conditions.layers.resize(layers);
  Settings settings;
  settings.tracks.layerPairs = pairs;
  settings.tracks.minHits = minHits;
  try {
    makeEngine({conditions, wholeDetector().ecal}, settings, smallEngine(Backend::cpu));
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "";
}

TEST(LayerGraph, OneThatCannotWorkIsRefusedWithItsReason) {
  using testing::IsSubstring;
  EXPECT_PRED_FORMAT2(IsSubstring, "cycle", refusalOf({{0, 1}, {1, 2}, {2, 0}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "cycle", refusalOf({{0, 1}, {1, 2}, {2, 2}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "lacks", refusalOf({{0, 1}, {1, 10}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "twice", refusalOf({{0, 1}, {1, 2}, {0, 1}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "min_inner_z", refusalOf({{0, 1}, {1, 2, 0.05F, 1, -1}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "min_hits", refusalOf({{0, 1}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "min_hits", refusalOf({{0, 1}, {1, 2}}, 4));
}

TEST(LayerGraph, APathMayHaveSixteenLayersButNotSeventeen) {
  LayerPairs pairs;
  for (; pairs.count < 15; ++pairs.count) pairs.items[pairs.count] = {pairs.count, pairs.count + 1};
  EXPECT_EQ(refusalOf(pairs, 16, 17), "");
  pairs.items[pairs.count++] = {15, 16};
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "more than 16 layers", refusalOf(pairs, 16, 17));
}

TEST_P(Tracks, TheLongestPathThroughThePairsIsFollowedToItsEnd) {
  const std::array<std::pair<uint32_t, float>, 6> crossings{
      {{0, 3}, {1, 6.75F}, {2, 10.7F}, {4, 11.8F}, {5, 13.8F}, {6, 15.95F}}};
  Hits hits;
  for (const auto& [layer, r] : crossings) addHit(hits, layer, {r, 0, 4 * r - 16.5F});
  Settings settings;
  settings.tracks.layerPairs = {{0, 1}, {1, 2}, {2, 4}, {4, 5}, {5, 6}};
  settings.tracks.doublets.maxZ0 = settings.tracks.maxZip = 20;
  EXPECT_EQ(run(*engineWith(settings), viewOf(hits)).chains(), (std::vector<Chain>{{0, 1, 2, 3, 4, 5}}));
}

}  // namespace
}  // namespace hairtrigger::test
