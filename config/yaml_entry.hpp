// A YAML value with the place where it was written. Faults are thrown as ConfigError.
#pragma once

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <ranges>

namespace hairtrigger {

inline constexpr size_t kMaxShownText = 120;  ///< of the user's own words in a message

struct Place {
  std::string source;
  bool inFile = false;  ///< else on the command line
  int line = 0;         ///< from 0
  std::string key{};

  [[nodiscard]] Place at(const YAML::Mark& mark) const { return {source, inFile, mark.line, key}; }
  [[nodiscard]] std::string text() const;
  [[noreturn]] void refuse(std::string_view fault) const;
};

struct Entry {
  Entry(std::string key, const YAML::Node& node, Place where)
      : name(std::move(key)), value(node), place(std::move(where)) {}
  Entry(const Entry&) = default;
  Entry& operator=(const Entry&) = delete;  // assigning to a node would change its document

  std::string name;
  YAML::Node value;
  Place place;

  /// Says what was expected in place of the value.
  [[noreturn]] void refuse(std::string_view expected) const;

  /// The entries of a map, which may be left empty. `keys` says what it should hold.
  [[nodiscard]] std::vector<Entry> entries(std::string_view keys) const;

  /// The items of a list, or the value alone. Each is made when it is read, since a list may be long.
  [[nodiscard]] auto items(size_t least, size_t most, const std::string& expected = "") const {
    const size_t count = value.IsSequence() ? value.size() : value.IsNull() ? 0 : 1;
    if (count < least || count > most)
      refuse(expected.empty() ? fmt::format("a list of {} to {}", least, most) : expected);
    return std::views::iota(size_t{0}, count) | std::views::transform([*this](size_t index) { return item(index); });
  }

  /// The index of the value in a list of names.
  [[nodiscard]] size_t oneOf(const auto& names) const {
    const auto found = value.IsScalar() ? std::ranges::find(names, value.Scalar()) : names.end();
    if (found == names.end()) refuse(fmt::format("one of {}", fmt::join(names, ", ")));
    return static_cast<size_t>(found - names.begin());
  }

 private:
  [[nodiscard]] Entry item(size_t index) const;
};

}  // namespace hairtrigger
