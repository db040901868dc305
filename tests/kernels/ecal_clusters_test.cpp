// The ECAL's clusters and sums, and its events among the pixels'.
#include "kernels/core/math.hpp"
#include "simulation/showers.hpp"
#include "simulation/simulator.hpp"
#include "tests/kernels/ecal_harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(EcalClusters);

simulation::Event shower(float et, float eta, float phi, int32_t charge = 0, uint64_t number = 0) {
  static const simulation::Simulator simulator(wholeDetector(), {}, {.subdetectors = kEcal});
  const float mass = charge == 0 ? 0 : simulation::kElectronMass;
  return simulator.event(number, {{{}, simulation::momentumOf(et, eta, phi), charge, mass}});
}

const simulation::Event& busyEvent() {
  static const auto event = simulation::Simulator(wholeDetector(), {}, {.pileup = 30}).event(1);
  return event;
}

TEST_P(EcalClusters, APhotonIsOneClusterAtSeamsAndEdges) {
  struct Aim {
    float eta, phi, leastShare;
  };
  constexpr float kSeam = -10 * kPi / 180;  // between iphi 360 and 1
  for (const auto [eta, phi, leastShare] : std::vector<Aim>{{0.5, 1, 0.95},
                                                            {0.5, kSeam, 0.95},
                                                            {-0.5, kPi, 0.95},
                                                            {0, 2, 0.93},
                                                            {1.47, 0.3, 0.9},
                                                            {-1.48, 0.17, 0.6},  // on the gap between barrel and endcap
                                                            {1.53, 0.93, 0.93},
                                                            {2, kPi, 0.95},
                                                            {-2.5, -1.57, 0.95},
                                                            {2.87, 0, 0.85}}) {
    SCOPED_TRACE(testing::Message() << "eta " << eta << ", phi " << phi);
    const Outcome outcome = reconstruct(shower(60, eta, phi).ecalView());
    const auto& clusters = outcome.clusters;
    ASSERT_EQ(clusters.et.size(), 1U);
    const float size = std::max(ecal::placeOf(ecal::cellOf(clusters.seed[0])).pitch, 0.02F);
    EXPECT_GT(clusters.energy[0] / (60 * std::cosh(eta)), leastShare);
    EXPECT_NEAR(clusters.et[0], 60, 60 * (1 - leastShare));
    EXPECT_NEAR(clusters.eta[0], eta, size / 2);
    EXPECT_NEAR(angleBetween(clusters.phi[0], phi), 0, size / 2);
    EXPECT_NEAR(clusters.time[0], 0, 1);
    EXPECT_LT(clusters.isolation[0], 3);
    EXPECT_NEAR(outcome.ecal.missingEt, clusters.et[0], 3);
    EXPECT_NEAR(angleBetween(outcome.ecal.missingPhi, phi + kPi), 0, 0.1);
  }
}

TEST_P(EcalClusters, ShapeTellsOnePhotonFromTwo) {
  const auto clustersOf = [](float deltaEta, float deltaPhi) {
    simulation::Deposits deposits;
    simulation::Random random(1, 0);
    for (const float side : {0.F, 1.F}) {
      const Point momentum = simulation::momentumOf(30 - side, 0.34F + side * deltaEta, 1 + side * deltaPhi);
      simulation::deposit({{}, momentum, 0, 0}, 3.8F, deposits.hard, random);
    }
    return reconstruct(Channels{simulation::readOut(wholeDetector().ecal, deposits, random)}.view()).clusters;
  };
  const auto single = clustersOf(0, 0);
  EXPECT_NEAR(single.sigmaIetaIeta.at(0), 0.009, 0.002);
  EXPECT_GT(single.r9[0], 0.94);
  EXPECT_GT(clustersOf(0.034F, 0).sigmaIetaIeta.at(0), 0.015);
  const auto alongPhi = clustersOf(0, 0.1F);
  EXPECT_NEAR(alongPhi.et.at(0), 58, 2);
  EXPECT_NEAR(alongPhi.r9[0], 0.5, 0.05);
  const auto apart = clustersOf(0.15F, 0);
  EXPECT_NEAR(apart.isolation.at(0), apart.et.at(1), 2);
}

TEST_P(EcalClusters, AnElectronsClusterGathersWhatItRadiates) {
  constexpr int kElectrons = 30;
  float gathered = 0, central = 0;
  for (int i = 0; i < kElectrons; ++i) {
    const auto clusters = reconstruct(shower(20, 0.04F * i, -0.17F, i % 2 * 2 - 1, i).ecalView()).clusters;
    gathered += clusters.et.at(0) / (20 * kElectrons);
    central += clusters.et[0] * clusters.r9[0] / (20 * kElectrons);
  }
  EXPECT_GT(gathered, 0.92);
  EXPECT_GT(gathered, central + 0.05);
}

/// A hit that counts.
struct Plain {
  uint32_t detid;
  ecal::Place place;
  float et;

