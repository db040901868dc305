// The rows and fields of a CSV file, as programs and spreadsheets save it.
#pragma once

#include <array>
#include <charconv>
#include <istream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace hairtrigger {

/// Accepts a byte-order mark, CRLF, commas, semicolons or tabs, quotes, blank rows, and a title above the header.
/// Faults are thrown as std::runtime_error, with the file and line.
class CsvTable {
 public:
  static constexpr size_t kMaxRowBytes = size_t{1} << 20;

  /// The header is the first row that names one of the `keys`. If none does, the error says that the file is
  /// `otherwise`, followed by what it lacks.
  CsvTable(std::istream& stream, std::string name, const std::vector<std::string_view>& keys,
           std::string_view otherwise = "not");

  /// Finds a column by its lower-case name.
  [[nodiscard]] std::optional<size_t> find(std::string_view column) const;

  /// Likewise, but fails if it is missing.
  [[nodiscard]] size_t require(std::string_view column) const;

  /// Finds the column of the first name or, failing that, of one of the others. Fails if two of the others are there.
  [[nodiscard]] std::optional<size_t> findAny(const std::vector<std::string>& names) const;

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

  /// Moves to the next row that is not blank; false at the end. Unless `ragged`, it must fit the header.
  bool nextRow(bool ragged = false);

  [[nodiscard]] bool rowFitsHeader() const;

  [[nodiscard]] std::string_view text(size_t column) const { return column < fields_.size() ? fields_[column] : ""; }

  template <class T>
  [[nodiscard]] T number(size_t column) const {
    std::string_view field = text(column);
    if (field.starts_with('+')) field.remove_prefix(1);
    if (std::is_integral_v<T> && field.ends_with(".0")) field.remove_suffix(2);
    T value{};
    const auto [end, error] = std::from_chars(std::to_address(field.begin()), std::to_address(field.end()), value);
    if (error == std::errc() && end == std::to_address(field.end())) return value;
    if constexpr (std::is_integral_v<T>) {
      if (const auto whole = wholeWithExponent(field); whole && std::in_range<T>(*whole)) return static_cast<T>(*whole);
    }
    failNumber(column, std::is_integral_v<T>);
  }

  [[noreturn]] void fail(std::string_view what) const;

 private:
  /// As NumPy writes them. It needs every digit, since a spreadsheet's 8.39E+08 has lost some.
  static std::optional<int64_t> wholeWithExponent(std::string_view field);

  /// Reads a line, after the first `kept` bytes of the row.
  bool nextLine(size_t kept = 0);

  /// False if the row ends inside quotes.
  bool split();
  void takeQuotedLines();
  [[noreturn]] void failNumber(size_t column, bool whole) const;

  std::istream* stream_;
  std::string name_;
  std::unique_ptr<std::array<char, kMaxRowBytes + 1>> buffer_;
  std::string_view row_;  ///< in the buffer
  size_t lineNumber_ = 0, headerLine_ = 0;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<std::string_view> fields_;
};

}  // namespace hairtrigger
