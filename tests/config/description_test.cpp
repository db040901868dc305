// Detectors from YAML and CSV, and the settings that change a detector's conditions.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "config/detector/conditions_copy.hpp"
#include "config/detector/description_writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shared_data.hpp"
#include "tests/support/small_barrel.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Faults = std::vector<std::pair<std::string, std::string>>;

constexpr const char* kPhase2 = HAIRTRIGGER_SOURCE_DIR "/config/phase2.yaml";
constexpr const char* kSensor =
    "detector:\n  sensors: [{name: s, rows: 160, columns: 104, chip_rows: 80, chip_columns: 52, pitch_x: 0.01, "
    "pitch_y: 0.02, thickness: 0.03}]\n";
constexpr const char* kModulesHeader = "module,layer,kind,sensor,x,y,z,ex_x,ex_y,ex_z,ey_x,ey_y,ey_z\n";
constexpr const char* kTwoModules = "0,0,barrel,s,3,0,0,0,-1,0,0,0,-1\n1,1,disk,s,5,0,30,0,-1,0,1,0,0\n";

uint64_t idOf(const Config& config) { return configurationId(config, loadDetector(config)); }

void expectNear(Point got, Point expected) {
  EXPECT_LT(dot(got - expected, got - expected), 1e-9) << got.x << ' ' << got.y << ' ' << got.z;
}

struct Described : testing::Test {
  [[nodiscard]] Config read(const std::string& yaml) const { return loadConfig({save(folder / "a.yaml", yaml)}, {}); }
  [[nodiscard]] PixelDetector build(const std::string& yaml) const { return loadDetector(read(yaml)).pixel; }

  void expectRefusal(const std::string& yaml, const std::string& message) const {
    EXPECT_THAT([&] { return build(yaml); }, ThrowsMessage<ConfigError>(HasSubstr(message)));
  }

  /// The id hashes every number of the detector.
  void expectToSurviveWriting(const Config& config) const {
    writeDescription(config, folder / "first");
    fs::rename(folder / "first", folder / "moved");
    const Config written = loadConfig({folder / "moved/detector.yaml"}, {});
    EXPECT_EQ(loadDetector(written).pixel.id, loadDetector(config).pixel.id);
    EXPECT_EQ(idOf(written), idOf(config));
  }

  TemporaryFolder folder;
  std::string sensor = kSensor, withTable = sensor + "  modules: modules.csv\n";
};

TEST_F(Described, RegularLayersAreWhereTheySay) {
  const PixelDetector detector = build(sensor + R"(
  barrel: [{sensor: s, radius: [3, 4], ladders: 4, modules: 2, first_degrees: 90, inward: odd}]
  disks: [{z: [30, 40], rings: [{sensor: s, radius: 5, modules: 2, z: 1, z_steps: [0, 0.5]}]}])");
  ASSERT_EQ(detector.modules.size(), 8U + 4 * 2);
  EXPECT_TRUE(detector.layers.size() == 5 && detector.layers[0].barrel && !detector.layers[1].barrel);
  expectNear(detector.modules[0].centre, {0, 3, -1.04F});
  expectNear(detector.modules[0].ez, {0, 1, 0});
  expectNear(detector.modules[3].centre, {-4, 0, 1.04F});
  expectNear(detector.modules[3].ez, {1, 0, 0});
  expectNear(detector.modules[11].centre, {-5, 0, 41.5F});
  expectNear(detector.modules[12].centre, {5, 0, -31});
  EXPECT_EQ(detector.modules[12].layer, 3);
  EXPECT_FLOAT_EQ(detector.modules[0].y.sigma[2], 0.02F / std::sqrt(12.F));
  EXPECT_THAT(detector.id, testing::StartsWith("custom-"));
}

TEST_F(Described, Phase2HasItsLayersAndModules) {
  const PixelDetector detector = loadDetector(loadConfig({kPhase2}, {})).pixel;
  EXPECT_EQ(detector.layers.size(), 28U);
  EXPECT_EQ(detector.modules.size(), 3892U);
  EXPECT_EQ(std::ranges::find(detector.modules, 4, &Module::layer) - detector.modules.begin(), 756);
}

