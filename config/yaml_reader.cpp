#include "config/yaml_reader.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <utility>

#include "config/edit_distance.hpp"
#include "config/key_text.hpp"
#include "config/yaml_document.hpp"

namespace hairtrigger {
namespace {

/// Among the keys and their sections. A key's last word alone also matches, for one put in the wrong section.
std::string_view nearestName(const Keys& keys, const OpenSections& open, std::string_view name) {
  const auto lastWord = [](std::string_view dotted) { return dotted.substr(dotted.rfind('.') + 1); };
  std::vector<std::string_view> names;
  for (const Key& key : keys) names.insert(names.end(), {key.name, key.name.substr(0, key.name.rfind('.'))});
  for (const OpenSection& section : open) names.push_back(section.name);
  return std::ranges::min(names, {}, [&](std::string_view known) {
    return std::min(editDistance(name, known), editDistance(lastWord(name), lastWord(known)) + 2);
  });
}

const Key* findKey(const Keys& keys, std::string_view name) {
  const auto found = std::ranges::find(keys, name, &Key::name);
  return found == keys.end() ? nullptr : &*found;
}

/// Reads one map of keys, which may be nested in sections or dotted. It descends only into declared sections, so
/// aliases cannot make it loop.
class MapReader {
 public:
  explicit MapReader(const Keys& keys, OpenSections open = {}) : keys_(keys), open_(std::move(open)) {}

  void readSection(const Entry& section, const std::string& prefix = "") {
    for (const Entry& entry : section.entries("keys")) readEntry(prefix + entry.name, entry);
  }

  void readEntry(const std::string& name, const Entry& entry) {
    if (!seen_.insert(name).second) entry.place.refuse("given twice");
    const std::string prefix = name + '.';
    const std::string first = name.substr(0, name.find('.'));
    if (const auto open = std::ranges::find(open_, first, &OpenSection::name); open != open_.end()) {
      open->read({name.substr(std::min(first.size() + 1, name.size())), entry.value, entry.place});
    } else if (const Key* key = findKey(keys_, name)) {
      readValue(*key, entry);
    } else if (std::ranges::any_of(keys_, [&](const Key& known) { return known.name.starts_with(prefix); })) {
      readSection(entry, prefix);
    } else {
      entry.place.refuse(
          fmt::format("unknown key; did you mean {}?", nearestName(keys_, open_, name.substr(0, kMaxShownText))));
    }
  }

  void checkRequired(const Place& place) const {
    for (const Key& key : keys_) {
      if (key.required && !seen_.contains(std::string(key.name)))
        place.refuse(fmt::format("needs the key {}", key.name));
    }
  }

 private:
  const Keys& keys_;
  OpenSections open_;
  std::set<std::string> seen_;
};

struct ValueReader {
  const Key& key;
  const Entry& entry;

  void require(bool holds, const Entry& item) const {
    if (!holds) item.refuse(allowedValues(key));
  }

  [[nodiscard]] std::string scalar(const Entry& item) const {
    require(item.value.IsScalar(), item);
    return item.value.Scalar();
  }

  /// Not yaml-cpp's conversion, which reads 010 as 8 and depends on the locale.
  template <class Number>
  [[nodiscard]] Number parse(const Entry& item) const {
    std::string_view digits = item.value.Scalar();
    if (digits.starts_with('+')) digits.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    using Bound = std::conditional_t<std::is_integral_v<Number>, double, Number>;
    const auto bounded = static_cast<Bound>(number);
    require(error == std::errc{} && end == digits.end() && bounded >= static_cast<Bound>(key.range.min) &&
                bounded <= static_cast<Bound>(key.range.max),
            item);
    return number;
  }

  [[nodiscard]] bool isAuto() const { return key.mayBeAuto && entry.value.Scalar() == "auto"; }

  [[nodiscard]] auto items(size_t least, size_t most = SIZE_MAX) const {
    return entry.items(least, most, allowedValues(key));
  }

  template <class Number>
  void operator()(Number* field) const {
    *field = parse<Number>(entry);
  }

  void operator()(bool* field) const { require(YAML::convert<bool>::decode(entry.value, *field), entry); }

  void operator()(std::string* field) const { *field = entry.value.IsNull() ? "" : scalar(entry); }

  void operator()(Path path) const {
    (*this)(path.text);
    const std::filesystem::path file = entry.place.source;
    if (!path.text->empty() && entry.place.inFile && is_regular_file(file))
      *path.text = (canonical(file).parent_path() / *path.text).string();
  }

  void operator()(std::optional<float>* field) const {
    *field = entry.value.IsNull() ? std::nullopt : std::optional(parse<float>(entry));
  }

  template <class Number>
  void operator()(std::vector<Number>* field) const {
    field->clear();
    for (const Entry& item : items(0)) field->push_back(parse<Number>(item));
  }

  void operator()(PerLayer* field) const {
    *field = {};
    if (isAuto()) return;
    for (const Entry& item : items(1, field->items.size())) field->items.at(field->count++) = parse<float>(item);
  }

  void operator()(std::vector<std::string>* field) const {
    field->clear();
    for (const Entry& item : items(key.mayBeEmpty ? 0 : 1)) field->push_back(scalar(item));
  }

  void operator()(const Choice& choice) const { *choice.value = static_cast<uint8_t>(entry.oneOf(choice.names)); }

  void operator()(const Table& table) const {
    table.clear();
    if (isAuto()) return;
    for (const Entry& item : items(static_cast<size_t>(key.range.min), static_cast<size_t>(key.range.max))) {
      require(item.value.IsMap(), item);
      table.add(item.place.text());
      const Keys columns = table.columns(table.size() - 1);
      MapReader reader(columns);
      reader.readSection(item);
      reader.checkRequired(item.place);
    }
  }
};

}  // namespace

void readValue(const Key& key, const Entry& entry) { std::visit(ValueReader{key, entry}, key.field); }

void readYaml(const Keys& keys, const std::string& document, const std::string& fileName, const OpenSections& open) {
  const Place place{.source = fileName, .inFile = true};
  MapReader(keys, open).readSection({"", parseOneDocument(document, place), place});
}

void readOverride(const Keys& keys, const std::string& assignment, const OpenSections& open) {
  const size_t equals = assignment.find('=');
  const Place place{"--set", false, 0, assignment.substr(0, std::min(equals, kMaxShownText))};
  if (equals == std::string::npos) place.refuse("expected key=value");
  const std::string value = assignment.substr(equals + 1);
  const Key* key = findKey(keys, place.key);
  const bool literal = key != nullptr &&
                       (std::holds_alternative<std::string*>(key->field) || std::holds_alternative<Path>(key->field)) &&
                       !value.starts_with('"') && !value.starts_with('\'');
  const Entry entry{assignment.substr(0, equals), literal ? YAML::Node(value) : parseOneDocument(value, place), place};
  MapReader(keys, open).readEntry(entry.name, entry);
}

}  // namespace hairtrigger
