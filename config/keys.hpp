// How a setting is declared. Reading, printing, the configuration id and the manual all follow from the declarations.
#pragma once

#include <functional>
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

/// A list of maps. Its key's range bounds the number of rows.
struct Table {
  uint32_t* rows = nullptr;
  std::function<void(uint32_t)> reset;    ///< gives a row its default values
  std::function<Keys(uint32_t)> columns;  ///< the keys of a row
};

/// Points into the settings, which must outlive it. Its texts are literals.
struct Key {
  using Field = std::variant<bool*, uint16_t*, uint32_t*, uint64_t*, float*, PerLayer*, std::string*,
                             std::vector<std::string>*, Choice, Table>;

  std::string_view name;  ///< dots separate sections
  Field field;
  std::string_view unit;
  Range range;
  std::string_view meaning;
};

/// An integer, a float, or a PerLayer list of floats.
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

template <class Enum>
  requires std::is_same_v<std::underlying_type_t<Enum>, uint8_t>
Key choice(std::string_view name, Enum& field, std::vector<std::string_view> names, std::string_view meaning) {
  return {name, Choice{reinterpret_cast<uint8_t*>(&field), std::move(names)}, {}, {}, meaning};
}

template <class Row, uint32_t Capacity>
Key table(std::string_view name, FixedList<Row, Capacity>& field, Keys (*columns)(Row&), std::string_view meaning) {
  const auto reset = [&field](uint32_t row) { field.items.at(row) = Row{}; };
  const auto keysOfRow = [&field, columns](uint32_t row) { return columns(field.items.at(row)); };
  return {name, Table{&field.count, reset, keysOfRow}, {}, {1, Capacity}, meaning};
}

/// The settings that can change a result.
Keys physicsKeys(Settings& settings);
Keys ecalKeys(ecal::Settings& settings);

/// All other settings.
Keys serviceKeys(Config& config);

Keys allKeys(Config& config);

/// Joins lambdas into a visitor of Key::Field.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace hairtrigger