  [[nodiscard]] float distance2(const Plain& other) const {
    return square(other.place.eta - place.eta) + square(angleBetween(other.place.phi, place.phi));
  }
  [[nodiscard]] bool reaches(const Plain& other) const {
    return abs(other.place.eta - place.eta) <= 2.5F * place.pitch &&
           abs(angleBetween(other.place.phi, place.phi)) <= std::max(2.5F * place.pitch, 0.2F);
  }
};

std::vector<Plain> countedHits(const ecal::HitColumns<Vector>& hits) {
  std::vector<Plain> counted;
  for (size_t i = 0; i < hits.detid.size(); ++i) {
    const uint32_t cell = ecal::cellOf(hits.detid[i]);
    if ((hits.flags[i] & ecal::kSpike) != 0 || hits.energy[i] <= ecal::Settings{}.at(cell).minHitEnergy) continue;
    counted.push_back({hits.detid[i], ecal::placeOf(cell), hits.energy[i] * ecal::placeOf(cell).sinTheta});
  }
  return counted;
}

TEST_P(EcalClusters, AreThoseOfComparingAllPairsOfHits) {
  Settings settings;
  settings.ecal.clusters.minSeedEt = 0.3F;
  const Outcome outcome = run(*engineWith(settings), busyEvent().ecalView());
  const std::vector<Plain> hits = countedHits(outcome.ecalHits);
  std::vector<Plain> seeds;
  std::ranges::copy_if(hits, std::back_inserter(seeds), [&](const Plain& seed) {
    return seed.et >= 0.3F &&
           std::ranges::none_of(hits, [&](const Plain& hit) { return hit.et > seed.et && seed.reaches(hit); });
  });
  const auto& clusters = outcome.clusters;
  ASSERT_GT(seeds.size(), 100U);
  ASSERT_EQ(clusters.et.size(), seeds.size());
  EXPECT_TRUE(std::ranges::is_sorted(clusters.et, std::greater()));

  std::vector<double> et(seeds.size()), isolation(seeds.size());
  double sum = 0;
  for (const Plain& hit : hits) {
    sum += hit.et;
    const auto nearest = std::ranges::min_element(
        seeds, {}, [&](const Plain& seed) { return seed.reaches(hit) ? seed.distance2(hit) : INFINITY; });
    for (size_t i = 0; i < seeds.size(); ++i) {
      const bool owns = &seeds[i] == &*nearest && nearest->reaches(hit);
      if (owns || seeds[i].distance2(hit) < square(0.3F)) (owns ? et : isolation)[i] += hit.et;
    }
  }
  for (size_t i = 0; i < seeds.size(); ++i) {
    const size_t cluster = std::ranges::find(clusters.seed, seeds[i].detid) - clusters.seed.begin();
    EXPECT_NEAR(clusters.et.at(cluster), et[i], 1e-3);
    EXPECT_NEAR(clusters.isolation[cluster], isolation[i], 1e-3);
  }
  EXPECT_NEAR(outcome.ecal.sumEt, sum, 0.02);
}

TEST_P(EcalClusters, ALoneBarrelCrystalIsASpike) {
  Channels channels{shower(40, 1, 1).ecal};
  const Outcome without = reconstruct(channels.view());
  const uint32_t lone = ecal::barrelCell(30, 0);
  ASSERT_EQ(std::ranges::count(channels.digis.detid, ecal::detidOf(lone)), 0);
  channels.addInTime(lone, 3000);
  const Outcome with = reconstruct(channels.view());
  EXPECT_EQ(std::ranges::count_if(with.ecalHits.flags, [](uint16_t flags) { return (flags & ecal::kSpike) != 0; }), 1);
  EXPECT_EQ(with.clusters.et, without.clusters.et);
  EXPECT_EQ(with.ecal.sumEt, without.ecal.sumEt);
}

TEST_P(EcalClusters, ADeadCrystalsEnergyComesFromItsNeighbours) {
  Detector damaged = wholeDetector();
  const uint32_t dead = ecal::barrelCell(110, 0);
  damaged.ecal.dead = {dead, ecal::barrelCell(111, 180)};
  const auto engine = engineWith({}, damaged);
  const ecal::Place place = ecal::placeOf(dead);
  for (const float offset : {0.F, 0.3F, 0.7F, 1.F, 2.F}) {
    Channels channels{shower(50, place.eta, place.phi - offset * place.pitch).ecal};
    const Outcome readOut = run(*engine, channels.view());
    EXPECT_NEAR(readOut.clusters.et.at(0), 50, 25) << offset;  // unaided, a central photon would keep 10

    EcalDigis& digis = channels.digis;
    const ptrdiff_t row = std::ranges::find(digis.detid, ecal::detidOf(dead)) - digis.detid.begin();
    digis.detid.erase(digis.detid.begin() + row);
    digis.samples.erase(digis.samples.begin() + row * 10, digis.samples.begin() + row * 10 + 10);
    const Outcome silent = run(*engine, channels.view());
    EXPECT_EQ(silent.ecalHits.energy, readOut.ecalHits.energy);
    EXPECT_EQ(silent.ecalHits.flags.at(row), ecal::kDead);
    EXPECT_EQ(silent.ecalHits.amplitude[row], 0);
    EXPECT_GT(readOut.ecalHits.amplitude[row], 0);
  }
}

