// What simulated events cannot show; commands_test.py checks the decisions on those.
#include "kernels/trigger/trigger.hpp"

#include <gmock/gmock.h>

#include <random>

#include "config/config.hpp"
#include "kernels/trigger/beam_spot.hpp"
#include "kernels/trigger/table.hpp"

namespace hairtrigger::trigger {
namespace {

using testing::ElementsAre;

Trigger triggerOf(const std::vector<std::string>& settings) {
  const Config config = loadConfig({}, settings);
  return {config.menu, config.physics};
}

/// Good tracks, which must be added by falling pT.
class Tracks {
 public:
  void add(float pt, float eta, float phi, float tip = 0, int32_t vertex = 0) {
    Row row{};
    std::tie(row.pt, row.eta, row.phi, row.tip, row.vertex) = std::tuple(pt, eta, phi, tip, vertex);
    row.sigmaTip = 0.004F;
    row.hitCount = 4;
    row.charge = 1;
    table_.insert(row, &Row::pt);
  }

  ResultView view(View<float> vertexZ = {}) {
    ResultView result;
    result.tracks = table_.columns();
    result.vertices = {.z = vertexZ, .weight = {}, .chi2 = {}, .ndof = {}, .sumPt2 = vertexZ};
    return result;
  }

 private:
  using Row = Table<TrackColumns>::Row;

