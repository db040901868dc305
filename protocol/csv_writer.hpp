// Writes a folder of CSV files, with their rows in the order of the events.
#pragma once

#include <vector>

#include "protocol/csv_output.hpp"
#include "protocol/output_file.hpp"

namespace hairtrigger {

class CsvWriter {
 public:
  /// Makes the folder if need be, and replaces the files in it.
  explicit CsvWriter(const std::filesystem::path& folder, CsvLayout layout = CsvLayout::plain);

  void write(const CsvRows& rows);

  /// If the events did not come in order, rewrites the files so that they are.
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
  std::vector<OutputFile> files_;
  std::array<uint64_t, kCsvFiles.size()> sizes_{};
  std::vector<Entry> entries_;
};

}  // namespace hairtrigger
