// The configurations for other collisions and detectors, on simulated events.
#include <algorithm>
#include <cmath>

#include "config/config.hpp"
#include "simulation/simulator.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

constexpr const char* kHeavyIon = HAIRTRIGGER_SOURCE_DIR "/config/heavy_ion.yaml";
constexpr const char* kPhase2 = HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml";

class Preset {
 public:
  explicit Preset(const std::vector<std::string>& files, const std::vector<std::string>& overrides = {})
      : config_(loadConfig(files, overrides)), detector_(loadDetector(config_)) {}

  [[nodiscard]] simulation::Event event(uint64_t number) const {
    const simulation::Defaults& defaults = config_.simulation;
    return simulation::Simulator(detector_, config_.physics,
                                 {.pileup = defaults.pileup.value_or(0),
                                  .signal = defaults.signal,
                                  .subdetectors = kPixels,
                                  .model = defaults.model})
        .event(number);
  }

  [[nodiscard]] Outcome resultOn(Backend backend, const EventView& event) const {
    return run(*makeEngine(detector_, config_.physics, smallEngine(backend)), event);
  }

  /// It must need no second try, and equal that of scalar code with shuffled loops.
  [[nodiscard]] Outcome reconstruct(Backend backend, const EventView& event) const {
    EXPECT_FALSE(asksForRoom(event, config_.physics, 1, detector_));
    Outcome outcome = resultOn(backend, event);
    EXPECT_EQ(outcome.summary.flags, 0U);
    EXPECT_TRUE(sameBytes(outcome, run(*makeShuffledEngine(config_.physics, 1, detector_), event)));
    return outcome;
  }

 private:
  Config config_;
  Detector detector_;
};

bool matches(const TrackColumns<Vector>& tracks, size_t i, const simulation::TrueParticle& particle) {
  return std::abs(tracks.eta[i] - particle.eta) < 0.01F && std::abs(tracks.phi[i] - particle.phi) < 0.02F &&
         std::abs(tracks.zip[i] - particle.zip) < 5 * tracks.sigmaZip[i];
}

/// The share of the collisions' particles above 0.9 GeV that have a track with their parameters.
double efficiency(const simulation::Truth& truth, const TrackColumns<Vector>& tracks, float minEta, float maxEta) {
  double wanted = 0, found = 0;
  for (const simulation::TrueParticle& particle : truth.particles) {
    const float eta = std::abs(particle.eta);
    if (particle.vertex < 0 || particle.pt < 0.9F || particle.layers < 3 || eta < minEta || eta > maxEta) continue;
    size_t i = 0;
    while (i < tracks.pt.size() && !matches(tracks, i, particle)) ++i;
    ++wanted;
    found += i < tracks.pt.size();
  }
  return found / wanted;
}

/// The share of the stiffest thousand tracks that have no particle's parameters.
double strayShare(const simulation::Truth& truth, const TrackColumns<Vector>& tracks) {
  const size_t count = std::min<size_t>(tracks.pt.size(), 1000);
  double strays = 0;
  for (size_t i = 0; i < count; ++i) {
    strays += std::ranges::none_of(truth.particles, [&](const auto& particle) { return matches(tracks, i, particle); });
  }
  return strays / static_cast<double>(count);
}

ON_EVERY_BACKEND(Presets);

