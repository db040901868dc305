#include "tools/record_text.hpp"

#include <fmt/chrono.h>

namespace hairtrigger {
namespace {

std::string describePixels(const EventView& event) {
  if (!event.raw.fed.empty())
    return fmt::format("{} fragments, {} words", event.raw.fed.size(), event.raw.words.size());
  if (!event.digis.module.empty()) return fmt::format("{} digis", event.digis.module.size());
  return fmt::format("{} hits", event.hits.module.size());
}

std::string describe(const EventView& event) {
  const size_t channels = event.ecal.detid.size();
  return describePixels(event) + (channels == 0 ? "" : fmt::format(", {} ECAL channels", channels));
}

std::string describe(const ecal::ResultView& ecal) {
  if (ecal.summary.hits == 0) return "";
  const View<float> et = ecal.clusters.et;
  return fmt::format(", {} ECAL hits, {} clusters{}, missing ET {:.1f} GeV", ecal.summary.hits, ecal.summary.clusters,
                     et.empty() ? "" : fmt::format(" (leading ET {:.1f} GeV)", et.front()), ecal.summary.missingEt);
}

std::string describe(const SelfCalibration& measured) {
  if (measured.tracks == 0) return "";
  constexpr float kMicrons = 1e4;  // in a cm
  std::string text =
      fmt::format(", beam at x {:.4f}, y {:.4f} cm ({:.0f} um from the conditions, by {} tracks), error scale {:.2f}",
                  measured.beamX, measured.beamY, kMicrons * measured.beamOffset, measured.tracks, measured.errorScale);
  if (measured.extraHitError > 0) text += fmt::format(", extra hit error {:.0f} um", kMicrons * measured.extraHitError);
  if (measured.barrelShift > 0) text += fmt::format(", barrel shift {:.0f} um", kMicrons * measured.barrelShift);
  if (measured.searches > 1) text += fmt::format(", {} searches", measured.searches);
  return text;
}

std::string describe(const trigger::Decision& decision) {
  if (decision.names.empty()) return "";
  const auto names = decision.pathNames();
  std::string text = decision.any() ? ", accepted by" : ", accepted by no path";
  trigger::forEachPath(decision.acceptedBits, [&](uint32_t path) { (text += ' ') += names[path]; });
  return text;
}

std::string describe(const Result& result) {
  const EventSummary& summary = result.view.summary;
  const auto& z = result.view.vertices.z;
  return fmt::format("{}, {} hits, {} tracks, {} vertices{}{}{}, version {}, configuration {:016x}{}{}{}",
                     statusText(summary.flags), summary.hits, summary.tracks, summary.vertices,
                     z.empty() ? "" : fmt::format(" (leading z {:.4f} cm)", z.front()),
                     describe(result.view.calibration), describe(result.view.ecal),
                     result.programVersion.empty() ? "not stated" : result.programVersion, result.configuration,
                     result.stream.empty() ? "" : fmt::format(", stream {}", result.stream),
                     result.input ? ", with its input" : "", describe(result.decision));
}

std::string describe(const SectionSummary& summary) {
  std::string text =
      fmt::format("part {}, {} received, {} rejected, {} incomplete, {} errors, {}", summary.part, summary.received,
                  summary.rejected, summary.incomplete, summary.errors, beamSpotText(summary.beamSpot));
  for (const auto& used : summary.configurations) {
    text += fmt::format("\n  configuration {:016x}, prescale column {}: {} events", used.id, used.column, used.events);
    for (const auto& path : used.paths) {
      text += fmt::format("\n    {}: {} passed, prescale {}, {} accepted", path.name, path.passed, path.prescale,
                          path.accepted);
    }
  }
  for (const auto& stream : summary.streams) {
    text += fmt::format("\n  stream {}: {} sent, {} lost", stream.name, stream.sent, stream.lost);
  }
  return text;
}

std::string timeOf(const Record& record) {
  using std::chrono::microseconds, std::chrono::seconds;
  if (record.arrival.count() == 0) return "";
  return fmt::format("{:%FT%T}.{:06}Z ", fmt::gmtime(duration_cast<seconds>(record.arrival).count()),
                     duration_cast<microseconds>(record.arrival % seconds(1)).count());
}

}  // namespace

std::string recordText(const Record& record) {
  const EventId& id = record.message.envelope.id;
  const bool summary = std::holds_alternative<SectionSummary>(record.message.body);
  return fmt::format("{}run {} section {} {}: {}", timeOf(record), id.run, id.lumiSection,
                     summary ? "summary" : fmt::format("event {}", id.event),
                     std::visit([](const auto& body) { return describe(body); }, record.message.body));
}

std::string beamSpotText(const trigger::BeamSpot& spot) {
  if (!spot.valid) return fmt::format("no beam spot from {} tracks", spot.tracks);
  return fmt::format(
      "beam spot x {:.5f} +- {:.5f}, y {:.5f} +- {:.5f}, z {:.2f} +- {:.2f}, length {:.2f} cm, from {} tracks",
      spot.position.x, spot.error.x, spot.position.y, spot.error.y, spot.position.z, spot.error.z, spot.widthZ,
      spot.tracks);
}

}  // namespace hairtrigger
