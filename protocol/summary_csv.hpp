// Section summaries as CSV files.
#pragma once

#include <vector>

#include "protocol/draft.hpp"
#include "protocol/summary.hpp"

namespace hairtrigger {

class SummaryCsvWriter {
 public:
  /// For sections.csv, section_paths.csv and section_streams.csv in a folder that exists.
  explicit SummaryCsvWriter(const std::filesystem::path& folder);

  void write(const SectionSummary& summary);

  /// Replaces those files.
  void finish();

 private:
  std::array<Draft, 3> drafts_;
  OutputFile sections_, paths_, streams_;
};

}  // namespace hairtrigger
