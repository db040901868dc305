#include "config/menu/reader.hpp"

#include "config/menu/floors.hpp"
#include "config/menu/text.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kMaxColumns = 32, kMaxStreams = 64, kMaxSeeds = 64;
constexpr size_t kMaxKeys = 50'000;  // of all requirements; aliases could make a small file hold any number
constexpr Range kPrescaleRange{0, 4294967295.}, kSeedRange{0, 65535};
constexpr std::array<std::string_view, 3> kPathKeys{"prescale", "l1_seeds", "require"};
constexpr std::array<std::string_view, 2> kPrescalesKeys{"columns", "column"};
constexpr std::array<std::string_view, 4> kStreamKeys{"paths", "content", "required", "endpoint"};
constexpr std::array<std::string_view, 4> kOwnTopics{"result", "summary", "error", "event"};

std::string listed(const auto& names) { return fmt::to_string(fmt::join(names, ", ")); }

[[noreturn]] void refuseKey(const Entry& entry, View<std::string_view> known) {
  entry.place.refuse("unknown key; expected one of " + listed(known));
}

/// A nameless entry is a whole map, and any other is one key of it, reached with dots.
std::vector<Entry> partsOf(const Entry& entry, std::string_view keys) {
  return entry.name.empty() ? entry.entries(keys) : std::vector{entry};
}

/// Splits "NAME.key..." at the first of the keys, since a name may hold dots. The entry keeps the rest, if any.
std::pair<std::string, Entry> splitName(const Entry& entry, View<std::string_view> keys) {
  const std::string& dotted = entry.name;
  for (size_t dot = dotted.find('.'); dot <= trigger::kMaxNameBytes; dot = dotted.find('.', dot + 1)) {
    const std::string word = dotted.substr(dot + 1, dotted.find_first_of(".[", dot + 1) - dot - 1);
    if (std::ranges::count(keys, word) > 0)
      return {dotted.substr(0, dot), {dotted.substr(dot + 1), entry.value, entry.place}};
  }
  return {dotted, {"", entry.value, entry.place}};
}

void checkName(const std::string& name, const Place& place, bool mayStartWithDigit = false) {
  if (trigger::isName(name) && (mayStartWithDigit || trigger::isLetter(name.front()))) return;
  place.refuse(fmt::format("a name starts with a letter{}, and has up to {} letters, digits, '_', '-' and '.'",
                           mayStartWithDigit ? " or a digit" : "", trigger::kMaxNameBytes));
}

/// Finds the draft, or adds it. A misspelt name in --set must not make a path or a stream that takes everything, so
/// that adds one only by giving all of it, or its `mainKey`.
template <class Draft>
Draft& named(std::vector<Draft>& drafts, Draft draft, size_t most, const Entry& entry, std::string_view mainKey) {
  const Place& place = entry.place;
  const auto found = std::ranges::find(drafts, draft.name, &Draft::name);
  if (found != drafts.end()) return *found;
  checkName(draft.name, place);
  if (drafts.size() == most) place.refuse(fmt::format("there may be at most {}", most));
  if (place.inFile || entry.name.empty() || entry.name == mainKey) return drafts.emplace_back(std::move(draft));
  std::vector<std::string> names(drafts.size());
  std::ranges::transform(drafts, names.begin(), &Draft::name);
  place.refuse(fmt::format("there is no {}; there are: {}", draft.name, names.empty() ? "none" : listed(names)));
}

trigger::Content contentOf(const Entry& entry) {
  const auto& words = contentWords();
  std::vector<std::string_view> names(words.size());
  std::ranges::transform(words, names.begin(), &ContentWord::name);
  trigger::Content content = trigger::kDecisionOnly;
  for (const Entry& item : entry.items(1, words.size())) {
    const trigger::Content& more = words[item.oneOf(names)].content;
    content = {content.kinds | more.kinds, content.hits || more.hits, content.input || more.input};
  }
  return content;
}

}  // namespace

OpenSections MenuReader::sections() {
  given_.clear();
  return {{"menu", std::bind_front(&MenuReader::readMenu, this)},
          {"prescales", std::bind_front(&MenuReader::readPrescales, this)},
          {"streams", std::bind_front(&MenuReader::readStreams, this)}};
}

/// One source may reach a key both with dots and by nesting, but must not give it twice.
std::vector<Entry> MenuReader::keysGiven(const std::string& section, const Entry& entry, View<std::string_view> known) {
  std::vector<Entry> keys = partsOf(entry, listed(known));
  for (const Entry& key : keys) {
    if (!given_.insert(section + '.' + key.name).second) key.place.refuse("given twice");
  }
  return keys;
}

void MenuReader::readMenu(const Entry& section) {
  for (const Entry& written : partsOf(section, "paths")) {
    const auto [name, rest] = splitName(written, kPathKeys);
    PathDraft& path = named(paths_, {name}, trigger::kMaxPaths, rest, "require");
    for (const Entry& entry : keysGiven("menu." + name, rest, kPathKeys)) readPathKey(path, entry);
  }
}

void MenuReader::readPathKey(PathDraft& path, const Entry& entry) {
  constexpr std::string_view kOneColumn = "prescale.";
  const std::string& key = entry.name;
  if (key == "l1_seeds") {
    path.own.set(key, entry);
  } else if (key == "prescale") {
    std::erase_if(path.byColumn, [&](const auto& column) {  // those of an earlier source
      return !given_.contains(fmt::format("menu.{}.prescale.{}", path.name, column.first));
    });
    path.own.set(key, entry);
  } else if (key.starts_with(kOneColumn)) {
    path.byColumn.set(key.substr(kOneColumn.size()), entry);
  } else if (key == "require") {
    path.requirements.clear();
    for (const Entry& item : entry.items(0, trigger::kMaxRequirements)) {
      keys_ += path.requirements.emplace_back(item).keys();
      if (keys_ > kMaxKeys) item.place.refuse(fmt::format("a menu's requirements hold at most {} keys", kMaxKeys));
    }
  } else if (const auto item = splitItem(key, "require", path.requirements.size(), entry.place)) {
    path.requirements[item->first].set(item->second, entry);
  } else {
    refuseKey(entry, kPathKeys);
  }
}