  Table<TrackColumns> table_;
};

TEST(Trigger, WithoutPathsTheOutcomeIsEmpty) {
  Trigger trigger = triggerOf({});
  const Decision& decision = trigger.decide({}, {}, {}, 0).decision;
  EXPECT_TRUE(decision.names.empty());
  EXPECT_FALSE(decision.any());
}

TEST(Trigger, OneSeedMustBeSet) {
  Trigger trigger = triggerOf({"menu={Any: {}, Seeded: {l1_seeds: [3, 70]}}"});
  const auto seeded = [&](const std::vector<uint32_t>& bits) {
    const Decision& decision = trigger.decide({}, bits, {}, 0).decision;
    EXPECT_TRUE(decision.accepted(0));
    return decision.passed(1);
  };
  EXPECT_TRUE(seeded({8}));
  EXPECT_TRUE(seeded({0, 0, 64}));
  EXPECT_FALSE(seeded({}));
  EXPECT_FALSE(seeded({~8U, ~0U}));
}

TEST(Trigger, PrescalesKeepTheirShareIndependently) {
  Trigger trigger = triggerOf({"prescales.columns=[a, b]", "menu={A: {prescale: [10, 0]}, B: {prescale: [10, 1]}}"});
  std::array<int, 4> outcomes{};
  for (uint64_t event = 0; event < 100'000; event += 10) {  // a counter would keep all of these or none
    ++outcomes.at(trigger.decide({1, 1, event}, {}, {}, 0).decision.acceptedBits[0]);
    const Decision& other = trigger.decide({1, 1, event}, {}, {}, 1).decision;
    ASSERT_TRUE(other.passed(0) && !other.accepted(0) && other.accepted(1));
  }
  EXPECT_NEAR(outcomes[1], 900, 120);
  EXPECT_NEAR(outcomes[2], 900, 120);
  EXPECT_NEAR(outcomes[3], 100, 40);
}

TEST(Trigger, ALooseLegLeavesTheOnlyObjectOfATightOne) {
  Trigger trigger = triggerOf({"menu.A.require={objects: tracks, legs: [{min_pt: 1}, {min_pt: 10}]}"});
  Tracks tracks;
  tracks.add(20, 0, 0);
  EXPECT_FALSE(trigger.decide({}, {}, tracks.view(), 0).decision.any());
  tracks.add(2, 0, 0);
  EXPECT_THAT(trigger.decide({}, {}, tracks.view(), 0).decision.fired.objects, ElementsAre(1, 0));
}

TEST(Trigger, SoftTracksGetAnIsolationIfAPathCutsOnIt) {
  Tracks tracks;
  tracks.add(20, 1, 3.1F);
  tracks.add(3, 1, -3.1F);
  tracks.add(1, 0, 0);
  EXPECT_THAT(triggerOf({"menu.A={}"}).decide({}, {}, tracks.view(), 0).derived.trackIsolation, ElementsAre(3));
  Trigger trigger = triggerOf({"menu.A.require={objects: tracks, min_pt: 2, min_isolation: 20}"});
  const Outcome& outcome = trigger.decide({}, {}, tracks.view(), 0);
  EXPECT_THAT(outcome.derived.trackIsolation, ElementsAre(3, 20));
  EXPECT_THAT(outcome.decision.fired.objects, ElementsAre(1));
}

TEST(Trigger, ALargeEventIsSearchedToItsEndAndLeavesNoTrace) {
  Trigger trigger = triggerOf({"menu.A.require={objects: tracks, min_pair_delta_eta: 3}"});
  Tracks many, few;
  for (int i = 0; i < 2000; ++i) many.add(1, 0, 0);
  many.add(1, 2, 0);
  many.add(1, -2, 0);
  EXPECT_THAT(trigger.decide({}, {}, many.view(), 0).decision.fired.objects, ElementsAre(2000, 2001));
  few.add(1, 4, 0);
  EXPECT_FALSE(trigger.decide({}, {}, few.view(), 0).decision.any());
}

TEST(Trigger, ShowersAreSeenFromTheBeamSpot) {
  Trigger trigger = triggerOf({"menu.A={}"});
  for (const Point beam : {Point{}, Point{0.3F, -0.4F, 6}, Point{-0.5F, 0.2F, -4}}) {
    for (const auto& [eta, phi] : {std::pair{0.3F, 1.F}, {-1.2F, -3.14F}, {2.2F, 2.5F}, {-1.8F, -1.F}}) {
      // A straight line from the beam spot to the crystals' faces.
      const Point step{std::cos(phi), std::sin(phi), std::sinh(eta)};
      Point impact = beam;
      while (std::hypot(impact.x, impact.y) < 129 && std::abs(impact.z) < 317) impact = impact + 0.1F * step;
      Table<ecal::ClusterColumns> clusters;
      Table<ecal::ClusterColumns>::Row cluster{};
      cluster.et = cluster.energy = 1e5;  // so that its track does not bend
      cluster.eta = std::asinh(impact.z / std::hypot(impact.x, impact.y));
      cluster.phi = std::atan2(impact.y, impact.x);
      clusters.insert(cluster, &decltype(cluster)::et);
      const auto derived = [&](Tracks& tracks) {
        ResultView result = tracks.view();
        result.ecal.clusters = clusters.columns();
        result.beamSpot = beam;
        return trigger.decide({}, {}, result, 0).derived;
      };

      Tracks tracks;
      const auto photons = derived(tracks).photons;
      EXPECT_THAT(photons.eta, ElementsAre(testing::FloatNear(eta, 1e-3F)));
      EXPECT_THAT(photons.phi, ElementsAre(testing::FloatNear(phi, 3e-4F)));
      tracks.add(1000, eta, phi);
      const auto electrons = derived(tracks).electrons;
      EXPECT_THAT(electrons.deltaEta, ElementsAre(testing::FloatNear(0, 1e-3F)));
      EXPECT_THAT(electrons.deltaPhi, ElementsAre(testing::FloatNear(0, 3e-4F)));
    }
  }
}

/// One track in five is a fake, which lies around the assumed beam.
void addEvent(BeamSpotSums& sums, Point beam, Point assumed, uint32_t seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  const Point offset = beam - assumed;
  Tracks tracks;
  for (int i = 0; i < 200; ++i) {
    const float phi = std::uniform_real_distribution(-3.14F, 3.14F)(random);
    const float tip = offset.x * std::sin(phi) - offset.y * std::cos(phi) + 0.004F * normal(random);
    tracks.add(2, 0, phi, i % 5 == 0 ? 0.05F * normal(random) : tip, -1);
  }
  std::vector<float> z(30);
  for (float& value : z) value = offset.z + 4 * normal(random);
  ResultView result = tracks.view(z);
  result.beamSpot = assumed;
  sums.add(result);
}

constexpr Point kBeam{0.17F, -0.02F, 2};

TEST(BeamSpot, IsFoundAmongFakesAndAcrossAReload) {
  BeamSpotSums sums;
  for (uint32_t event = 0; event < 40; ++event) {
    addEvent(sums, kBeam, event < 20 ? Point{0.1F, 0.05F, 0} : Point{0.16F, -0.02F, 1}, event);
  }
  const BeamSpot spot = sums.fit();
  ASSERT_TRUE(spot.valid);
  EXPECT_NEAR(spot.error.x, 0.004 * std::sqrt(2. / (40 * 160)), 2e-5);
  EXPECT_NEAR(spot.position.x, kBeam.x, 4 * spot.error.x);
  EXPECT_NEAR(spot.position.y, kBeam.y, 4 * spot.error.y);
  EXPECT_NEAR(spot.position.z, kBeam.z, 4 * spot.error.z);
  EXPECT_NEAR(spot.widthZ, 4, 0.3);
}

TEST(BeamSpot, PullsHaveUnitWidthHoweverManyTracksShareAVertex) {
  constexpr int kSections = 100, kVertices = 40;
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (const int onHardVertex : {5, 200}) {
    double squares = 0;
    for (int section = 0; section < kSections; ++section) {
      Tracks tracks;
      for (int vertex = 0; vertex < kVertices; ++vertex) {
        const Point at = 0.0015F * Point{normal(random), normal(random), 0};
        for (int i = 0; i < (vertex % 10 == 0 ? onHardVertex : 5); ++i) {
          const float phi = std::uniform_real_distribution(-3.14F, 3.14F)(random);
          tracks.add(2, 0, phi, at.x * std::sin(phi) - at.y * std::cos(phi) + 0.004F * normal(random), vertex);
        }
      }
      BeamSpotSums lane, all;
      lane.add(tracks.view(std::vector<float>(kVertices)));
      all.merge(lane);
      const BeamSpot spot = all.fit();
      squares += std::pow(spot.position.x / spot.error.x, 2) + std::pow(spot.position.y / spot.error.y, 2);
    }
    EXPECT_NEAR(std::sqrt(squares / (2 * kSections)), 1, 0.15) << onHardVertex;
  }
}

TEST(BeamSpot, NoOrderOrSharingChangesIt) {
  BeamSpotSums whole, even, odd;
  for (uint32_t event = 0; event < 6; ++event) {
    addEvent(whole, kBeam, {0.1F, 0, 0}, event);
    addEvent(event % 2 == 0 ? even : odd, kBeam, {0.1F, 0, 0}, 5 - event);
  }
  odd.merge(even);
  const auto values = [](const BeamSpot& spot) {
    return std::tuple(spot.position.x, spot.position.y, spot.position.z, spot.error.x, spot.widthZ, spot.tracks);
  };
  EXPECT_EQ(values(odd.fit()), values(whole.fit()));
}

TEST(BeamSpot, NeedsTracksInMoreThanOneDirection) {
  BeamSpotSums sums;
  EXPECT_FALSE(sums.fit().valid);
  Tracks tracks;
  for (int i = 0; i < 500; ++i) tracks.add(2, 0, 1, 1e-4F * static_cast<float>(i % 50));
  sums.add(tracks.view(std::vector<float>(30)));
  EXPECT_FALSE(sums.fit().valid);
}

}  // namespace
}  // namespace hairtrigger::trigger
