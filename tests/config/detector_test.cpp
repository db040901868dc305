#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <set>

#include "config/config.hpp"
#include "tests/support/shared_data.hpp"
#include "tools/temporary_folder.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Le;
using testing::ThrowsMessage;

PixelDetector load(const fs::path& folder) {
  return loadDetector(loadConfig({}, {"conditions.pixel=" + folder.string()})).pixel;
}

float distance(Point a, Point b) { return std::sqrt(dot(a - b, a - b)); }

/// Each chip as the pixels that it covers and its place on its link.
std::set<std::array<int, 7>> chipsOf(const PixelDetector& detector) {
  std::set<std::array<int, 7>> chips;
  int slot = 0;
  for (const Chip& chip : detector.chips) {
    const int onLink = slot++ % static_cast<int>(kChipsPerLink);
    if (chip.format == Chip::Format::uncabled) continue;
    chips.insert({chip.module, chip.firstRow, chip.firstColumn, chip.rowStep, chip.columnStep,
                  static_cast<int>(chip.format), onLink});
  }
  return chips;
}

TEST(IdealDetector, HasThePhase1Layout) {
  const PixelDetector detector = load("");
  EXPECT_EQ(detector.id, "ideal-phase1");
  std::vector<int> modules(detector.layers.size());
  for (const Module& module : detector.modules) ++modules.at(module.layer);
  EXPECT_THAT(modules, testing::ElementsAre(96, 224, 352, 512, 112, 112, 112, 112, 112, 112));
}

TEST(IdealDetector, BigPixelsLieWhereChipsMeet) {
  const PixelDetector detector = load("");
  const Module& module = detector.modules.back();
  for (int row = 0; row <= module.x.pixels; ++row) {
    EXPECT_EQ(detector.edges.at(module.x.firstEdge + row), row + (row >= 80) + (row >= 81) - 81);
  }
  for (int column = 0; column <= module.y.pixels; ++column) {
    EXPECT_EQ(detector.edges.at(module.y.firstEdge + column), column + 2 * (column / 52) + (column % 52 > 0) - 216);
  }
}

TEST(IdealDetector, CablesEveryChipAndEachModuleToOneFed) {
  const PixelDetector detector = load("");
  EXPECT_EQ(chipsOf(detector).size(), 16 * detector.modules.size());
  std::set<std::pair<size_t, uint16_t>> fedAndModule;
  for (size_t slot = 0; slot < detector.chips.size(); ++slot) {
    const Chip& chip = detector.chips[slot];
    if (chip.format != Chip::Format::uncabled) fedAndModule.emplace(slot / kChipsPerLink / kLinksPerFed, chip.module);
  }
  EXPECT_EQ(fedAndModule.size(), detector.modules.size());
  std::vector<int> load(detector.feds.size());
  for (const auto& [fed, module] : fedAndModule) ++load.at(fed);
  EXPECT_THAT(load, AllOf(testing::SizeIs(108), Each(Le(24)), Each(testing::Ge(12))));
}

TEST(Files, ThatCannotBeReadAreNamed) {
  EXPECT_THAT([] { load("nowhere"); }, ThrowsMessage<ConfigError>("nowhere/cpefast.bin: No such file or directory"));
  EXPECT_THAT([] { loadConfig({"."}, {}); }, ThrowsMessage<ConfigError>(".: Is a directory"));
  EXPECT_THAT([] { loadConfig({"/dev/zero"}, {}); }, ThrowsMessage<ConfigError>(HasSubstr("/dev/zero: longer than")));
}

/// Works on a copy, which tests may damage.
class RealConditions : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(original)) GTEST_SKIP() << "needs " << original;
    for (const fs::path& file : fs::directory_iterator(original)) restore(file.filename());
  }

  void restore(const fs::path& file) const { std::ofstream(copy / file) << std::ifstream(original / file).rdbuf(); }

  void overwrite(const fs::path& file, std::streamoff offset, uint32_t value) const {
    std::fstream(copy / file).seekp(offset).write(reinterpret_cast<const char*>(&value), sizeof value);
  }

  void expectRefusal(const fs::path& file, const std::string& fault) const {
    EXPECT_THAT([&] { load(copy); }, ThrowsMessage<ConfigError>(AllOf(HasSubstr(copy / file), HasSubstr(fault))));
    restore(file);
  }

  fs::path original = sharedPath("data/pixel/conditions");
  TemporaryFolder folder;
  fs::path copy = folder / "";
};