TEST_F(Described, FaultsNameFileLineAndCause) {
  const std::string barrel = "  barrel:\n    - {sensor: s, radius: 3, ladders: 4, modules: 1}\n";
  const auto withSensor = [&](const std::string& more) {
    return "detector:\n  sensors:\n    - {name: s, columns: 10, pitch_x: 1, pitch_y: 1, thickness: 1, " + more + "}\n" +
           barrel;
  };
  const auto withRing = [&](const std::string& z, const std::string& more) {
    return sensor + "  disks:\n    - z: " + z + "\n      rings:\n        - {sensor: s, radius: 5, modules: 4, " + more +
           "}\n";
  };
  const Faults faults{
      {sensor, "detector: needs barrel, disks or a table of modules"},
      {withTable + barrel, "leave one out"},
      {sensor + barrel + "conditions.pixel: x", "both give a pixel detector"},
      {sensor + barrel + "  id: a b", "detector.id: takes up to 64 letters"},
      {sensor + barrel + "    - {sensor: t, radius: 5, ladders: 4, modules: 1}",
       "a.yaml:5: detector.barrel[1]: detector.sensors has no sensor named 't'"},
      {sensor + barrel + "    - {sensor: s, ladders: 4, modules: 1}",
       "a.yaml:5: detector.barrel[1]: needs the key radius"},
      {sensor + barrel + "    - {sensor: s, radius: [], ladders: 4, modules: 1}", "radius needs a number"},
      {sensor + barrel + "    - {sensor: s, radius: 5, ladders: 65000, modules: 400}", "more than 65000 modules"},
      {sensor + barrel + "    - {sensor: s, radius: 5, ladders: 4, modules: 9, step: 900}", "lengths are in cm"},
      {withSensor("rows: 11"),
       "a.yaml:3: detector.sensors[0]: the number of rows, with big ones counted twice, must be even"},
      {withSensor("rows: 10, chip_rows: 4"), "rows is not a multiple of chip_rows"},
      {withSensor("rows: 10, big_columns: [0, 10]"), "big_columns names one that does not exist"},
      {withSensor("rows: 10, sigma_x: [1, 1, 1, 1]"), "three numbers at most"},
      {withSensor("rows: 10}\n    - {name: s, rows: 2, columns: 2, pitch_x: 1, pitch_y: 1, thickness: 1"),
       "a.yaml:4: detector.sensors[1]: an earlier sensor has this name"},
      {withRing("30", "x_axis: [1, 0, 0]"),
       "a.yaml:6: detector.disks[0].rings[0]: x_axis and y_axis must be unit vectors at right angles"},
      {withRing("30", "x_axis: [0, 1]"), "need three numbers each"},
      {withRing("0", "z: 0"), "edge-on"},
      {withRing("[]", "z: 0"), "needs at least one z"},
      {withRing("[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17]", "z: 0"), "more than 32 layers"},
      {sensor + barrel + "masks.modules: [4]", "masks.modules: there is no module 4; the detector has 0 to 3"},
      {sensor + barrel + "masks.chips: [{module: 1, chip: 4}]", "a.yaml:5: masks.chips[0]: there is no chip 4"},
      {sensor + barrel + "masks.crystals: [5]", "masks.crystals: 5 is not a crystal"},
      {"beam_spot: {x: 2.5}", "a.yaml:1: beam_spot.x: expected a number from -2 to 2"},
      {"tracks.doublets.max_size_excess: auto", "got 'auto'"},
  };
  for (const auto& [yaml, message] : faults) expectRefusal(yaml, message);
}

