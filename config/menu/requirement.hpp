// A requirement of a path, from YAML.
#pragma once

#include <map>

#include "config/yaml_reader.hpp"
#include "kernels/trigger/menu.hpp"

namespace hairtrigger {

/// Parts of a menu by name, as they were written. They are checked last, since a later source may replace them.
struct Entries : std::map<std::string, Entry> {
  void set(const std::string& name, const Entry& entry) {
    erase(name);
    emplace(name, entry);
  }

  [[nodiscard]] const Entry* get(const std::string& name) const { return contains(name) ? &at(name) : nullptr; }
};

class RequirementDraft {
 public:
  explicit RequirementDraft(const Entry& written, bool isLeg = false);

  /// `key` is such as "min_pt" or "legs[1].min_et".
  void set(const std::string& key, const Entry& entry);

  /// Of the requirement and all its legs.
  [[nodiscard]] size_t keys() const;

  [[nodiscard]] const Place& place() const { return place_; }
  [[nodiscard]] trigger::Requirement finish() const;

 private:
  void readCounts(trigger::Requirement& requirement) const;

  Place place_;
  Entries own_;
  std::vector<RequirementDraft> legs_;
  bool isLeg_;
};

/// Splits "NAME[3].rest", for a list that has `size` items. Nothing if the key has another form.
std::optional<std::pair<size_t, std::string>> splitItem(std::string_view key, std::string_view name, size_t size,
                                                        const Place& place);

}  // namespace hairtrigger
