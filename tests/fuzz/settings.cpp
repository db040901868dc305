// Settings: a YAML file, and after each zero byte a --set. What loads must print, and load again as the same.
#include "tests/fuzz/bench.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"
#include "tests/support/small_barrel.hpp"

namespace hairtrigger::fuzz {
namespace {

std::optional<Config> load(const std::string& input) {
  std::istringstream parts(input);
  std::string yaml;
  std::getline(parts, yaml, '\0');
  std::vector<std::string> overrides;
  for (std::string part; std::getline(parts, part, '\0');) overrides.push_back(part);
  try {
    return loadConfig({save(scratch("input.yaml"), yaml)}, overrides);
  } catch (const ConfigError&) {
    return std::nullopt;
  }
}

}  // namespace

std::vector<std::string> seeds() {
  using namespace std::string_literals;
  std::vector<std::string> all{
      kSmallBarrel, "masks: {modules: [1, 2], chips: [{module: 3, chip: 1}]}\nbeam_spot.x: 0.1\nconditions.ecal: e\n",
      "menu: {A: &a {l1_seeds: [1], require: [{objects: jets, legs: [{min_pt: 5}, {}], min_pair_mass: 9}]}, B: *a}",
      "menu.A.require: {objects: tracks, min_pt: 2}\0menu.A.require[0].min_pt=3\0menu.A.prescale.default=2"s,
      "\0menu.A={}\0streams.x={paths: [A], content: [jets, input]}\0input.endpoint=[a, 'b']\0state.folder=a: b"s};
  for (const std::string name : {"heavy_ion", "menu", "patatrack", "phase2"}) {
    all.push_back(contentOf(HAIRTRIGGER_SOURCE_DIR "/config/" + name + ".yaml"));
  }
  // Each section of the defaults, which between them name every key.
  std::istringstream defaults(toYaml({}));
  all.emplace_back();
  for (std::string line; std::getline(defaults, line);) {
    if (line.empty()) all.emplace_back();
    if (line.find('#') == std::string::npos) all.back() += line + '\n';
  }
  for (const std::string& seed : all) check(load(seed).has_value());
  return all;
}

void tryInput(std::string_view input) {
  static const Message sample =
      accepted(usualBench().process({}, smallEvent(usualDetector(), usualConfig().physics).rawView()));
  const auto config = load(std::string(input));
  if (!config) return;
  const std::string printed = toYaml(*config);
  check(toYaml(loadConfig({save(scratch("printed.yaml"), printed)}, {})) == printed);

  const ResultView& view = std::get<Result>(sample.body).view;
  trigger::Trigger trigger(config->menu, config->physics);
  const auto& [decision, derived] = trigger.decide({}, {}, view, config->menu.column);
  accepted(encode({}, {.view = view, .decision = decision, .derived = derived}));
}

}  // namespace hairtrigger::fuzz
