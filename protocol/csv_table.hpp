// The rows and fields of a CSV file, as programs and spreadsheets save it.
#pragma once

#include <charconv>
#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace hairtrigger {

/// Accepts a byte-order mark, CRLF, commas, semicolons or tabs, quotes, blank rows, and a title above the header.
/// Faults are thrown as std::runtime_error, with the file and line.
class CsvTable {
 public:
  /// The header is the first row that names the column `key`.
  CsvTable(std::istream& stream, std::string name, std::string_view key);

  /// Finds a column by its lower-case name.
  [[nodiscard]] std::optional<size_t> find(std::string_view column) const;

  /// Moves to the next row that is not blank; false at the end.
  bool nextRow();

  template <class T>
  [[nodiscard]] T number(size_t column) const {
    std::string_view text = fields_[column];
    if (text.starts_with('+')) text.remove_prefix(1);
    if (std::is_integral_v<T> && text.ends_with(".0")) text.remove_suffix(2);
    T value{};
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    if (error != std::errc() || end != std::to_address(text.end())) failNumber(column, std::is_integral_v<T>);
    return value;
  }

  [[noreturn]] void fail(std::string_view what) const;

 private:
  bool nextLine();
  void split();
  [[noreturn]] void failNumber(size_t column, bool whole) const;

  std::istream* stream_;
  std::string name_;
  std::string line_;
  size_t lineNumber_ = 0;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<std::string_view> fields_;
};

}  // namespace hairtrigger
