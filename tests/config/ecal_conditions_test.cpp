#include "config/detector/ecal_conditions.hpp"

#include <gmock/gmock.h>

#include "config/config.hpp"
#include "config/detector/conditions_copy.hpp"
#include "config/detector/nominal_ecal.hpp"
#include "tests/support/ecal_files.hpp"
#include "tests/support/files.hpp"
#include "tests/support/shared_data.hpp"

namespace hairtrigger::ecal {
namespace {

constexpr uint32_t kCell = 4321;

std::string id() { return std::to_string(detidOf(kCell)); }

/// With one row, for that cell.
std::string tableOf(const std::string& columns, const std::string& values, uint32_t cell = kCell) {
  return columns + "\n" + std::to_string(detidOf(cell)) + values + "\n";
}

Detector load(const Files& files) {
  const TemporaryFolder folder;
  for (const auto& [name, text] : files) save(folder / name, text);
  return loadConditions(folder / "");
}

void expectRefusal(const Files& files, const std::string& message) {
  EXPECT_THAT([&] { load(files); }, testing::ThrowsMessage<ConfigError>(testing::HasSubstr(message)));
}

TEST(EcalConditions, TheNominalOnesAreThoseOfCmssw) {
  const auto folder = sharedPath("data/ecal");
  if (!exists(folder)) GTEST_SKIP() << folder << " is missing";
  Files files = basicFiles();
  for (auto& [name, text] : files) text = contentOf(folder / name);
  EXPECT_EQ(load(files).id, load({{"dead_channels.csv", "detid\n"}}).id);
}

TEST(EcalConditions, EachFileSetsWhatItNames) {
  Files files = basicFiles();
  files["pedestals_simulated.csv"] = std::string("subdet,slot,") + kGainColumns +
                                     "\nEB,0,10,1,2,1,3,1,2,6\nEB,1,11,1,2,1,3,1,2,6"
                                     "\nEE,1,21,1,2,1,3,1,2,6\nee,0,20,1,2,1,3,1,2,6\n";
  files["pedestals.csv"] = std::string("detid,") + kGainColumns + "\n" + id() + ",150,1.5,2,1,3,1,2.5,4\n";
  files["crystal_templates.csv"] = header("detid", "t", 12) + id() + kPulse;
  files["crystal_covariances.csv"] = header("detid,row", "c", 12) + matrixRows(id(), "3e-6", "1e-6");
  files["intercalibration.csv"] = "detid,factor\n" + id() + ",2\n";
  files["laser_corrections.csv"] = "detid,factor\n" + id() + ",1.5\n";
  const std::string alive = load(files).id;
  files["dead_channels.csv"] = "detid\n" + id() + "\n";
  const Detector detector = load(files);

  EXPECT_NE(detector.id, alive);
  EXPECT_EQ(detector.cells.size(), kBarrelCells + 2 * 100 * 20);
  EXPECT_THAT(detector.dead, testing::ElementsAre(kCell));
  const Crystal& crystal = detector.crystals[kCell];
  EXPECT_EQ(crystal.gains[0].mean, 150);
  EXPECT_EQ(crystal.gains[2].scale, 10);
  EXPECT_FLOAT_EQ(crystal.gevPerCount, 0.12F);
  EXPECT_EQ(crystal.pulse, 2U);
  EXPECT_EQ(detector.covariances.at(crystal.covariance)[triangle(5, 4)], 1e-6F);
  EXPECT_EQ(detector.crystals[kCell + 2].gains[0].mean, 11);
  EXPECT_EQ(detector.crystals[detector.cells[kBarrelCells + 2]].gains[0].mean, 20);
  EXPECT_EQ(detector.crystals[detector.cells.back()].gevPerCount, 0.07F);
}

TEST(EcalConditions, StatusCodesMakeCrystalsNoisyOrDead) {
  std::string table = "detid,status\n";
  for (uint32_t code = 15; code-- > 0;) table += std::to_string(detidOf(code)) + "," + std::to_string(code + 64) + "\n";
  const Detector detector = load({{"channel_status.csv", table}, {"dead_channels.csv", tableOf("detid", "", 12)}});
  EXPECT_THAT(detector.noisy, testing::ElementsAre(4, 8, 9));
  EXPECT_THAT(detector.dead, testing::ElementsAre(10, 11, 12, 13, 14));
}

TEST(EcalConditions, ADeadCrystalMayHaveZeros) {
  Files files{{"pedestals.csv", tableOf(std::string("detid,") + kGainColumns, ",0,0,0,0,0,0,0,0")},
              {"crystal_templates.csv", header("detid", "t", 12) + id() + ",0,0,0,0,0,0,0,0,0,0,0,0\n"}};
  expectRefusal(files, "pedestals.csv:2: gain12over6 is 0");
  files["intercalibration.csv"] = tableOf("detid,factor", ",0");
  const Detector detector = load(files);
  EXPECT_THAT(detector.dead, testing::ElementsAre(kCell));
  files["dead_channels.csv"] = tableOf("detid", "");
  EXPECT_EQ(load(files).id, detector.id);
}

TEST(EcalConditions, TimesAndPositionsLoadAndEachTableIsHashedAndCopied) {
  const Files files{{"channel_status.csv", tableOf("detid,status", ",4")},
                    {"positions.csv", tableOf("detid,eta,phi", ",-1.27,6.125")},
                    {"time_constants.csv", tableOf("detid,time", ",-1.5")}};
  const TemporaryFolder original, copy;
  std::set<std::string> ids{load({{"dead_channels.csv", "detid\n"}}).id};
  for (const auto& [name, text] : files) {
    save(original / name, text);
    EXPECT_TRUE(ids.insert(loadConditions(original / "").id).second) << name;
  }
  Config config;
  config.ecalConditions = original / "";
  copyConditions(config, copy / "");
  const Detector detector = loadConditions(withConditionsIn(config, copy / "").ecalConditions);
  EXPECT_EQ(detector.id, load(files).id);
  EXPECT_EQ(detector.timeConstants[kCell], -1.5F);
  EXPECT_THAT(detector.positions, testing::ElementsAre(testing::FieldsAre(kCell, -1.27F, 6.125F)));
}

TEST(EcalConditions, FaultsAreRefusedWithFileLineAndCause) {
  const auto changed = [](const std::string& name, const std::string& from, const std::string& to) {
    Files files = basicFiles();
    files[name].replace(files[name].find(from), from.size(), to);
    return files;
  };
  expectRefusal(changed("nominal.csv", "0.04,1,1", "0.04,1,0"), "nominal.csv:2: rms12 is 0");
  expectRefusal(changed("nominal.csv", "0.07", "nan"), "nominal.csv:3: adc_to_gev is nan");
  expectRefusal(changed("nominal.csv", "EE", "EB"), "nominal.csv:3: an earlier row");
  expectRefusal(changed("nominal.csv", "EE", "ES"), "subdet is 'ES', not one of EB, EE");
  expectRefusal(changed("nominal.csv", "rms6", "rms"), "lacks the column 'rms6'");
  expectRefusal(changed("ee_rows.csv", "100,11,20\n", ""), "ee_rows.csv: needs a row for each iy");
  expectRefusal(changed("pulse_templates.csv", "0.7,1,", "1,0.7,"), "must peak at t2");
  expectRefusal(changed("pulse_templates.csv", kPulse, ",1,1,1,1,1,1,1,1,1,1,1,1\n"),
                "cannot tell the crossings apart");
  expectRefusal(changed("pulse_covariances.csv", "1e-6,0", "1e-6,1e-7"), "not symmetric");
  expectRefusal(changed("pulse_covariances.csv", "1e-6", "-1e-6"), "not positive semi-definite");
  expectRefusal(changed("pulse_covariances.csv", "EB,3", "EB,4"), "pulse_covariances.csv:5: row 3");
  expectRefusal(changed("sample_correlations.csv", "0.4,0,0,0,0,0,0,0,0", "1,1,1,1,1,1,1,1,1"), "singular");
  expectRefusal({{"dead_channels.csv", "detid\n7\n"}}, "dead_channels.csv:2: 7 is not a crystal");
  expectRefusal({{"intercalibration.csv", "detid,factor\n" + id() + ",-1\n"}}, "factor is -1");
  expectRefusal({{"channel_status.csv", tableOf("detid,status", ",15")}}, "are 15, not a code from 0 to 14");
  expectRefusal({{"time_constants.csv", tableOf("detid,time", ",30")}}, "time is 30, not from -25 to 25");
  expectRefusal({{"positions.csv", tableOf("detid,eta,phi", ",1.27,-0.15")}}, "nominal -1.264 and -0.148");
  expectRefusal({}, "ee_rows.csv: No such file");
  Files incomplete = basicFiles();
  incomplete.erase("pulse_templates.csv");
  expectRefusal(incomplete, "pulse_templates.csv: No such file");
}

}  // namespace
}  // namespace hairtrigger::ecal