TEST_P(EcalClusters, LimitsAreExactAndNamed) {
  const EventView event = busyEvent().rawView();
  const Outcome full = reconstruct(event);
  const auto limited = [&](uint32_t channels, uint32_t clusters) {
    Settings settings;
    settings.ecal.maxChannels = channels;
    settings.ecal.maxClusters = clusters;
    return run(*engineWith(settings), event);
  };
  EXPECT_TRUE(sameBytes(limited(full.ecal.hits, full.ecal.clusters), full));
  const Outcome noEcal = limited(full.ecal.hits - 1, full.ecal.clusters);
  EXPECT_EQ(noEcal.summary.flags, bit(Flag::tooManyChannels));
  EXPECT_EQ(noEcal.ecal, ecal::Summary{});
  EXPECT_EQ(noEcal.tracks.pt, full.tracks.pt);
  const Outcome noClusters = limited(full.ecal.hits, full.ecal.clusters - 1);
  EXPECT_EQ(noClusters.summary.flags, bit(Flag::tooManyClusters));
  EXPECT_TRUE(noClusters.clusters.et.empty());
  EXPECT_EQ(noClusters.ecal.sumEt, full.ecal.sumEt);

  EngineOptions tight = smallEngine(GetParam());
  tight.room = 0.001F;
  EXPECT_TRUE(sameBytes(run(*makeEngine(wholeDetector(), {}, tight), busyEvent().ecalView()),
                        reconstruct(busyEvent().ecalView())));
}

TEST_P(EcalClusters, AnyMixtureOfDetectorsGivesEachEventItsOwnResult) {
  const std::array kinds{busyEvent().rawView(), busyEvent().ecalView(), viewOf(busyEvent().raw), EventView{}};
  std::array<Outcome, kinds.size()> alone;
  std::ranges::transform(kinds, alone.begin(), [](const EventView& kind) { return runOnCpu(kind); });
  EXPECT_EQ(alone[0].clusters.et, alone[1].clusters.et);
  EXPECT_EQ(alone[0].tracks.pt, alone[2].tracks.pt);
  EXPECT_EQ(alone[1].summary, EventSummary{});
  EXPECT_EQ(alone[2].ecal, ecal::Summary{});

  const std::array order{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 1, 3, 0, 2, 3, 1, 2, 1, 1};
  std::array<EventView, order.size()> events;
  std::ranges::transform(order, events.begin(), [&](int kind) { return kinds.at(kind); });
  const auto outcomes = run(*defaultEngine().streams().front(), events);
  for (size_t i = 0; i < order.size(); ++i) EXPECT_TRUE(sameBytes(outcomes.at(i), alone[order[i]])) << i;
}

TEST(EcalOrder, NeitherLanesNorTheOrderOfLoopsOrChannelsChangeABit) {
  const EcalDigis& digis = busyEvent().ecal;
  Channels reversed;
  for (ptrdiff_t i = std::ssize(digis.detid); i-- > 0;) {
    reversed.digis.detid.push_back(digis.detid[i]);
    std::copy_n(digis.samples.begin() + i * ecal::kSamples, ecal::kSamples, std::back_inserter(reversed.digis.samples));
  }
  EXPECT_TRUE(sameBytes(run(*makeShuffledEngine({}), reversed.view()), runOnCpu(busyEvent().ecalView())));
}

TEST(EcalAndPixels, ZElectronsHaveAClusterWhereTheirTrackPoints) {
  const simulation::Simulator simulator(wholeDetector(), {}, {.pileup = 5, .signal = simulation::Signal::dielectron});
  const auto engine = makeEngine(wholeDetector(), {}, smallEngine(Backend::cpu));
  int electrons = 0, matched = 0;
  for (uint64_t number = 0; number < 25; ++number) {
    const simulation::Event event = simulator.event(number);
    const Outcome outcome = run(*engine, event.rawView());
    for (const simulation::TrueShower& truth : event.truth.showers) {
      if (truth.charge == 0 || truth.pt < 20 || abs(truth.eta) > 2.4F) continue;
      const auto anyNear = [&](const auto& objects, const auto& pt, float leastPt, float distance) {
        bool found = false;
        for (size_t i = 0; i < pt.size(); ++i) {
          found |= pt[i] > leastPt &&
                   std::hypot(objects.eta[i] - truth.eta, angleBetween(objects.phi[i], truth.phi)) < distance;
        }
        return found;
      };
      ++electrons;
      matched += anyNear(outcome.tracks, outcome.tracks.pt, 5, 0.005F) &&
                 anyNear(outcome.clusters, outcome.clusters.et, 0.7F * truth.pt, 0.1F);
    }
  }
  EXPECT_GT(electrons, 20);
  EXPECT_GT(matched, 0.85 * electrons);
}

}  // namespace
}  // namespace hairtrigger::test
