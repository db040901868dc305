#include <gmock/gmock.h>

#include "config/config.hpp"
#include "tests/support/files.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using trigger::Cut;

constexpr const char* kMenu = R"(prescales: {columns: [2e34, low]}
menu:
  Busy:
    require:
      - {objects: tracks, min_count: 12, min_pt: 3.0, max_abs_eta: 2.4}
      - {objects: vertices, min_count: 30}
  Diphoton:
    prescale: 10
    require:
      - {objects: photons, min_count: 2, min_et: 18, min_pair_mass: 90}
  "null": {l1_seeds: [1, 40], prescale: {low: 2, 2e34: 0}}
  Ele2.5:
    require: {objects: electrons, legs: [{min_et: 2.5}, {objects: tracks, min_quality: tight}], pair_charge: 0}
streams:
  all:
  some: {paths: [Diphoton, Busy], content: [jets, input], required: false, endpoint: "ipc://a b"}
)";

class Menu : public testing::Test {
 protected:
  [[nodiscard]] Config load(const std::string& yaml, const std::vector<std::string>& overrides = {}) const {
    return loadConfig({save(folder_ / "m.yaml", yaml)}, overrides);
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Menu, IsReadAsWritten) {
  const Config config = load(kMenu);
  const auto& paths = config.menu.paths;
  ASSERT_EQ(paths.size(), 4);
  const trigger::Requirement& tracks = paths[0].requirements.at(0);
  EXPECT_EQ(tracks.minCount, 12);
  EXPECT_THAT(tracks.legs.at(0).cuts,
              ElementsAre(Cut{.quantity = "eta", .absolute = true, .max = 2.4}, Cut{.quantity = "pt", .min = 3}));
  EXPECT_THAT(paths[1].prescales, ElementsAre(10, 10));
  EXPECT_THAT(paths[2].prescales, ElementsAre(0, 2));
  const trigger::Content content{trigger::kDecisionOnly.kinds | bit(trigger::Kind::jets), false, true};
  EXPECT_THAT(config.streams, ElementsAre(StreamSettings{"all", {0, 1, 2, 3}},
                                          StreamSettings{"some", {0, 1}, content, false, "ipc://a b"}));
}

TEST_F(Menu, PrintedYamlLoadsAgain) {
  const Config config = load(kMenu, {"prescales.column=low"});
  const Config again = load(toYaml(config));
  EXPECT_EQ(again.menu.paths, config.menu.paths);
  EXPECT_EQ(again.menu.columns, config.menu.columns);
  EXPECT_EQ(again.menu.column, 1);
  EXPECT_EQ(again.streams, config.streams);
}

TEST_F(Menu, OverridesChangeOneThing) {
  const Config config = load(kMenu, {"menu.Busy.prescale=5", "menu.Diphoton.prescale.low=7", "menu.New={prescale: 3}",
                                     "menu.Ele2.5.require[0].legs[0].min_et=9", "streams.all.required=false"});
  const auto& paths = config.menu.paths;
  EXPECT_THAT(paths.at(0).prescales, ElementsAre(5, 5));
  EXPECT_EQ(paths.at(0).requirements.size(), 2);
  EXPECT_THAT(paths.at(1).prescales, ElementsAre(10, 7));
  EXPECT_EQ(paths.at(3).requirements.at(0).legs.at(0).cuts.at(0).min, 9);
  EXPECT_EQ(paths.at(4).name, "New");
  EXPECT_FALSE(config.streams.at(0).required);
  for (const auto& fault : std::vector<std::pair<std::string, std::string>>{
           {"menu.Bussy.prescale=5", "there is no Bussy; there are: Busy, Diphoton"},
           {"menu.Busy.prescal=5", "expected a map of prescale, l1_seeds, require"},
           {"menu.Busy.require[2].min_pt=5", "with N below 2"},
           {"streams.sum.required=false", "there is no sum"}}) {
    EXPECT_THAT([&] { return load(kMenu, {fault.first}); }, ThrowsMessage<ConfigError>(HasSubstr(fault.second)));
  }
}

TEST_F(Menu, ALaterFileChangesAnEarlierOne) {
  const TemporaryFolder folder;
  const std::string shift = "prescales: {column: low}\nmenu: {Busy: {prescale.low: 4, prescale: 2}}\nstreams: {}";
  const std::vector files{save(folder / "a.yaml", kMenu), save(folder / "b.yaml", shift)};
  const trigger::Menu menu = loadConfig(files, {}).menu;
  EXPECT_EQ(menu.column, 1);
  EXPECT_THAT(menu.paths.at(0).prescales, ElementsAre(2, 4));
  EXPECT_EQ(menu.paths.at(0).requirements.size(), 2);
  EXPECT_THAT(loadConfig(files, {"menu.Busy.prescale=3"}).menu.paths.at(0).prescales, ElementsAre(3, 3));
}

TEST_F(Menu, IdFollowsWhatChangesADecision) {
  const Detector detector;
  const auto id = [&](const std::string& set) { return configurationId(load(kMenu, {set}), detector); };
  const uint64_t plain = id("engine.threads=1");
  EXPECT_EQ(id("streams.all.content=full"), plain);
  for (const char* set : {"prescales.column=low", "menu.Busy.prescale=2", "menu.Busy.require[0].min_pt=3.0001",
                          "menu.Busy.l1_seeds=1", "objects.jets.cone=0.5", "tracks.min_hits=4"}) {
    EXPECT_NE(id(set), plain) << set;
  }
  EXPECT_EQ(reconstructionId(load(kMenu), detector), configurationId({}, detector));
}

TEST_F(Menu, TruthIsSpeltAsInTheSettings) {
  for (const auto& [word, truth] : {std::pair{"true", 1.}, {"True", 1.}, {"1", 1.}, {"FALSE", 0.}, {"no", 0.}}) {
    const Config config = load(std::string("menu.A.require: {objects: tracks, leading_vertex: ") + word + "}");
    EXPECT_THAT(config.menu.paths.at(0).requirements.at(0).legs.at(0).cuts,
                ElementsAre(Cut{.quantity = "leading_vertex", .min = truth, .max = truth}));
  }
}

TEST_F(Menu, ACutBelowWhereItsObjectsAreMadeWarnsOfEachKeyToLower) {
  struct Case {
    std::string cut, value;
    std::vector<std::string> keys;
  };
  const std::vector<Case> cases{
      {"jets, min_pt", "3", {"objects.jets.min_pt"}},
      {"jets, max_pt", "1", {"objects.jets.min_pt", "objects.jets.min_seed_pt"}},
      {"photons, min_et", "4.9", {"objects.showers.min_et"}},
      {"electrons, min_et", "0.5", {"objects.showers.min_et", "ecal.clusters.min_seed_et"}},
      {"electrons, min_track_pt", "1", {"objects.showers.min_track_pt"}},
      {"ecal_clusters, min_et", "0.7", {"ecal.clusters.min_seed_et"}},
      {"tracks, min_pt",
       "0.2",
       {"tracks.doublets.min_pt", "tracks.triplets.min_pt", "tracks.three_hits.min_pt", "tracks.more_hits.min_pt"}},
      {"tracks, min_quality", "loose", {"tracks.min_quality"}}};
  for (const auto& [cut, value, keys] : cases) {
    const std::string yaml = ("menu.A.require: {objects: " + cut).append(": ").append(value).append("}");
    std::vector<std::string> lowered;
    for (const std::string& key : keys) {
      EXPECT_THAT(load(yaml, lowered).warnings, ElementsAre(HasSubstr(key))) << yaml;
      lowered.push_back((key + '=').append(value));
    }
    EXPECT_THAT(load(yaml, lowered).warnings, testing::IsEmpty()) << yaml;
  }
}

TEST_F(Menu, AWarningNamesTheCutThatIsInForce) {
  const std::string yaml = "menu:\n  A:\n    require:\n    - {objects: photons, min_et: 3, legs: [{min_et: 9}, {}]}";
  EXPECT_THAT(load(yaml).warnings,
              ElementsAre(testing::EndsWith("m.yaml:4: menu.A.require[0].legs[1]: photons are not made as low in et as "
                                            "this cut; also lower objects.showers.min_et (now 5)")));
  EXPECT_THAT(load("menu.A.require: {objects: tracks, min_hit_count: 3}", {"tracks.min_hits=4"}).warnings,
              ElementsAre(HasSubstr("tracks.min_hits (now 4)")));
  EXPECT_THAT(load("menu.A:", {"objects.jets.min_pt=20"}).warnings,
              ElementsAre(HasSubstr("objects.ht.min_jet_pt: jets")));
  EXPECT_THAT(loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/menu.yaml"}, {}).warnings, testing::IsEmpty());
}

TEST_F(Menu, FaultsNameTheLineAndWhatIsValid) {
  const auto requiring = [](const std::string& keys) { return "menu:\n  A:\n    require:\n    - {" + keys + "}"; };
  std::string bomb = "menu:\n  A: &path\n    require: [&one {objects: tracks, legs: [{}, {}, {}, {}, {}, {}]}";
  for (int i = 0; i < 31; ++i) bomb += ", *one";
  bomb += "]\n";
  for (int i = 0; i < 300; ++i) bomb += "  A" + std::to_string(i) + ": *path\n";
  const std::vector<std::pair<std::string, std::string>> faults{
      {requiring("objects: muons"), "m.yaml:4: menu.A.require[0].objects: expected one of event, tracks, vertices,"},
      {requiring("min_pt: 1"), "m.yaml:4: menu.A.require[0]: needs the key objects"},
      {requiring("objects: photons,\n       min_pt: 1"), "m.yaml:5: menu.A.require[0].min_pt: unknown key for photons"},
      {requiring("objects: jets, min_et: 1"), "one of pt, eta, phi, tracks, pair_charge"},
      {requiring("objects: jets, min_pt: .nan"), "got '.nan'"},
      {requiring("objects: jets, min_pt: inf"), "got 'inf'"},
      {requiring("objects: jets, min_pt: "), "got nothing"},
      {requiring("objects: jets, min_pt: true"), "got 'true'"},
      {requiring("objects: jets, min_pt: [2, 1]"), "write legs"},
      {requiring("objects: jets, min_pt: 1, min_pt: 2"), "min_pt: given twice"},
      {requiring("objects: jets, min_pt: 2, max_pt: 1"), "the minimum, 2, is above the maximum, 1"},
      {requiring("objects: jets, max_pt: 1, legs: [{}, {min_pt: 2}]"), "legs[1].min_pt: nothing can pass"},
      {requiring("objects: jets, max_abs_eta: -1"), "nothing can pass"},
      {requiring("objects: jets, min_count: 3, max_count: 2"), "nothing can pass"},
      {requiring("objects: jets, min_count: 1.5"), "expected an integer"},
      {requiring("objects: jets, min_count: 3, legs: [{}, {}]"), "each leg is one object"},
      {requiring("objects: jets, legs: [{}, {}, {}], min_pair_mass: 1"), "needs two legs"},
      {requiring("objects: jets, legs: [{legs: [{}]}, {}]"), "legs[0].legs: unknown key"},
      {requiring("objects: jets, pair_charge: 0"), "jets have no charge"},
      {requiring("objects: vertices, min_pair_mass: 1"), "unknown key for vertices"},
      {requiring("objects: event, min_count: 2"), "unknown key for event"},
      {requiring("objects: tracks, min_quality: good"), "expected one of loose, tight, high_purity"},
      {"menu:\n  A:\n  A:", "m.yaml:3: menu.A: given twice"},
      {"menu.A.prescale: 1\nmenu: {A: {prescale: 2}}", "m.yaml:2: menu.A.prescale: given twice"},
      {"streams.x.content: full\nstreams: {x: {content: jets}}", "m.yaml:2: streams.x.content: given twice"},
      {"prescales: {colum: a}", "unknown key; expected one of columns, column"},
      {"menu: {A: {}}\nstreams: {x: {paths: [A, A]}}", "paths[1]: A is given twice"},
      {"menu:\n  A:\n    requires: []", "m.yaml:3: menu.A.requires: unknown key; expected one of prescale,"},
      {"menu:\n  A:\n    prescale: -1", "m.yaml:3: menu.A.prescale: expected an integer from 0 to"},
      {"menu: {A: {prescale: {low: 1}}}", "unknown column; prescales.columns has default"},
      {"prescales.columns: [a, b]\nmenu: {A: {prescale: {a: 1}}}",
       "m.yaml:2: menu.A.prescale: expected a prescale for"},
      {"prescales: {columns: [a, a]}", "a is given twice"},
      {"prescales: {columns: [a, b], column: c}", "expected one of a, b, got 'c'"},
      {"menu: {=1+1: {}}", "a name starts with a letter"},
      {"menu: {'a,b': {}}", "a name starts with a letter"},
      {"menu: {'': {}}", "a name starts with a letter"},
      {"menu: [A]", "expected a map of paths"},
      {"menus: {}", "did you mean menu?"},
      {"streams: {s: {}}", "subscribers could not tell it from the topic summary"},
      {"streams: {physics: {}}", "needs a menu"},
      {"menu: {A: {}}\nstreams: {results: {}}", "from the topic result"},
      {"menu: {A: {}}\nstreams:\n  pi:\n  pi0:",
       "m.yaml:4: streams.pi0: subscribers could not tell it from the topic pi"},
      {"menu: {A: {}}\nstreams: {x: {paths: [B]}}", "m.yaml:2: streams.x.paths[0]: expected one of A, got 'B'"},
      {"menu: {A: {}}\nstreams: {x: {content: raw}}", "expected one of decision, objects, full, tracks"},
      {bomb, "at most 50000 keys"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { return load(fault.first); }, ThrowsMessage<ConfigError>(HasSubstr(fault.second))) << fault.first;
  }
}

}  // namespace
}  // namespace hairtrigger
