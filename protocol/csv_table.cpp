#include "protocol/csv_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>

namespace hairtrigger {
namespace {

constexpr size_t kMaxTitleLines = 50;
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
    : stream_(&stream), name_(std::move(name)) {
  while (lineNumber_ < kMaxTitleLines && nextLine()) {
    if (line_.starts_with(kByteOrderMark)) line_.erase(0, kByteOrderMark.size());
    std::ranges::transform(line_, line_.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    for (const char separator : {',', ';', '\t'}) {
      separator_ = separator;
      split();
      header_.assign(fields_.begin(), fields_.end());
      if (std::ranges::none_of(keys, [&](auto key) { return find(key).has_value(); })) continue;
      if (trimmed(line_).find('\r') != std::string_view::npos) fail("lines end in CR alone; save it with LF or CRLF");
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

size_t CsvTable::require(std::string_view column) const {
  const auto index = find(column);
  if (!index) fail(fmt::format("the header lacks the column '{}'", column));
  return *index;
}

bool CsvTable::rowFitsHeader() const {
  return fields_.size() <= header_.size() &&
         std::all_of(header_.begin() + std::ssize(fields_), header_.end(), std::mem_fn(&std::string::empty));
}

bool CsvTable::nextRow(bool ragged) {
  while (nextLine()) {
    split();
    if (std::ranges::all_of(fields_, &std::string_view::empty)) continue;
    while (fields_.size() > header_.size() && fields_.back().empty()) fields_.pop_back();
    if (!ragged && !rowFitsHeader()) {
      fail(fmt::format("{} fields, where the header has {}", fields_.size(), header_.size()));
    }
    return true;
  }
  return false;
}

bool CsvTable::nextLine() {
  ++lineNumber_;
  return static_cast<bool>(std::getline(*stream_, line_));
}

void CsvTable::split() {
  fields_.clear();
  const std::string_view line = line_;
  bool quoted = false;
  size_t start = 0;
  for (size_t i = 0; i <= line.size(); ++i) {
    if (i == line.size() || (line[i] == separator_ && !quoted)) {
      fields_.push_back(trimmed(line.substr(start, i - start)));
      start = i + 1;
    } else if (line[i] == '"') {
      quoted = !quoted;
    }
  }
}

void CsvTable::fail(std::string_view what) const {
  throw std::runtime_error(fmt::format("{}:{}: {}", name_, lineNumber_, what));
}

void CsvTable::failNumber(size_t column, bool whole) const {
  fail(fmt::format("{} is '{}', which is not {}", header_[column], text(column).substr(0, kMaxQuotedBytes),
                   whole ? "a plain whole number in that column's range" : "a plain number with a decimal point"));
}

}  // namespace hairtrigger
