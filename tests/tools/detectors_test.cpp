// Other detectors, through the real program.
#include "tests/support/shared_data.hpp"
#include "tests/support/small_barrel.hpp"
#include "tests/tools/program.hpp"

namespace hairtrigger {
namespace {

constexpr const char* kPhase2 = HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml";

struct OtherDetectors : testing::Test {
  void simulate(const Arguments& options) const {
    succeed(Arguments{"simulate", events, "--events", "3", "--detectors", "pixel"} + options);
  }

  void expectSameCsv(const std::string& first, const std::string& second) const {
    EXPECT_GT(std::ranges::count(contentOf(folder / first + "/tracks.csv"), '\n'), 10);
    for (const char* file : {"/events.csv", "/hits.csv", "/tracks.csv", "/vertices.csv"}) {
      EXPECT_TRUE(contentOf(folder / first + file) == contentOf(folder / second + file)) << file << " differs";
    }
  }

  /// The input has three events.
  void expectDaemonGivesWhatProcessGives(const std::string& input, const std::string& config) const {
    const std::string in = "ipc://" + folder / "in", out = "ipc://" + folder / "out";
    Program sender({"replay", input, "--to", in});
    Program daemon({"serve", "--config", config, "--set", "input.endpoint=" + in, "--set", "output.endpoint=" + out,
                    "--set", "output.hits=true"});
    succeed({"record", "--from", out, folder / "results.rec", "--count", "3"});
    EXPECT_EQ(daemon.stop(), 0) << daemon.log();
    succeed({"dump", folder / "results.rec", "--csv", folder / "served"});
    succeed({"process", input, "--config", config, "--csv", folder / "processed"});
    expectSameCsv("served", "processed");
  }

  TemporaryFolder folder;
  std::string events = folder / "events.rec";
};

TEST_F(OtherDetectors, Phase2GoesThroughTheDaemon) {
  simulate({"--config", kPhase2, "--pileup", "5"});
  expectDaemonGivesWhatProcessGives(events, kPhase2);
}

TEST_F(OtherDetectors, HeavyIonsGoThroughTheDaemon) {
  const std::string config = HAIRTRIGGER_SOURCE_DIR "/config/heavy_ion.yaml";
  simulate({"--config", config, "--set", "simulation.ion_density=100"});
  expectDaemonGivesWhatProcessGives(events, config);
}

TEST_F(OtherDetectors, HitsGivenByLayerGoThroughTheDaemon) {
  const std::string config = save(folder / "barrel.yaml", kSmallBarrel);
  const Config settings = loadConfig({config}, {});
  const Detector detector = loadDetector(settings);
  const simulation::Simulator simulator(detector, settings.physics, {.pileup = 3, .subdetectors = kPixels});
  std::ostringstream csv("event,layer,x,y,z\n", std::ios::ate);
  for (uint64_t event = 0; event < 3; ++event) {
    for (const simulation::Crossing& crossing : simulator.event(event).truth.crossings) {
      const Module& module = detector.pixel.modules[crossing.module];
      const Point at = module.centre + crossing.x * module.ex + crossing.y * module.ey;
      csv << event << ',' << int{module.layer} << ',' << at.x << ',' << at.y << ',' << at.z << '\n';
    }
  }
  expectDaemonGivesWhatProcessGives(save(folder / "hits.csv", csv.str()), config);
}

TEST_F(OtherDetectors, AWrittenDescriptionWithItsDerivedCutsGivesTheSameBits) {
  simulate({"--config", kPhase2, "--pileup", "5"});
  succeed({"describe", folder / "written", "--config", kPhase2});
  expectFailure({"describe", folder / "written"}, 2, "exists; --force overwrites it");
  succeed({"process", events, "--config", kPhase2, "--csv", folder / "compact"});
  succeed({"process", events, "--config", folder / "written/detector.yaml", "--csv", folder / "table"});
  expectSameCsv("compact", "table");
  expectFailure({"process", events, "--csv", folder / "wrong"}, 2, "is for the detector 'ideal-phase2'");
}

TEST_F(OtherDetectors, ADescriptionOfPatatracksConditionsGivesTheSameBits) {
  const std::string conditions = sharedPath("data/pixel/conditions"), raw = sharedPath("data/pixel/cms/raw.bin");
  if (!std::filesystem::exists(raw)) GTEST_SKIP() << "needs " << raw;
  succeed({"describe", folder / "written", "--pixel-conditions", conditions});
  succeed({"process", raw, "--pixel-conditions", conditions, "--csv", folder / "binary"});
  succeed({"process", raw, "--config", folder / "written/detector.yaml", "--csv", folder / "table"});
  expectSameCsv("binary", "table");
}

}  // namespace
}  // namespace hairtrigger
