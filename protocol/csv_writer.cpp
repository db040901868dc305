#include "protocol/csv_writer.hpp"

#include <fstream>

namespace hairtrigger {

CsvWriter::CsvWriter(const std::filesystem::path& folder, CsvLayout layout) : headers_(csvHeaders(layout)) {
  create_directories(folder);
  for (size_t file = 0; file < kCsvFiles.size(); ++file) {
    sizes_[file] = headers_[file].size();
    drafts_.emplace_back(folder / kCsvFiles[file], IfExists::replaceUnlessRecording);
    files_.emplace_back(drafts_.back().path(), IfExists::replace).write(headers_[file]);
  }
}

void CsvWriter::write(const CsvRows& rows) {
  Entry& entry = entries_.emplace_back();
  entry.id = rows.id;
  for (size_t file = 0; file < files_.size(); ++file) {
    const std::string& text = rows.text[file];
    files_[file].write(text);
    entry.extents[file] = {.start = sizes_[file], .size = text.size()};
    sizes_[file] += text.size();
  }
}

void CsvWriter::finish() {
  for (OutputFile& file : files_) file.flush();
  if (!std::ranges::is_sorted(entries_, {}, &Entry::id)) {
    std::ranges::stable_sort(entries_, {}, &Entry::id);
    for (size_t file = 0; file < files_.size(); ++file) rewrite(file);
  }
  for (Draft& draft : drafts_) draft.commit();
}

void CsvWriter::rewrite(size_t file) const {
  const std::filesystem::path& path = files_[file].path();
  std::ifstream unsorted(path, std::ios::binary);
  unsorted.exceptions(std::ios::failbit | std::ios::badbit);
  Draft draft(path, IfExists::replace);
  OutputFile sorted(draft.path(), IfExists::replace);
  sorted.write(headers_[file]);
  std::string text;
  for (const Entry& entry : entries_) {
    const Extent& extent = entry.extents[file];
    text.resize(extent.size);
    unsorted.seekg(static_cast<std::streamoff>(extent.start)).read(text.data(), std::ssize(text));
    sorted.write(text);
  }
  sorted.flush();
  draft.commit();
}

}  // namespace hairtrigger
