// Results as the text of CSV files: one of events, one for each kind of object, and the decisions.
#pragma once

#include "protocol/message.hpp"

namespace hairtrigger {

inline constexpr std::array<std::string_view, 11> kCsvFiles{
    "events.csv", "hits.csv",      "tracks.csv",  "vertices.csv",  "ecal_hits.csv", "ecal_clusters.csv",
    "jets.csv",   "electrons.csv", "photons.csv", "decisions.csv", "fired.csv"};
inline constexpr size_t kFirstTriggerCsv = 6;  ///< from there on, files have rows only with a menu

/// Whether the files of reconstructed objects end in the quantities that a menu computes for them.
enum class CsvLayout : bool { plain, withMenu };

std::array<std::string, kCsvFiles.size()> csvHeaders(CsvLayout layout);

/// One event's rows of each file.
struct CsvRows {
  EventId id;
  std::array<std::string, kCsvFiles.size()> text;
};

/// The costly part of writing, for any thread to do. Floats have the fewest digits that read back exactly.
CsvRows formatCsv(const Envelope& envelope, const Result& result, CsvLayout layout = CsvLayout::plain);

}  // namespace hairtrigger
