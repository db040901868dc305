// Sets declared keys from YAML. Faults are thrown as ConfigError.
#pragma once

#include "config/keys.hpp"
#include "config/yaml_entry.hpp"

namespace hairtrigger {

/// Stores the value in the key's field.
void readValue(const Key& key, const Entry& entry);

template <class T>
T readAs(const Entry& entry, Range range = {}) {
  T field{};
  readValue({"", &field, "", range, ""}, entry);
  return field;
}

/// A section at the top whose keys are not declared.
struct OpenSection {
  std::string_view name;
  std::function<void(const Entry&)> read;  ///< named by the rest of a dotted key, or nameless for the whole section
};
using OpenSections = std::vector<OpenSection>;

/// `fileName` is for messages and, if it names a regular file, for relative paths.
void readYaml(const Keys& keys, const std::string& document, const std::string& fileName,
              const OpenSections& open = {});

/// Applies `key=value`, where the value is YAML. A key that takes one text needs no quotes.
void readOverride(const Keys& keys, const std::string& assignment, const OpenSections& open = {});

}  // namespace hairtrigger
