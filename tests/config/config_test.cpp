#include "config/config.hpp"

#include <gmock/gmock.h>

#include "config/key_text.hpp"
#include "config/yaml_reader.hpp"
#include "tests/support/files.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

enum class Colour : uint8_t { red, green };

struct Row {
  uint32_t id = 7;
  bool on = true;
};

Keys rowKeys(Row& row) { return {number("id", row.id, "", {0, 9}, "An id."), toggle("on", row.on, "A switch.")}; }

/// One setting of each type, apart from the program's own, whose defaults may change.
class KeysTest : public testing::Test {
 protected:
  void read(const std::string& yaml) const { readYaml(keys, yaml, "a.yaml"); }

  bool flag = false;
  uint16_t port = 1;
  uint32_t count = 2;
  uint32_t bytes = 3;
  float length = 0.5F;
  PerLayer cuts{1.F};
  std::string name = "x";
  std::vector<std::string> names{"y"};
  Colour colour = Colour::red;
  FixedList<Row, 2> rows{Row{1, false}};
  Keys keys{toggle("flag", flag, "A flag."),
            number("net.port", port, "", {0, 65535}, "A port."),
            number("cuts.count", count, "", {1, 100}, "A count."),
            number("net.queue.bytes", bytes, "bytes", {0, UINT32_MAX}, "A size."),
            number("cuts.length", length, "cm", {0.1, 0.7}, "A length."),
            number("cuts.layers", cuts, "", {-10, 10}, "Cuts."),
            text("net.name", name, "A name."),
            text("net.names", names, "Names."),
            choice("colour", colour, {"red", "green"}, "A colour."),
            table("cuts.rows", rows, rowKeys, "Rows.")};
};

constexpr const char* kEveryType = R"(flag: true
colour: green
net:
  port: 010
  queue: {bytes: 4000000001}
  name: "a: \"b\" # é\n"
  names: [p, q]
cuts.count: +5
cuts:
  length: 0.33333334
  layers: [1.5, -2e-7]
  rows: [{id: 3}, {on: false}]
)";

TEST_F(KeysTest, ReadsEveryType) {
  read(kEveryType);
  EXPECT_TRUE(flag);
  EXPECT_EQ(colour, Colour::green);
  EXPECT_EQ(port, 10);
  EXPECT_EQ(bytes, 4000000001U);
  EXPECT_EQ(name, "a: \"b\" # é\n");
  EXPECT_THAT(names, ElementsAre("p", "q"));
  EXPECT_EQ(count, 5U);
  EXPECT_EQ(length, 1.F / 3);
  EXPECT_EQ(cuts.orLast(0), 1.5F);
  EXPECT_EQ(cuts.orLast(9), -2e-7F);
  EXPECT_THAT(toFlowYaml(keys), HasSubstr("cuts.rows: [{id: 3, on: true}, {id: 7, on: false}]"));
}

TEST_F(KeysTest, PrintedYamlLoadsAgain) {
  const std::string defaults = toBlockYaml(keys);
  read(kEveryType);
  const std::string changed = toBlockYaml(keys);
  EXPECT_THAT(changed, HasSubstr("  # A length. (cm; a number from 0.1 to 0.7)\n  length: 0.33333334\n"));
  for (const std::string& yaml : {defaults, changed}) {
    read(yaml);
    EXPECT_EQ(toBlockYaml(keys), yaml);
  }
}

TEST_F(KeysTest, AcceptsFilesAsPeopleSaveThem) {
  for (const char* empty : {"", "# nothing\n", "---\n", "net:\ncuts: {}\n", "\xEF\xBB\xBF"})
    EXPECT_NO_THROW(read(empty));
  read("\xEF\xBB\xBF---\r\nnet:\r\n  name: abc\r\n\r\n  port: 80\r\n...\r\n");
  EXPECT_EQ(name, "abc");
  EXPECT_EQ(port, 80);
}

TEST_F(KeysTest, OneValueStandsForAListOfOne) {
  read("{cuts: {layers: 2, rows: {id: 3}}, net.names: p}");
  EXPECT_THAT(toFlowYaml(keys),
              testing::AllOf(HasSubstr("cuts.layers: 2,"), HasSubstr("cuts.rows: [{id: 3, on: true}]")));
  EXPECT_THAT(names, ElementsAre("p"));
}

TEST_F(KeysTest, RangesIncludeTheirEnds) {
  for (const char* end : {"cuts.length: 0.1", "cuts.length: 0.7", "net.port: 65535"}) EXPECT_NO_THROW(read(end));
}

