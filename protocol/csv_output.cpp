#include "protocol/csv_output.hpp"

#include <charconv>
#include <fstream>

namespace hairtrigger {
namespace {

/// Each field ends in a comma, until the end of the row replaces the last one.
class Rows {
 public:
  void addText(std::string_view text) { (text_ += text) += ','; }

  void add(auto number, char end = ',') {
    char* last = std::to_chars(digits_.data(), &digits_.back(), number).ptr;
    *last = end;
    text_.append(digits_.data(), last + 1);
  }

  void endRow() { text_.back() = '\n'; }
  std::string text() { return std::move(text_); }

 private:
  std::string text_;
  std::array<char, 32> digits_{};
};

template <class Table>
std::string header(std::string_view first, std::string_view last = "") {
  std::string line(first);
  Table table;
  forEachColumn([&](const char* name, auto) { (line += ',') += name; }, table);
  return line.append(last) + '\n';
}

std::array<std::string, kCsvFiles.size()> headers() {
  std::string events = "event,status";
  const EventSummary summary;
  forEachCount([&](const char* name, uint32_t) { (events += ',') += name; }, summary);
  events += ",run,lumi_section,bunch_crossing";
  ecal::Summary ecal;
  forEachValue([&](const char* name, auto) { (events += ',') += name; }, ecal);
  return {events + '\n',
          header<HitColumns<View>>("event,hit"),
          header<TrackColumns<View>>("event,track", ",hits"),
          header<VertexColumns<View>>("event,vertex"),
          header<ecal::HitColumns<View>>("event,hit"),
          header<ecal::ClusterColumns<View>>("event,cluster")};
}

std::string eventRow(const Envelope& envelope, const EventSummary& summary, ecal::Summary ecal) {
  Rows rows;
  rows.add(envelope.id.event);
  rows.addText(statusText(summary.flags));
  forEachCount([&](const char*, uint32_t count) { rows.add(count); }, summary);
  rows.add(envelope.id.run);
  rows.add(envelope.id.lumiSection);
  rows.add(envelope.bunchCrossing);
  forEachValue([&](const char*, auto value) { rows.add(value); }, ecal);
  rows.endRow();
  return rows.text();
}

template <class Table>
std::string objectRows(uint64_t event, Table table, size_t count) {
  Rows rows;
  for (size_t i = 0; i < count; ++i) {
    rows.add(event);
    rows.add(i);
    forEachColumn(
        [&](std::string_view name, auto column) {
          name == "quality" ? rows.addText(kQualityNames.at(static_cast<size_t>(column[i]))) : rows.add(+column[i]);
        },
        table);
    if constexpr (std::is_same_v<Table, TrackColumns<View>>) {
      for (const uint32_t hit : table.hits.first(table.hitCount[i])) rows.add(hit, ' ');
      if (table.hitCount[i] == 0) rows.addText("");
      table.hits = table.hits.subspan(table.hitCount[i]);
    }
    rows.endRow();
  }
  return rows.text();
}

}  // namespace

CsvRows formatCsv(const Envelope& envelope, const ResultView& result) {
  const uint64_t event = envelope.id.event;
  return {envelope.id,
          {eventRow(envelope, result.summary, result.ecal.summary),
           objectRows(event, result.hits, result.hits.module.size()),
           objectRows(event, result.tracks, result.tracks.pt.size()),
           objectRows(event, result.vertices, result.vertices.z.size()),
           objectRows(event, result.ecal.hits, result.ecal.hits.detid.size()),
           objectRows(event, result.ecal.clusters, result.ecal.clusters.et.size())}};
}

CsvWriter::CsvWriter(const std::filesystem::path& folder) {
  create_directories(folder);
  const auto lines = headers();
  for (size_t file = 0; file < kCsvFiles.size(); ++file) {
    files_.emplace_back(folder / kCsvFiles[file], IfExists::replace).write(lines[file].data(), lines[file].size());
    sizes_[file] = lines[file].size();
  }
}

void CsvWriter::write(const CsvRows& rows) {
  Entry& entry = entries_.emplace_back();
  entry.id = rows.id;
  for (size_t file = 0; file < files_.size(); ++file) {
    const std::string& text = rows.text[file];
    files_[file].write(text.data(), text.size());
    entry.extents[file] = {.start = sizes_[file], .size = text.size()};
    sizes_[file] += text.size();
  }
}

void CsvWriter::finish() {
  for (OutputFile& file : files_) file.flush();
  if (std::ranges::is_sorted(entries_, {}, &Entry::id)) return;
  std::ranges::stable_sort(entries_, {}, &Entry::id);
  for (size_t file = 0; file < files_.size(); ++file) rewrite(file);
}

void CsvWriter::rewrite(size_t file) const {
  const std::filesystem::path& path = files_[file].path();
  std::ifstream unsorted(path, std::ios::binary);
  unsorted.exceptions(std::ios::failbit | std::ios::badbit);
  OutputFile sorted(path.string() + ".sorted", IfExists::replace);
  std::string text = headers()[file];
  sorted.write(text.data(), text.size());
  for (const Entry& entry : entries_) {
    const Extent& extent = entry.extents[file];
    text.resize(extent.size);
    unsorted.seekg(static_cast<std::streamoff>(extent.start)).read(text.data(), std::ssize(text));
    sorted.write(text.data(), text.size());
  }
  sorted.flush();
  rename(sorted.path(), path);
}

}  // namespace hairtrigger
