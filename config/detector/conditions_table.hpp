#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>
#include <unordered_map>

#include "protocol/csv_table.hpp"

namespace hairtrigger {

/// A CSV file of conditions, read by the names of its columns. Faults are thrown as std::runtime_error.
class ConditionsTable {
 public:
  ConditionsTable(const std::filesystem::path& path, std::string_view keyColumn)
      : name_(path.string()), stream_(open(path)), table_(stream_, name_, {keyColumn}) {}

  bool next() { return table_.nextRow(); }
  [[noreturn]] void fail(std::string_view what) const { table_.fail(what); }

  [[nodiscard]] std::string_view text(const std::string& column) { return table_.text(indexOf(column)); }

  /// Whether there is such a column, and this row fills it.
  [[nodiscard]] bool has(const std::string& column) {
    return (columns_.contains(column) || table_.find(column)) && !text(column).empty();
  }

  template <class T>
  [[nodiscard]] T number(const std::string& column, T low, T high) {
    const T value = table_.number<T>(indexOf(column));
    if (!(value >= low && value <= high)) fail(fmt::format("{} is {}, not from {} to {}", column, value, low, high));
    return value;
  }

  /// The index of the name that this row has in the column, in either letter case.
  [[nodiscard]] uint32_t oneOf(const std::string& column, std::span<const std::string_view> names) {
    const std::string_view word = text(column);
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    const auto found =
        std::ranges::find_if(names, [&](auto name) { return std::ranges::equal(word, name, {}, lower, lower); });
    if (found == names.end()) fail(fmt::format("{} is '{:.40}', not one of {}", column, word, fmt::join(names, ", ")));
    return found - names.begin();
  }

  /// Each row must have a key of its own.
  void claim(uint64_t key) {
    if (!keys_.insert(key).second) fail("an earlier row gave these values already");
  }

  void requireRows(size_t count, std::string_view which) const {
    if (keys_.size() != count) throw std::runtime_error(fmt::format("{}: needs a row for {}", name_, which));
  }

 private:
  static std::ifstream open(const std::filesystem::path& path) {
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw std::system_error(errno, std::generic_category(), path.string());
    if (!is_regular_file(path)) throw std::runtime_error(path.string() + " is not a regular file");
    return stream;
  }

  size_t indexOf(const std::string& column) {
    const auto known = columns_.find(column);
    return known != columns_.end() ? known->second : columns_[column] = table_.require(column);
  }

  std::string name_;
  std::ifstream stream_;
  CsvTable table_;
  std::unordered_map<std::string, size_t> columns_;
  std::set<uint64_t> keys_;
};

}  // namespace hairtrigger