TEST_F(Described, ATableReadsTheSameHoweverItIsSaved) {
  save(folder / "modules.csv", std::string(kModulesHeader) + kTwoModules);
  const PixelDetector clean = build(withTable);
  expectNear(clean.modules[1].ez, {0, 0, 1});
  EXPECT_EQ(clean.modules[1].originZ, -30);
  save(folder / "modules.csv",
       "\xEF\xBB\xBFSensor;Module;Layer;Kind;X;Y;Z;ex_x;ex_y;ex_z;ey_x;ey_y;ey_z;sigma_x;note\r\n\r\n"
       "s;1;1;Disk;5;0;30;0;-1;0;1;0;0;;\"a;b\"\r\ns;0;0;BARREL;3;0;0;0;-1;0;0;0;-1;;\r\n");
  EXPECT_EQ(build(withTable).id, clean.id);
}

TEST_F(Described, FaultsInTheTableOfModulesAreNamed) {
  expectRefusal(withTable, "modules.csv: No such file");
  const Faults faults{
      {"1,0,barrel,s,3,0,0,0,-1,0,0,0,-1", "modules.csv:4: an earlier row"},
      {"3,0,barrel,s,3,0,0,0,-1,0,0,0,-1", "needs a row for module 2"},
      {"2,3,barrel,s,3,0,0,0,-1,0,0,0,-1", "layer 2 has no modules"},
      {"2,1,barrel,s,3,0,0,0,-1,0,0,0,-1", "modules.csv:4: layer 1 mixes"},
      {"2,0,cone,s,3,0,0,0,-1,0,0,0,-1", "kind is 'cone', not one of disk, barrel"},
      {"2,0,barrel,t,3,0,0,0,-1,0,0,0,-1", "no sensor named 't'"},
      {"2,0,barrel,s,nan,0,0,0,-1,0,0,0,-1", "x is nan"},
      {"2,0,barrel,s,3,0,0,0,-1,0,0,-1,0", "unit vectors at right angles"},
      {"2,0,barrel,s,3,0,0,1,0,0,0,0,-1", "edge-on"},
  };
  for (const auto& [row, message] : faults) {
    save(folder / "modules.csv", std::string(kModulesHeader) + kTwoModules + row);
    expectRefusal(withTable, message);
  }
  save(folder / "modules.csv", kModulesHeader);
  expectRefusal(withTable, "needs a row for module 0");
}

TEST_F(Described, FaultsInCablingAndGainsAreNamed) {
  save(folder / "modules.csv", std::string(kModulesHeader) + kTwoModules);
  const Faults cabling{
      {"8,1,1,0,1,row_column", "cabling.csv:3: module 0 is on two FEDs"},
      {"7,1,1,0,1,row_column", "a chip in this place"},
      {"7,1,2,0,0,row_column", "an earlier row"},
      {"7,1,2,0,4,row_column", "chip is 4, not from 0 to 3"},
      {"7,49,2,0,1,row_column", "link is 49"},
      {"7,1,2,2,1,row_column", "module is 2"},
      {"7,1,2,0,1,", "format is '', not one of"},
      {"7,1,2,,1,row_column", "cabling.csv:3: module is ''"},
  };
  for (const auto& [row, message] : cabling) {
    save(folder / "cabling.csv", "fed,link,chip_on_link,module,chip,format\n7,1,1,0,0,row_column\n" + row);
    expectRefusal(withTable + "  cabling: cabling.csv", message);
  }
  save(folder / "cabling.csv", "fed,link,chip_on_link,module,chip,format\n");
  expectRefusal(withTable + "  cabling: cabling.csv", "cabling.csv: needs a row for a FED");
  const Faults gains{{"", "needs a row for each module"},
                     {"1,5 6,0", "gains.csv:3: gain_codes has 2 numbers; the module needs 1 or 208"},
                     {"1,5,256", "pedestal_codes must be whole numbers"},
                     {"1,5.5,0", "gain_codes must be whole numbers"}};
  for (const auto& [row, message] : gains) {
    save(folder / "gains.csv", "module,gain_codes,pedestal_codes\n0,5,0\n" + row);
    expectRefusal(withTable + "  gains: {file: gains.csv, gain_step: 1}", message);
  }
}

