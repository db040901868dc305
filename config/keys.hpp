// How a setting is declared. Reading, printing, the configuration id and the manual all follow from the declarations.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "kernels/settings.hpp"

namespace hairtrigger {

struct Config;
struct Key;
using Keys = std::vector<Key>;

/// Inclusive.
struct Range {
  double min = 0, max = 0;
};

/// An enumeration, whose values count from 0 in the order of the names.
struct Choice {
  uint8_t* value = nullptr;
  std::vector<std::string_view> names;
};

/// A file or folder. In a YAML file it is relative to that file.
struct Path {
  std::string* text = nullptr;
};

/// A list of maps. Its key's range bounds the number of rows.
struct Table {
  std::function<uint32_t()> size;
  std::function<void()> clear;
  std::function<void(const std::string&)> add;  ///< a row of defaults, which was written at this place
  std::function<Keys(uint32_t)> columns;        ///< the keys of a row
  std::function<Keys()> defaults;               ///< the keys of a row that is not in the list
};

/// Points into the settings, which must outlive it. Its texts are literals.
struct Key {
  using Field =
      std::variant<bool*, uint16_t*, uint32_t*, float*, double*, PerLayer*, std::string*, std::vector<std::string>*,
                   Choice, Table, Path, std::optional<float>*, std::vector<float>*, std::vector<uint32_t>*>;

  std::string_view name;  ///< dots separate sections
  Field field;
  std::string_view unit;
  Range range;
  std::string_view meaning;
  bool mayBeAuto = false;   ///< the word `auto` stands for an empty PerLayer or Table
  bool mayBeEmpty = false;  ///< a list of texts
  bool required = false;    ///< in a row of a Table
};

inline Key orAuto(Key key) {
  key.mayBeAuto = true;
  return key;
}

inline Key orEmpty(Key key) {
  key.mayBeEmpty = true;
  return key;
}

inline Key required(Key key) {
  key.required = true;
  return key;
}

/// An integer, a float that may be optional, a PerLayer list of floats, or a vector that may be empty.
template <class T>
Key number(std::string_view name, T& field, std::string_view unit, Range range, std::string_view meaning) {
  return {name, &field, unit, range, meaning};
}

inline Key toggle(std::string_view name, bool& field, std::string_view meaning) {
  return {name, &field, {}, {}, meaning};
}

/// A string, or a list of one or more.
template <class T>
Key text(std::string_view name, T& field, std::string_view meaning) {
  return {name, &field, {}, {}, meaning};
}

inline Key path(std::string_view name, std::string& field, std::string_view meaning) {
  return {name, Path{&field}, {}, {}, meaning};
}

template <class Enum>
  requires std::is_same_v<std::underlying_type_t<Enum>, uint8_t>
Key choice(std::string_view name, Enum& field, std::vector<std::string_view> names, std::string_view meaning) {
  return {name, Choice{reinterpret_cast<uint8_t*>(&field), std::move(names)}, {}, {}, meaning};
}

template <class Row, uint32_t Capacity>
Key table(std::string_view name, FixedList<Row, Capacity>& field, Keys (*columns)(Row&), std::string_view meaning) {
  const Table rows{[&field] { return field.count; }, [&field] { field.count = 0; },
                   [&field](const std::string&) { field.items.at(field.count++) = Row{}; },
                   [&field, columns](uint32_t row) { return columns(field.items.at(row)); },
                   [blank = std::make_shared<Row>(), columns] { return columns(*blank); }};
  return {name, rows, {}, {1, Capacity}, meaning};
}

/// It may be empty. A row that has a member `place` learns where it was written, for later messages.
template <class Row>
Key table(std::string_view name, std::vector<Row>& field, uint32_t most, Keys (*columns)(Row&),
          std::string_view meaning) {
  const auto add = [&field]([[maybe_unused]] const std::string& place) {
    [[maybe_unused]] Row& row = field.emplace_back();
    if constexpr (requires { row.place; }) row.place = place;
  };
  const Table rows{[&field] { return static_cast<uint32_t>(field.size()); }, [&field] { field.clear(); }, add,
                   [&field, columns](uint32_t row) { return columns(field.at(row)); },
                   [blank = std::make_shared<Row>(), columns] { return columns(*blank); }};
  return {name, rows, {}, {0, static_cast<double>(most)}, meaning};
}

/// The settings that can change a result.
Keys physicsKeys(Settings& settings);
Keys ecalKeys(ecal::Settings& settings);
Keys detectorKeys(Config& config);
Keys objectKeys(Config& config);

/// All other settings.
Keys serviceKeys(Config& config);
Keys simulationKeys(Config& config);

Keys allKeys(Config& config);

/// Joins lambdas into a visitor of Key::Field.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace hairtrigger
