// Writes a folder of CSV files, with their rows in the order of the events.
#pragma once

#include <vector>

#include "protocol/csv_output.hpp"
#include "protocol/draft.hpp"

namespace hairtrigger {

class CsvWriter {
 public:
  /// Makes the folder if need be.
  explicit CsvWriter(const std::filesystem::path& folder, CsvLayout layout = CsvLayout::plain);

  void write(const CsvRows& rows);

  /// Sorts the rows if the events did not come in order. Only then are the files in the folder replaced.
  void finish();

 private:
  struct Extent {
    uint64_t start = 0, size = 0;
  };
  struct Entry {
    EventId id;
    std::array<Extent, kCsvFiles.size()> extents;
  };

  void rewrite(size_t file) const;

  std::array<std::string, kCsvFiles.size()> headers_;
  std::vector<Draft> drafts_;
  std::vector<OutputFile> files_;
  std::array<uint64_t, kCsvFiles.size()> sizes_{};
  std::vector<Entry> entries_;
};

}  // namespace hairtrigger