void MenuReader::readPrescales(const Entry& section) {
  for (const Entry& entry : keysGiven("prescales", section, kPrescalesKeys)) {
    if (std::ranges::count(kPrescalesKeys, entry.name) == 0) refuseKey(entry, kPrescalesKeys);
    prescales_.set(entry.name, entry);
  }
}

void MenuReader::readStreams(const Entry& section) {
  for (const Entry& written : partsOf(section, "streams")) {
    const auto [name, rest] = splitName(written, kStreamKeys);
    StreamDraft& stream = named(streams_, {name, rest.place}, kMaxStreams, rest, "paths");
    for (const Entry& entry : keysGiven("streams." + name, rest, kStreamKeys)) {
      if (std::ranges::count(kStreamKeys, entry.name) == 0) refuseKey(entry, kStreamKeys);
      stream.own.set(entry.name, entry);
    }
  }
}

void MenuReader::finishColumns(trigger::Menu& menu) const {
  if (const Entry* columns = prescales_.get("columns")) {
    menu.columns.clear();
    for (const Entry& column : columns->items(1, kMaxColumns)) {
      const auto name = readAs<std::string>(column);
      checkName(name, column.place, true);
      if (std::ranges::count(menu.columns, name) > 0) column.place.refuse(name + " is given twice");
      menu.columns.push_back(name);
    }
  }
  if (const Entry* column = prescales_.get("column")) menu.column = column->oneOf(menu.columns);
}

std::vector<uint32_t> MenuReader::prescalesOf(const PathDraft& path, const std::vector<std::string>& columns) {
  std::vector<uint32_t> prescales(columns.size(), 1);
  const auto setColumn = [&](const std::string& name, const Entry& entry) {
    const auto column = std::ranges::find(columns, name);
    if (column == columns.end()) entry.place.refuse("unknown column; prescales.columns has " + listed(columns));
    prescales[column - columns.begin()] = readAs<uint32_t>(entry, kPrescaleRange);
  };
  if (const Entry* given = path.own.get("prescale")) {
    const YAML::Node& value = given->value;
    if (value.IsMap()) {
      for (const Entry& entry : given->entries("columns")) setColumn(entry.name, entry);
    } else if (!value.IsSequence()) {
      std::ranges::fill(prescales, readAs<uint32_t>(*given, kPrescaleRange));
    } else if (value.size() == columns.size()) {
      for (size_t i = 0; const Entry& item : given->items(1, kMaxColumns)) setColumn(columns[i++], item);
    }
    if (!value.IsScalar() && value.size() != columns.size()) {
      given->place.refuse("expected a prescale for each of prescales.columns: " + listed(columns));
    }
  }
  for (const auto& [name, entry] : path.byColumn) setColumn(name, entry);
  return prescales;
}

StreamSettings MenuReader::finishStream(const StreamDraft& draft, const std::vector<std::string>& paths) const {
  // A subscription takes every topic that starts with it.
  const auto checkApart = [&](std::string_view topic) {
    if (!draft.name.starts_with(topic) && !topic.starts_with(draft.name)) return;
    draft.place.refuse(
        fmt::format("subscribers could not tell it from the topic {}: one starts with the other", topic));
  };
  std::ranges::for_each(kOwnTopics, checkApart);
  for (const StreamDraft* other = streams_.data(); other != &draft; ++other) checkApart(other->name);
  if (paths.empty()) draft.place.refuse("a stream needs a menu with paths");

  StreamSettings stream{.name = draft.name, .paths = {}};
  if (const Entry* chosen = draft.own.get("paths")) {
    std::set<uint32_t> taken;
    for (const Entry& item : chosen->items(1, trigger::kMaxPaths)) {
      if (!taken.insert(item.oneOf(paths)).second) item.place.refuse(item.value.Scalar() + " is given twice");
    }
    stream.paths.assign(taken.begin(), taken.end());
  } else {
    for (uint32_t path = 0; path < paths.size(); ++path) stream.paths.push_back(path);
  }
  if (const Entry* content = draft.own.get("content")) stream.content = contentOf(*content);
  if (const Entry* required = draft.own.get("required")) stream.required = readAs<bool>(*required);
  if (const Entry* endpoint = draft.own.get("endpoint")) stream.endpoint = readAs<std::string>(*endpoint);
  return stream;
}

void MenuReader::finish(Config& config) const {
  finishColumns(config.menu);
  std::vector<std::string> names;
  for (const PathDraft& draft : paths_) {
    trigger::Path path{draft.name, prescalesOf(draft, config.menu.columns)};
    if (const Entry* seeds = draft.own.get("l1_seeds")) {
      for (const Entry& seed : seeds->items(0, kMaxSeeds)) path.seeds.push_back(readAs<uint32_t>(seed, kSeedRange));
    }
    for (const RequirementDraft& requirement : draft.requirements) {
      path.requirements.push_back(requirement.finish());
      warnBelowFloors(path.requirements.back(), requirement.place().text(), config);
    }
    config.menu.paths.push_back(std::move(path));
    names.push_back(draft.name);
  }
  if (!paths_.empty()) warnOfHtBelowFloor(config);
  for (const StreamDraft& draft : streams_) config.streams.push_back(finishStream(draft, names));
}

}  // namespace hairtrigger