TEST_P(Presets, AHeavyIonCollisionGivesItsTracksAndOneVertex) {
  const Preset preset({kHeavyIon});
  const simulation::Event event = preset.event(0);
  const Outcome outcome = preset.reconstruct(GetParam(), event.rawView());
  EXPECT_GT(outcome.summary.hits, 100'000U);
  EXPECT_GT(efficiency(event.truth, outcome.tracks, 0, 2.5F), 0.93);
  EXPECT_LT(strayShare(event.truth, outcome.tracks), 0.05);
  ASSERT_EQ(outcome.summary.vertices, 1U);
  EXPECT_NEAR(outcome.vertices.z[0], event.truth.vertexZ[0], 1e-3);
}

TEST_P(Presets, Phase2GivesLongTracksOutToTheLastDisk) {
  const Preset preset({kPhase2});
  const simulation::Event event = preset.event(0);
  const Outcome outcome = preset.reconstruct(GetParam(), event.digiView());
  EXPECT_GT(outcome.summary.hits, 80'000U);
  EXPECT_GT(efficiency(event.truth, outcome.tracks, 0, 2.5F), 0.9);
  EXPECT_GT(efficiency(event.truth, outcome.tracks, 2.5F, 4), 0.9);
  EXPECT_GE(std::ranges::max(outcome.tracks.hitCount), 11);
  EXPECT_LT(strayShare(event.truth, outcome.tracks), 0.05);
}

TEST(Phase2, TheCostOfHolesRemovesShortFakesInTheDisks) {
  const simulation::Event event = Preset({kPhase2}, {"simulation.pileup=100"}).event(0);
  const auto straysWith = [&](const std::string& weight) {
    const Preset preset({kPhase2},
                        {"tracks.cost.extra_hit=-20", "tracks.min_hits=4", "tracks.cost.long_hole=" + weight});
    return strayShare(event.truth, preset.resultOn(Backend::cpu, event.digiView()).tracks);
  };
  EXPECT_LT(straysWith("6"), 0.7 * straysWith("0"));
}

TEST_P(Presets, ATrackThroughFifteenLayersMakesFewChainsAndIsFittedWithEveryHit) {
  constexpr int kLayers = 15;
  std::string barrel;
  for (int i = 0; i < kLayers; ++i) {
    barrel += (i == 0 ? "{" : ", {") + std::string("sensor: s, modules: 1, ladders: ") + std::to_string(16 + 8 * i) +
              std::string(", radius: ") + std::to_string(4 + 2 * i) + "}";
  }
  Hits hits;
  for (int i = 0; i < kLayers; ++i) {
    const auto [x, y, z] = Trajectory{}.at(4 + 2 * i);
    forEachColumn([](const char*, auto& column) { column.emplace_back(); }, hits);
    hits.module.back() = kByLayer + i;
    hits.x.back() = static_cast<float>(x);
    hits.y.back() = static_cast<float>(y);
    hits.z.back() = static_cast<float>(z);
  }
  for (const std::string fit : {"broken_line", "riemann"}) {
    const Preset preset(
        {}, {"detector.id=deep",
             "detector.sensors=[{name: s, rows: 200, columns: 2000, thickness: 0.02, pitch_x: 0.01, pitch_y: 0.02}]",
             "detector.barrel=[" + barrel + "]", "tracks.layer_pairs=auto", "tracks.fishbone.shortcuts=true",
             "limits.candidates=100", "tracks.fit=" + fit});
    const Outcome exact = preset.reconstruct(GetParam(), viewOf(hits));
    ASSERT_EQ(exact.tracks.hitCount, Vector<uint8_t>{kLayers});
    EXPECT_NEAR(exact.tracks.pt[0], 2, 1e-3);
    for (int i = 0; i < kLayers; ++i) {
      Hits moved = hits;
      moved.z[i] += 0.002F;
      const Outcome outcome = preset.resultOn(Backend::cpu, viewOf(moved));
      ASSERT_EQ(outcome.tracks.hitCount, Vector<uint8_t>{kLayers});
      EXPECT_GT(outcome.tracks.chi2Ndof[0], 10 * exact.tracks.chi2Ndof[0]) << fit << ", hit " << i;
    }
  }
}

ON_EVERY_BACKEND(OneVertex);

TEST_P(OneVertex, KeepsTheTracksOfTheBusiestCollisionWhereverItIs) {
  Settings settings;
  settings.tracks.oneVertex.enabled = true;
  const auto engine = engineWith(settings);
  EXPECT_TRUE(sameBytes(run(*engine, {}), {}));
  for (const double z : {-11.5, 0., 3.21, 11.5}) {
    Hits hits;
    for (int i = 0; i < 12; ++i)
      addTrack(hits, {.phi = 0.5 * i - 3, .cotTheta = 0.1 * i - 0.6, .zip = i % 3 == 0 ? 2 : z});
    const Outcome outcome = run(*engine, viewOf(hits));
    EXPECT_EQ(outcome.summary.tracks, 8U);
    for (const float zip : outcome.tracks.zip) EXPECT_NEAR(zip, z, 1e-3);
  }
}

}  // namespace
}  // namespace hairtrigger::test
