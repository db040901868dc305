#include "protocol/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <functional>

namespace hairtrigger {
namespace {

constexpr size_t kMaxTitleLines = 50, kMaxQuotedLines = 20;
constexpr size_t kMaxQuotedBytes = 40;  // of a bad value, in its error
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string_view trimmed(std::string_view field) {
  constexpr std::string_view kPadding = " \t\r\"";
  field.remove_prefix(std::min(field.find_first_not_of(kPadding), field.size()));
  return field.substr(0, field.find_last_not_of(kPadding) + 1);
}

}  // namespace

CsvTable::CsvTable(std::istream& stream, std::string name, const std::vector<std::string_view>& keys,
                   std::string_view otherwise)
    : stream_(&stream),
      name_(std::move(name)),
      buffer_(std::make_unique_for_overwrite<decltype(buffer_)::element_type>()) {
  while (lineNumber_ < kMaxTitleLines && nextLine()) {
    if (row_.starts_with("\xFF\xFE") || row_.starts_with("\xFE\xFF")) fail("this is UTF-16; save it as UTF-8");
    std::ranges::transform(row_, buffer_->begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    if (row_.starts_with(kByteOrderMark)) row_.remove_prefix(kByteOrderMark.size());
    if (row_.starts_with('#')) row_.remove_prefix(1);  // as NumPy writes a header
    headerLine_ = lineNumber_;
    for (const char separator : {',', ';', '\t'}) {
      separator_ = separator;
      split();
      header_.assign(fields_.begin(), fields_.end());
      for (std::string& column : header_) std::ranges::replace(column, ' ', '_');
      if (std::ranges::none_of(keys, [&](auto key) { return find(key).has_value(); })) continue;
      if (trimmed(row_).find('\r') != std::string_view::npos) fail("lines end in CR alone; save it with LF or CRLF");
      return;
    }
  }
  throw std::runtime_error(fmt::format("{} is {} a UTF-8 CSV file with a header that names the column '{}'", name_,
                                       otherwise, fmt::join(keys, "' or '")));
}

std::optional<size_t> CsvTable::find(std::string_view column) const {
  const auto count = std::ranges::count(header_, column);
  if (count > 1) fail(fmt::format("the column '{}' comes twice", column));
  if (count == 0) return std::nullopt;
  return std::ranges::find(header_, column) - header_.begin();
}

std::optional<size_t> CsvTable::findAny(const std::vector<std::string>& names) const {
  if (const auto own = find(names.front())) return own;
  std::optional<size_t> found;
  for (const std::string& name : names) {
    const auto column = find(name);
    if (column && found) {
      fail(fmt::format("either '{}' or '{}' could be the column '{}'; give it that name", header_[*found], name,
                       names.front()));
    }
    if (column) found = column;
  }
  return found;
}

size_t CsvTable::require(std::string_view column) const {
  const auto index = find(column);
  if (!index)
    throw std::runtime_error(fmt::format("{}:{}: the header lacks the column '{}'", name_, headerLine_, column));
  return *index;
}

bool CsvTable::rowFitsHeader() const {
  return fields_.size() <= header_.size() &&
         std::all_of(header_.begin() + std::ssize(fields_), header_.end(), std::mem_fn(&std::string::empty));
}

bool CsvTable::nextRow(bool ragged) {
  while (nextLine()) {
    if (!split()) takeQuotedLines();
    if (std::ranges::all_of(fields_, &std::string_view::empty)) continue;
    while (fields_.size() > header_.size() && fields_.back().empty()) fields_.pop_back();
    if ((!ragged || stream_->eof()) && !rowFitsHeader()) {  // a last line with no end may have been cut
      fail(fmt::format("{} fields, where the header has {}", fields_.size(), header_.size()));
    }
    return true;
  }
  return false;
}

std::optional<int64_t> CsvTable::wholeWithExponent(std::string_view field) {
  constexpr size_t kExactDigits = 15;  // in a double
  const std::string_view mantissa = field.substr(0, field.find_first_of("eE"));
  const auto digits =
      std::min<size_t>(kExactDigits, std::ranges::count_if(mantissa, [](char c) { return c >= '0' && c <= '9'; }));
  double value = 0;
  const auto [end, error] = std::from_chars(field.begin(), field.end(), value);
  const bool exact = value == std::trunc(value) && std::abs(value) < std::pow(10, digits);
  if (mantissa == field || error != std::errc() || end != field.end() || !exact) return std::nullopt;
  return static_cast<int64_t>(value);
}

bool CsvTable::nextLine(size_t kept) {
  ++lineNumber_;
  stream_->getline(buffer_->data() + kept, static_cast<std::streamsize>(buffer_->size() - kept));
  if (stream_->bad()) fail("cannot be read");
  if (stream_->fail() && !stream_->eof()) fail("the row is longer than 1 MiB; is it CSV, and are its quotes closed?");
  row_ = {buffer_->data(), kept + stream_->gcount() - (stream_->eof() ? 0 : 1)};
  return !stream_->fail();
}

/// A quote counts only at the start of a field, so that one for inches is text.
bool CsvTable::split() {
  fields_.clear();
  bool quoted = false, quotesCount = true;
  size_t start = 0;
  for (size_t i = 0; i < row_.size(); ++i) {
    if (quoted) {
      quoted = row_[i] != '"';
    } else if (row_[i] == separator_) {
      fields_.push_back(trimmed(row_.substr(start, i - start)));
      start = i + 1;
      quotesCount = true;
    } else if (quotesCount) {
      quoted = row_[i] == '"';
      quotesCount = quoted || row_[i] == ' ';
    }
  }
  fields_.push_back(trimmed(row_.substr(start)));
  return !quoted;
}

void CsvTable::takeQuotedLines() {
  const size_t first = lineNumber_;
  do {
    const size_t kept = row_.size() + 1;
    (*buffer_)[kept - 1] = '\n';
    if (lineNumber_ == first + kMaxQuotedLines || kept > kMaxRowBytes || !nextLine(kept)) {
      lineNumber_ = first;
      fail("a quote is not closed");
    }
  } while (!split());
}

void CsvTable::fail(std::string_view what) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", name_, lineNumber_, what));
}

void CsvTable::failNumber(size_t column, bool whole) const {
  fail(fmt::format("{} is '{}', which is not {}", header_[column], text(column).substr(0, kMaxQuotedBytes),
                   whole ? "a plain whole number in that column's range" : "a plain number with a decimal point"));
}

}  // namespace hairtrigger