TEST_F(KeysTest, FaultsNameFileLineAndKey) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"cuts:\n  lenght: 1", "a.yaml:2: cuts.lenght: unknown key; did you mean cuts.length?"},
      {"cutz:\n  length: 1", "a.yaml:1: cutz: unknown key; did you mean cuts?"},
      {"cuts:\n  port: 1", "a.yaml:2: cuts.port: unknown key; did you mean "},
      {"length: 1", "did you mean cuts.length?"},
      {"flag: true\nflag: true", "a.yaml:2: flag: given twice"},
      {"net:\nnet:", "a.yaml:2: net: given twice"},
      {"net: {port: 1}\nnet.port: 2", "a.yaml:2: net.port: given twice"},
      {"\ncuts:\n  length: .nan", "a.yaml:3: cuts.length: expected a number from 0.1 to 0.7, got '.nan'"},
      {"cuts.length: nan", "got 'nan'"},
      {"cuts.length: 0.71", "got '0.71'"},
      {"cuts.length: 0.5 cm", "got '0.5 cm'"},
      {"cuts.count:\n\nflag: true", "a.yaml:1: cuts.count: expected an integer from 1 to 100, got nothing"},
      {"cuts.count: -1", "got '-1'"},
      {"cuts.count: 1.5", "got '1.5'"},
      {"net.port: 65536", "got '65536'"},
      {"flag: 2", "expected true or false"},
      {"colour: blue", "expected one of red, green, got 'blue'"},
      {"net.name: [a]", "expected text, got a list of 1"},
      {"net.names: []", "got a list of 0"},
      {"cuts.layers:\n- 1\n- 11", "a.yaml:3: cuts.layers[1]: expected"},
      {"cuts.rows:\n-\n- id: 1", "a.yaml:1: cuts.rows[0]: expected a list of 1 to 2 maps, got nothing"},
      {"cuts.rows:\n- id: 1\n- idd: 2", "a.yaml:3: cuts.rows[1].idd: unknown key; did you mean id?"},
      {"cuts.rows: [{}, {}, {}]", "expected a list of 1 to 2 maps, got a list of 3"},
      {"net: 3", "a.yaml:1: net: expected a map of keys, got '3'"},
      {"[a]: 3", "expected a key"},
      {"net: &loop {queue: *loop}", "a.yaml:1: an alias cannot be inside what it stands for"},
      {"flag: true\nnet: {port: [1", "a.yaml:2: "},
      {"flag: true\n---\nflag: false", "a.yaml: expected one YAML document"},
      {",", "a.yaml: expected one YAML document"},
      {std::string(100'000, '['), "a.yaml:1: nested more than 32 deep"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { read(fault.first); }, ThrowsMessage<ConfigError>(HasSubstr(fault.second)));
  }
}

TEST_F(KeysTest, OverridesAreYamlExceptForPlainText) {
  for (const char* set : {"net.name=a=b: #c", "net.names=[p, q]", "cuts={count: 9}"}) readOverride(keys, set);
  EXPECT_EQ(name, "a=b: #c");
  EXPECT_THAT(names, ElementsAre("p", "q"));
  EXPECT_EQ(count, 9U);
  EXPECT_THAT([&] { readOverride(keys, "flag"); }, ThrowsMessage<ConfigError>("--set: flag: expected key=value"));
  EXPECT_THAT([&] { readOverride(keys, "net.port=x"); }, ThrowsMessage<ConfigError>(HasSubstr("--set: net.port: ")));
}

TEST(Config, DefaultsAreInRangeAndDeclaredOnce) {
  const std::string yaml = toYaml(Config{});
  const TemporaryFolder folder;
  EXPECT_EQ(toYaml(loadConfig({save(folder / "defaults.yaml", yaml)}, {})), yaml);
}

TEST(Config, IdFollowsPhysicsAndDetectorOnly) {
  Detector detector;
  const auto id = [&](const std::vector<std::string>& overrides) {
    return configurationId(loadConfig({}, overrides), detector);
  };
  const uint64_t plain = id({});
  EXPECT_EQ(id({"engine.backend=cpu", "engine.max_batch=3", "input.endpoint=ipc://x"}), plain);
  EXPECT_NE(id({"tracks.min_hits=5"}), plain);
  EXPECT_NE(id({"ecal.fit.max_passes=5"}), plain);
  detector.pixel.id = "another";
  const uint64_t otherPixels = id({});
  EXPECT_NE(otherPixels, plain);
  detector.ecal.id = "another";
  EXPECT_NE(id({}), otherPixels);
}

}  // namespace
}  // namespace hairtrigger
