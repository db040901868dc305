// Each fault of the simulated beam and pixels, as it shows in the data and the truth.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "config/config.hpp"
#include "simulation/misalignment.hpp"
#include "simulation/simulator.hpp"

namespace hairtrigger::simulation {
namespace {

using Words = std::vector<uint32_t>;

std::map<uint32_t, Words> fragmentsOf(const RawData& raw) {
  std::map<uint32_t, Words> fragments;
  auto word = raw.words.begin();
  for (size_t i = 0; i < raw.fed.size(); word += raw.size[i++]) fragments[raw.fed[i]] = {word, word + raw.size[i]};
  return fragments;
}

/// For each FED and link, how often each chip number or error code comes.
std::map<std::pair<uint32_t, uint32_t>, std::map<uint32_t, int>> codesOf(const RawData& raw) {
  std::map<std::pair<uint32_t, uint32_t>, std::map<uint32_t, int>> codes;
  for (const auto& [fed, words] : fragmentsOf(raw)) {
    for (const uint32_t word : std::span(words).subspan(2, words.size() - 4)) {
      if (word != 0) ++codes[{fed, word >> 26}][word >> 21 & 31];
    }
  }
  return codes;
}

class SimulatedFaults : public testing::Test {
 protected:
  /// The settings are those under `simulation`.
  [[nodiscard]] Simulator simulator(std::vector<std::string> settings, Subdetectors which = kPixels) const {
    for (std::string& setting : settings) setting.insert(0, "simulation.");
    const Config config = loadConfig({}, settings);
    return {
        whole,
        config.physics,
        {.pileup = 20, .subdetectors = which, .model = config.simulation.model, .faults = config.simulation.faults}};
  }

  [[nodiscard]] Point placeOf(const Crossing& crossing) const {
    const Module& module = detector.modules[crossing.module];
    return module.centre + crossing.x * module.ex + crossing.y * module.ey;
  }

  /// The median distance, across the beam, of the stiffer particles' first hits from their true helices around a beam
  /// line.
  [[nodiscard]] double missFrom(const Truth& truth, Point spot, float slopeY) const {
    std::vector<double> misses;
    uint32_t last = kNone;
    for (const Crossing& crossing : truth.crossings) {
      const TrueParticle& p = truth.particles[crossing.particle];
      if (std::exchange(last, crossing.particle) == crossing.particle || p.pt < 1 || p.vertex < 0) continue;
      const Point hit = placeOf(crossing) - spot - Point{0, slopeY * p.zip, 0};
      const double radius = p.charge * p.pt / (kGevPerCmTesla * Settings().fieldTesla);
      const double turn = std::asin((hit.x * std::cos(p.phi) + hit.y * std::sin(p.phi)) / radius);
      misses.push_back(
          std::abs(hit.x * std::sin(p.phi) - hit.y * std::cos(p.phi) - p.tip - radius * (1 - std::cos(turn))));
    }
    return median(misses);
  }

  static double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
  }

