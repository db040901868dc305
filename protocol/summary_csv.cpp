#include "protocol/summary_csv.hpp"

#include <fmt/format.h>

#include "protocol/csv_rows.hpp"

namespace hairtrigger {
namespace {

void append(OutputFile& file, std::string_view text) {
  file.write(text);
  file.flush();
}

std::string sectionRow(const SectionSummary& summary) {
  Rows rows;
  rows.addAll(summary.run, summary.section, summary.part, summary.received, summary.rejected, summary.incomplete,
              summary.errors);
  const auto& [position, error, widthZ, tracks, valid] = summary.beamSpot;
  for (const float value : {position.x, position.y, position.z, error.x, error.y, error.z, widthZ}) {
    valid ? rows.add(value) : rows.addText("");
  }
  rows.addAll(tracks, +valid);
  rows.endRow();
  return rows.text();
}

std::string pathRows(const SectionSummary& summary) {
  Rows rows;
  for (const auto& used : summary.configurations) {
    for (const auto& path : used.paths) {
      rows.addAll(summary.run, summary.section, summary.part);
      rows.addText(fmt::format("{:016x}", used.id));
      rows.addText(used.column);
      rows.add(used.events);
      rows.addText(path.name);
      rows.addAll(path.prescale, path.passed, path.accepted);
      rows.endRow();
    }
  }
  return rows.text();
}

std::string streamRows(const SectionSummary& summary) {
  Rows rows;
  for (const auto& stream : summary.streams) {
    rows.addAll(summary.run, summary.section, summary.part);
    rows.addText(stream.name);
    rows.addAll(stream.sent, stream.lost);
    rows.endRow();
  }
  return rows.text();
}

}  // namespace

SummaryCsvWriter::SummaryCsvWriter(const std::filesystem::path& folder)
    : drafts_{Draft(folder / "sections.csv", IfExists::replaceUnlessRecording),
              Draft(folder / "section_paths.csv", IfExists::replaceUnlessRecording),
              Draft(folder / "section_streams.csv", IfExists::replaceUnlessRecording)},
      sections_(drafts_[0].path(), IfExists::replace),
      paths_(drafts_[1].path(), IfExists::replace),
      streams_(drafts_[2].path(), IfExists::replace) {
  append(sections_,
         "run,lumi_section,part,received,rejected,incomplete,errors,beam_x,beam_y,beam_z,beam_error_x,beam_error_y,"
         "beam_error_z,beam_width_z,beam_tracks,beam_valid\n");
  append(paths_, "run,lumi_section,part,configuration,column,events,path,prescale,passed,accepted\n");
  append(streams_, "run,lumi_section,part,stream,sent,lost\n");
}

void SummaryCsvWriter::write(const SectionSummary& summary) {
  append(sections_, sectionRow(summary));
  append(paths_, pathRows(summary));
  append(streams_, streamRows(summary));
}

void SummaryCsvWriter::finish() {
  for (Draft& draft : drafts_) draft.commit();
}

}  // namespace hairtrigger