TEST_F(Described, TheIdealDetectorSurvivesWriting) {
  expectToSurviveWriting(read("{beam_spot.x: 0.1, masks: {modules: 7, chips: [{module: 9, chip: 3}]}}"));
}

TEST_F(Described, PatatracksConditionsSurviveWriting) {
  const fs::path conditions = sharedPath("data/pixel/conditions");
  if (!exists(conditions)) GTEST_SKIP() << "needs " << conditions;
  expectToSurviveWriting(loadConfig({}, {"conditions.pixel=" + conditions.string()}));
}

TEST_F(Described, PrintedSettingsLoadFromAnotherFolder) {
  save(folder / "modules.csv", std::string(kModulesHeader) + kTwoModules);
  fs::create_directory(folder / "other");
  Config relative = read(withTable);
  relative.detector.modules = fs::relative(folder / "modules.csv");
  for (const Config& config :
       {relative, loadConfig({kPhase2}, {"masks.chips=[{module: 1, chip: 1}]", "beam_spot.z=1"})}) {
    EXPECT_EQ(idOf(loadConfig({save(folder / "other/b.yaml", toYaml(config))}, {})), idOf(config));
  }
}

TEST_F(Described, ACopyHoldsWhatIsReadAndNothingElse) {
  fs::create_directory(folder / "in");
  save(folder / "in/m.csv", std::string(kModulesHeader) + kTwoModules);
  save(folder / "in/dead_channels.csv", "detid\n838861313\n");
  save(folder / "in/raw.bin", "events");
  const Config config = read(sensor + "  modules: in/m.csv\nconditions.ecal: in");
  const uint64_t id = idOf(config);
  const uint64_t hash = copyConditions(config, folder / "own");
  const Config copy = withConditionsIn(config, folder / "own");
  EXPECT_EQ(copyConditions(copy, folder / "again"), hash);
  save(folder / "in/dead_channels.csv", "detid\n838861314\n");
  EXPECT_NE(copyConditions(config, folder / "changed"), hash);
  fs::remove_all(folder / "in");
  EXPECT_EQ(idOf(copy), id);
  EXPECT_EQ(std::ranges::count_if(fs::recursive_directory_iterator(folder / "own"),
                                  [](const auto& entry) { return entry.is_regular_file(); }),
            2);
}

TEST_F(Described, BeamSpotAndMasksChangeTheConfigurationIdAlone) {
  const std::string barrel = kSmallBarrel;
  std::set<uint64_t> ids;
  for (const char* more : {"", "beam_spot.y: 0.1", "masks.modules: 3", "masks.modules: 4",
                           "masks.chips: [{module: 3, chip: 0}]", "masks.crystals: 838861313"}) {
    EXPECT_TRUE(ids.insert(idOf(read(barrel + more))).second) << more;
    EXPECT_EQ(build(barrel + more).id, build(barrel).id);
  }
  EXPECT_EQ(build(barrel + "beam_spot.y: 0.1").beamSpot.y, 0.1F);
  EXPECT_THAT(loadDetector(read("masks.crystals: [838861313, 838861313]")).ecal.dead,
              testing::ElementsAre(ecal::cellOf(838861313)));
}

TEST_F(Described, PairsAreDerivedUnlessTheyAreGiven) {
  EXPECT_EQ(read("").physics.tracks.layerPairs.count, 19U);
  EXPECT_THAT(toYaml(read(withTable)), HasSubstr("layer_pairs: auto\n"));
  EXPECT_EQ(read(withTable + "tracks.layer_pairs: [{inner: 0, outer: 1}]").physics.tracks.layerPairs.count, 1U);
}

TEST_F(Described, LaterFilesWin) {
  const Config config = loadConfig({kPhase2, save(folder / "b.yaml", "pixel.knee_factor: 2")}, {});
  EXPECT_EQ(config.detector.id, "ideal-phase2");
  EXPECT_EQ(config.physics.pixel.kneeFactor, 2);
}

}  // namespace
}  // namespace hairtrigger