  Detector whole = loadDetector({});
  const PixelDetector& detector = whole.pixel;
};

TEST_F(SimulatedFaults, TheTruthIsMeasuredFromTheTrueBeamLine) {
  const Truth truth = simulator({"beam_offset.x=0.05", "beam_slope.y=0.01"}).event(0).truth;
  EXPECT_LT(missFrom(truth, {0.05F, 0, 0}, 0.01F), 0.001);
  EXPECT_GT(missFrom(truth, {0.05F, 0, 0}, 0), 0.005);
  EXPECT_GT(missFrom(truth, {}, 0.01F), 0.02);
  const auto medianTip = [](const Truth& of) {
    std::vector<double> tips;
    for (const TrueParticle& particle : of.particles) {
      if (particle.vertex > 0) tips.push_back(std::abs(particle.tip));
    }
    return median(tips);
  };
  EXPECT_LT(medianTip(truth), 0.002);
  EXPECT_GT(medianTip(simulator({"beam_width=0.02"}).event(0).truth), 0.007);
}

TEST_F(SimulatedFaults, CrossingsAreInTheMovedModulesOwnCoordinates) {
  EXPECT_NEAR(missFrom(simulator({"misalignment.module_shift=0.02"}).event(0).truth, {}, 0), 0.674 * 0.02, 0.004);
}

TEST_F(SimulatedFaults, ModulesMoveAloneAndStructuresAsOne) {
  const auto shifts = [&](const Misalignment& misalignment) {
    PixelDetector moved = detector;
    Random random(1, 0);
    misalign(moved, misalignment, random);
    std::set<long> distinct;  // in steps of 10 um
    double squares = 0;
    for (size_t i = 0; i < moved.modules.size(); ++i) {
      const Point shift = moved.modules[i].centre - detector.modules[i].centre;
      distinct.insert(std::lround(1e3 * shift.x) * 1000 + std::lround(1e3 * shift.y));
      squares += dot(shift, shift);
    }
    return std::pair(distinct.size(), std::sqrt(squares / 3 / static_cast<double>(moved.modules.size())));
  };
  EXPECT_THAT(shifts({.modules = {0.05F, 0.01F}, .structures = {}}),
              testing::Pair(testing::Gt(1500), testing::DoubleNear(0.05, 0.002)));
  EXPECT_THAT(shifts({.modules = {}, .structures = {0.05F, 0}}),
              testing::Pair(2 * detector.layers.size(), testing::DoubleNear(0.05, 0.02)));
  EXPECT_GT(shifts({.modules = {}, .structures = {0, 0.001F}}).second, 0.005);
}

TEST_F(SimulatedFaults, DeadChipsStaySilentAndLeaveTheTruth) {
  const Simulator sound = simulator({}), damaged = simulator({"chips.dead=0.3"});
  using Place = std::array<uint32_t, 3>;
  const auto chipsOf = [](const Digis& digis) {
    std::set<Place> chips;
    for (size_t i = 0; i < digis.module.size(); ++i)
      chips.insert({digis.module[i], digis.row[i] / kChipRows, digis.column[i] / kChipColumns});
    return chips;
  };
  std::set<Place> dead;
  std::ranges::set_difference(chipsOf(sound.event(0).digis), chipsOf(damaged.event(0).digis),
                              std::inserter(dead, dead.end()));
  EXPECT_NEAR(static_cast<double>(dead.size()) / chipsOf(sound.event(0).digis).size(), 0.3, 0.03);
  const Event next = damaged.event(1);
  for (const Place& chip : chipsOf(next.digis)) ASSERT_FALSE(dead.contains(chip));

  const auto withHits = [](const Crossing& crossing, const Digis& digis) {
    return std::ranges::binary_search(digis.module, crossing.module);
  };
  const auto& crossings = next.truth.crossings;
  EXPECT_GT(std::ranges::count_if(crossings, [&](const Crossing& one) { return withHits(one, next.digis); }),
            0.995 * crossings.size());
}

TEST_F(SimulatedFaults, NoisyChipsFireWithNoParticle) {
  const Simulator noisy = simulator({"chips.noisy=0.002", "chips.noisy_pixels=30"});
  const Digis first = noisy.event(0, {}).digis, second = noisy.event(1, {}).digis;
  EXPECT_NEAR(first.module.size(), 0.002 * 16 * detector.modules.size() * 30, 700);
  EXPECT_EQ(std::set(first.module.begin(), first.module.end()), std::set(second.module.begin(), second.module.end()));
  EXPECT_NE(first.row, second.row);
}

TEST_F(SimulatedFaults, ALinkSendsError25Or29InPlaceOfItsHits) {
  const Simulator faulty = simulator({"links.stuck=0.02", "links.time_outs=30"});
  const auto linksWith = [&](uint32_t code, uint64_t event, int words) {
    std::set<std::pair<uint32_t, uint32_t>> links;
    for (const auto& [link, codes] : codesOf(faulty.event(event).raw)) {
      if (!codes.contains(code)) continue;
      links.insert(link);
      EXPECT_THAT(codes, testing::ElementsAre(testing::Pair(code, words)));
    }
    return links;
  };
  EXPECT_GT(linksWith(25, 0, 1).size(), 30);
  EXPECT_EQ(linksWith(25, 0, 1), linksWith(25, 1, 1));
  EXPECT_NEAR(linksWith(29, 0, 2).size(), 30, 20);
  EXPECT_NE(linksWith(29, 0, 2), linksWith(29, 1, 2));
}

TEST_F(SimulatedFaults, OtherErrorsCostNoHit) {
  const Event event = simulator({"links.other_errors=100"}).event(0);
  EXPECT_EQ(event.digis.adc, simulator({}).event(0).digis.adc);
  std::set<uint32_t> seen;
  for (const auto& [link, codes] : codesOf(event.raw)) {
    for (const auto& [code, words] : codes) {
      if (code > kChipsPerLink) seen.insert(code);
    }
  }
  EXPECT_THAT(seen, testing::ElementsAre(9, 28, 30, 31));
}

TEST_F(SimulatedFaults, AFedIsMissingStaleOrCorruptAndTheRestAreUntouched) {
  const auto now = fragmentsOf(simulator({}).event(5).raw), before = fragmentsOf(simulator({}).event(4).raw);
  const Event event = simulator({"feds.missing=10", "feds.stale=10", "feds.corrupt=10"}).event(5);
  int stale = 0, corrupt = 0;
  size_t soundWords = 0;
  for (const auto& [fed, words] : fragmentsOf(event.raw)) {
    if (words == before.at(fed)) {
      ++stale;
      EXPECT_NE(words[0] >> 20, now.at(fed)[0] >> 20) << "the bunch crossing";
    } else if (words.end()[-2] == 4) {
      ++corrupt;
    } else {
      EXPECT_EQ(words, now.at(fed));
      soundWords += words.size() - 4;
    }
  }
  for (const int count : {stale, corrupt, static_cast<int>(now.size() - event.raw.fed.size())})
    EXPECT_NEAR(count, 10, 8);
  EXPECT_NEAR(event.digis.adc.size(), soundWords, now.size());  // a word of padding each
}

TEST_F(SimulatedFaults, EachKeyOfTheEcalChangesItsData) {
  const auto sound = simulator({}, kEcal).event(0).ecal.samples;
  for (const char* key :
       {"ecal.dead=0.1", "ecal.noisy=0.01", "ecal.stuck=0.01", "ecal.clock_shift=3", "ecal.spikes=20"}) {
    EXPECT_NE(simulator({key}, kEcal).event(0).ecal.samples, sound) << key;
  }
}

}  // namespace
}  // namespace hairtrigger::simulation
