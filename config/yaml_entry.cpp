#include "config/yaml_entry.hpp"

#include <set>

#include "config/config.hpp"

namespace hairtrigger {
namespace {

std::string describe(const YAML::Node& node) {
  if (node.IsScalar()) return fmt::format("'{:.{}}'", node.Scalar(), kMaxShownText);
  if (node.IsSequence()) return fmt::format("a list of {}", node.size());
  return node.IsMap() ? "a map" : "nothing";
}

}  // namespace

std::string Place::text() const {
  return fmt::format("{}{}{}{}", source, inFile ? fmt::format(":{}", line + 1) : "", key.empty() ? "" : ": ", key);
}

void Place::refuse(std::string_view fault) const { throw ConfigError(fmt::format("{}: {}", text(), fault)); }

void Entry::refuse(std::string_view expected) const {
  place.refuse(fmt::format("expected {}, got {}", expected, describe(value)));
}

std::vector<Entry> Entry::entries(std::string_view keys) const {
  if (!value.IsMap() && !value.IsNull()) refuse(fmt::format("a map of {}", keys));
  std::vector<Entry> list;
  std::set<std::string> seen;
  for (const auto& entry : value) {
    Place inner = place.at(entry.first.Mark());
    if (!entry.first.IsScalar()) Entry("", entry.first, inner).refuse("a key");
    const std::string& key = entry.first.Scalar();
    inner.key += (inner.key.empty() ? "" : ".") + key.substr(0, kMaxShownText);
    if (!seen.insert(key).second) inner.refuse("given twice");
    list.emplace_back(key, entry.second, inner);
  }
  return list;
}

Entry Entry::item(size_t index) const {
  if (!value.IsSequence()) return *this;
  const YAML::Node node = value[index];
  Place inner = node.IsNull() ? place : place.at(node.Mark());  // an empty item's mark is on the next line with text
  inner.key += fmt::format("[{}]", index);
  return {"", node, inner};
}

}  // namespace hairtrigger