TEST_F(RealConditions, AgreeWithTheIdealDetector) {
  const PixelDetector real = load(copy), ideal = load("");
  EXPECT_EQ(real.feds, ideal.feds);
  EXPECT_EQ(chipsOf(real), chipsOf(ideal));
  EXPECT_EQ(real.gains.size(), ideal.gains.size());
  ASSERT_EQ(real.modules.size(), ideal.modules.size());
  for (size_t i = 0; i < real.modules.size(); ++i) {
    const Module &a = real.modules[i], &b = ideal.modules[i];
    ASSERT_EQ(std::tie(a.layer, a.firstGain, a.thickness), std::tie(b.layer, b.firstGain, b.thickness)) << i;
    ASSERT_LT(distance(a.centre, b.centre), 0.01) << i;
    ASSERT_LT(distance(a.ex, b.ex) + distance(a.ey, b.ey) + distance(a.ez, b.ez), 0.005) << i;
    ASSERT_LT(distance({a.x.origin, a.y.origin, a.originZ}, {b.x.origin, b.y.origin, b.originZ}), 0.05) << i;
    ASSERT_NEAR(a.x.lorentzShift, b.x.lorentzShift, 1e-4) << i;
    ASSERT_NEAR(a.y.lorentzWidth, b.y.lorentzWidth, 2e-4) << i;
  }
}

TEST_F(RealConditions, IdFollowsTheContents) {
  EXPECT_EQ(load(copy).id, load(original).id);
  overwrite("beamspot.bin", 0, std::bit_cast<uint32_t>(0.1F));
  EXPECT_EQ(load(copy).beamSpot.x, 0.1F);
  EXPECT_NE(load(copy).id, load(original).id);
}

TEST_F(RealConditions, BadChipsAreMasked) {
  overwrite("cablingMap.bin", 1382400 + 1, 1);
  const PixelDetector detector = load(copy);
  EXPECT_EQ(detector.chips[0].format, Chip::Format::masked);
  EXPECT_EQ(detector.chips[1].format, Chip::Format::rowColumn);
}

TEST_F(RealConditions, WrongSizesAreRefused) {
  for (const fs::path& file : fs::directory_iterator(original)) {
    fs::resize_file(copy / file.filename(), fs::file_size(file) - 1);
    expectRefusal(file.filename(), "cut short");
    fs::resize_file(copy / file.filename(), fs::file_size(file) + 1);
    expectRefusal(file.filename(), "too long");
  }
}

TEST_F(RealConditions, WrongValuesAreRefused) {
  constexpr uint32_t kNan = 0x7FC00000;
  constexpr int kColumn = 230400;  // bytes in an array of the cabling map
  const std::vector<std::tuple<const char*, int, uint32_t, const char*>> damages{
      {"cpefast.bin", 8, 0, "pitch"},
      {"cpefast.bin", 16, 1U << 31, "module count"},
      {"cpefast.bin", 20 + 40, 0, "hit error"},
      {"cpefast.bin", 20 + 64, kNan, "module centre"},
      {"cpefast.bin", 20 + 76, 0, "not orthonormal"},
      {"cpefast.bin", 211452 + 8, 50, "end of a layer"},
      {"cpefast.bin", 211452 + 16, 1200, "mixes"},
      {"fedIds.bin", 4, 1349, "FED id"},
      {"fedIds.bin", 4, 1201, "listed twice"},
      {"cablingMap.bin", 4 * kColumn + 4, 16, "does not exist"},
      {"cablingMap.bin", 4 * kColumn + 4, 13, "cabled twice"},
      {"cablingMap.bin", 5 * kColumn + 4, 1856, "does not exist"},
      {"cablingMap.bin", 5 * kColumn + 4, 0, "another detector id"},
      {"gain.bin", 8, 0xFFFFFFFE, "gains of module 0"},
      {"gain.bin", 24028, kNan, "gain step"},
      {"gain.bin", 24032, 0, "rows in a block"},
      {"gain.bin", 24048, 0xFFFFFFFF, "cut short"},
      {"beamspot.bin", 8, kNan, "beam's z"},
  };
  for (const auto& [file, offset, value, fault] : damages) {
    overwrite(file, offset, value);
    expectRefusal(file, fault);
  }
}

}  // namespace
}  // namespace hairtrigger
