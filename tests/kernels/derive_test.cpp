// Derived layer pairs and cuts, against particles that the simulator follows through the modules.
#include <algorithm>

#include "config/config.hpp"
#include "kernels/context.hpp"
#include "simulation/simulator.hpp"
#include "tests/kernels/harness.hpp"
#include "tests/support/files.hpp"
#include "tests/support/small_barrel.hpp"

namespace hairtrigger::test {
namespace {

using simulation::transverse;

struct TrueHit {
  uint32_t layer;
  Point at;
};
using TrueTrack = std::vector<TrueHit>;

class Derived : public testing::TestWithParam<std::string> {
 protected:
  Derived() {
    const TemporaryFolder folder;
    const std::string yaml = GetParam() == "phase2"   ? contentOf(HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml")
                             : GetParam() == "barrel" ? kSmallBarrel
                                                      : "";
    config =
        loadConfig({save(folder / "a.yaml", yaml)},
                   {"tracks.layer_pairs=auto", "tracks.triplets={max_bend: auto, max_tip: auto}",
                    "tracks.doublets={min_pt: 0.6, max_z0: 10, max_skipped_layers: 1}", "beam_spot={x: 0.1, z: 1}"});
    conditions = loadDetector(config);
    derived = makeContext(conditions, config.physics, [](const void*, size_t) { return nullptr; }).settings.tracks;
  }

  /// Muons from the beam, of which half have the lowest pT. Each keeps its first hit in a layer.
  [[nodiscard]] std::vector<TrueTrack> muons(const PerLayer& material) const {
    simulation::Random random(1, 0);
    std::vector<simulation::Particle> particles(3000);
    for (auto& particle : particles) {
      const float pt = random.chance(0.5F) ? 0.61F : 0.61F / random.uniform(0.02F, 1);
      particle = {{0, 0, random.uniform(-10, 10)},
                  simulation::momentumOf(pt, random.uniform(-4, 4), random.azimuth()),
                  random.sign(),
                  simulation::kMuonMass,
                  simulation::kSecondary};
    }
    const simulation::Simulator simulator(conditions, config.physics,
                                          {.hitLoss = 0, .subdetectors = kPixels, .model = {.material = material}});
    const simulation::Truth truth = simulator.event(0, particles).truth;
    std::vector<TrueTrack> tracks(truth.particles.size());
    for (const simulation::Crossing& crossing : truth.crossings) {
      const Module& module = conditions.pixel.modules[crossing.module];
      TrueTrack& track = tracks[crossing.particle];
      if (std::ranges::count(track, module.layer, &TrueHit::layer) > 0) continue;
      track.push_back(
          {module.layer, module.centre + crossing.x * module.ex + crossing.y * module.ey - conditions.pixel.beamSpot});
    }
    return tracks;
  }

  [[nodiscard]] View<LayerPair> pairs() const {
    return View<LayerPair>(derived.layerPairs.items).first(derived.layerPairs.count);
  }

  Config config;
  Detector conditions;
  TrackSettings derived;
};
INSTANTIATE_TEST_SUITE_P(, Derived, testing::Values("phase1", "phase2", "barrel"),
                         [](const auto& name) { return name.param; });

TEST_P(Derived, WindowsHoldTrueDoubletsAndLittleMore) {
  size_t doublets = 0, held = 0, starts = 0;
  std::vector<float> widest(pairs().size());
  std::vector<size_t> uses(pairs().size());
  const std::vector<TrueTrack> tracks = muons({1e-5F});
  for (const TrueTrack& track : tracks) {
    for (size_t i = 1; i < track.size(); ++i, ++doublets) {
      const auto [inner, a] = track[i - 1];
      const auto [outer, b] = track[i];
      const auto pair = std::ranges::find(pairs(), std::pair(inner, outer),
                                          [](const LayerPair& p) { return std::pair(p.inner, p.outer); });
      if (pair == pairs().end()) continue;
      const float turn = std::abs(std::atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y));
      held += turn <= pair->maxDeltaPhi && a.z >= pair->minInnerZ && a.z <= pair->maxInnerZ &&
              transverse(b) - transverse(a) <= pair->maxDeltaR;
      starts += i == 1 && pair->startsTrack;
      const size_t row = pair - pairs().begin();
      widest[row] = std::max(widest[row], turn);
      ++uses[row];
    }
  }
  ASSERT_GT(doublets, 3000U);
  EXPECT_GT(held, 0.995 * doublets);  // the rest went through gaps in two layers running
  EXPECT_GT(starts, 0.995 * tracks.size());
  for (size_t row = 0; row < uses.size(); ++row) {
    if (uses[row] < 200) continue;
    EXPECT_LT(pairs()[row].maxDeltaPhi, 2 * widest[row]) << row;
  }
}

TEST_P(Derived, TripletCutsKeepScatteredTracks) {
  size_t triplets = 0, kept = 0, keptByATenth = 0;
  for (const TrueTrack& track : muons(config.simulation.model.material)) {
    for (size_t i = 2; i < track.size(); ++i, ++triplets) {
      const Point a = track[i - 2].at, b = track[i - 1].at, c = track[i].at;
      const double dr = transverse(c) - transverse(a), dz = c.z - a.z;
      const double bend = std::abs(dr * (b.z - a.z) - dz * (transverse(b) - transverse(a))) / std::hypot(dr, dz) / dr;
      const double ux = b.x - a.x, uy = b.y - a.y, vx = c.x - a.x, vy = c.y - a.y;
      const double u2 = ux * ux + uy * uy, v2 = vx * vx + vy * vy, area = 2 * (ux * vy - uy * vx);
      const double toCentreX = (vy * u2 - uy * v2) / area, toCentreY = (ux * v2 - vx * u2) / area;
      const double tip = std::abs(std::hypot(a.x + toCentreX, a.y + toCentreY) - std::hypot(toCentreX, toCentreY));
      const double share = std::max(bend / derived.triplets.maxBend.orLast(track[i - 1].layer),
                                    tip / derived.triplets.maxTip.orLast(track[i - 2].layer));
      kept += share < 1;
      keptByATenth += share < 0.1;
    }
  }
  EXPECT_GT(kept, 0.97 * triplets);
  EXPECT_LT(keptByATenth, 0.5 * triplets);
}

}  // namespace
}  // namespace hairtrigger::test
