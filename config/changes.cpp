#include "config/changes.hpp"

#include <map>

#include "config/key_text.hpp"
#include "config/menu/text.hpp"

namespace hairtrigger {
namespace {

/// Each part's text, by its name.
std::map<std::string, std::string> partsOf(Config& config) {
  std::map<std::string, std::string> parts;
  for (const Key& key : allKeys(config)) parts[std::string(key.name)] = toFlowYaml({key});
  const trigger::Menu& menu = config.menu;
  parts["prescales"] = menuYaml({{}, menu.columns, menu.column, {}});
  for (const trigger::Path& path : menu.paths) parts["menu." + path.name] = menuYaml({{path}, {"any"}, 0, {}});
  for (const StreamSettings& stream : config.streams) parts["streams." + stream.name] = streamsYaml({stream}, menu);
  return parts;
}

}  // namespace

std::vector<std::string> changesBetween(Config old, Config now) {
  const auto before = partsOf(old), after = partsOf(now);
  std::vector<std::string> changes;
  for (const auto& [name, text] : after) {
    const auto found = before.find(name);
    if (found == before.end()) changes.push_back(name + " (added)");
    if (found != before.end() && found->second != text) changes.push_back(name);
  }
  for (const auto& [name, text] : before) {
    if (!after.contains(name)) changes.push_back(name + " (removed)");
  }
  return changes;
}

}  // namespace hairtrigger
