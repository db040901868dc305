#include "protocol/csv_output.hpp"

#include <cmath>

#include "kernels/trigger/quantities.hpp"
#include "protocol/csv_rows.hpp"

namespace hairtrigger {
namespace {

using trigger::Kind;

/// The quantities of a kind that are computed from a result, rather than stored in it.
class Computed {
 public:
  Computed() = default;

  Computed(Kind kind, CsvLayout layout) {
    if (layout == CsvLayout::plain && kind < Kind::jets) return;
    for (const trigger::Quantity& quantity : quantitiesOf(kind)) {
      if (quantity.computed) quantities_.push_back(&quantity);
    }
  }

  [[nodiscard]] std::string names() const {
    std::string text;
    for (const trigger::Quantity* quantity : quantities_) (text += ',') += quantity->name;
    return text;
  }

  void fill(const Result& result, size_t rows) {
    for (const trigger::Quantity* quantity : quantities_) {
      quantity->fill({result.view, result.derived}, columns_.emplace_back(rows));
    }
  }

  /// An unknown value is an empty field.
  void addTo(Rows& rows, size_t row) const {
    for (const auto& column : columns_) std::isnan(column[row]) ? rows.addText("") : rows.add(column[row]);
  }

 private:
  std::vector<const trigger::Quantity*> quantities_;
  std::vector<std::vector<float>> columns_;
};

template <class Table>
std::string header(std::string_view first, const Computed& computed = {}) {
  std::string line(first);
  Table table;
  forEachColumn([&](const char* name, auto) { (line += ',') += name; }, table);
  if (std::is_same_v<Table, TrackColumns<View>>) line += ",hits";
  return line + computed.names() + '\n';
}

std::string eventRow(const Envelope& envelope, const Result& result, Computed computed) {
  Rows rows;
  rows.add(envelope.id.event);
  rows.addText(statusText(result.view.summary.flags));
  forEachCount([&](const char*, uint32_t count) { rows.add(count); }, result.view.summary);
  rows.addAll(envelope.id.run, envelope.id.lumiSection, envelope.bunchCrossing);
  ecal::Summary ecal = result.view.ecal.summary;
  forEachValue([&](const char*, auto value) { rows.add(value); }, ecal);
  computed.fill(result, 1);
  computed.addTo(rows, 0);
  rows.endRow();
  return rows.text();
}

template <class Table>
std::string objectRows(uint64_t event, const Result& result, Table table, Computed computed = {}) {
  const size_t count = trigger::rowsOf(table);
  computed.fill(result, count);
  Rows rows;
  for (size_t i = 0; i < count; ++i) {
    rows.addAll(event, i);
    forEachColumn(
        [&](std::string_view name, auto column) {
          name == "quality" ? rows.addText(kQualityNames.at(static_cast<size_t>(column[i]))) : rows.add(+column[i]);
        },
        table);
    if constexpr (std::is_same_v<Table, TrackColumns<View>>) {
      for (size_t hit = 0; hit < table.hitCount[i]; ++hit)
        rows.add(table.hits[hit], hit + 1 < table.hitCount[i] ? ' ' : ',');
      if (table.hitCount[i] == 0) rows.addText("");
      table.hits = table.hits.subspan(table.hitCount[i]);
    }
    computed.addTo(rows, i);
    rows.endRow();
  }
  return rows.text();
}

std::string decisionRows(uint64_t event, const trigger::Decision& decision, View<std::string_view> names) {
  Rows rows;
  for (size_t path = 0; path < names.size(); ++path) {
    rows.add(event);
    rows.addText(names[path]);
    rows.addAll(+decision.accepted(path), +decision.passed(path));
    rows.endRow();
  }
  return rows.text();
}

std::string firedRows(uint64_t event, const trigger::FiredColumns<View>& fired, View<std::string_view> names) {
  Rows rows;
  auto object = fired.objects.begin();
  for (size_t i = 0; i < fired.path.size(); ++i) {
    for (uint32_t left = fired.count[i]; left > 0; --left) {
      rows.add(event);
      rows.addText(names[fired.path[i]]);
      rows.add(+fired.requirement[i]);
      fired.kind[i] < trigger::kKindNames.size() ? rows.addText(nameOf(Kind{fired.kind[i]})) : rows.add(+fired.kind[i]);
      rows.add(*object++);
      rows.endRow();
    }
  }
  return rows.text();
}

}  // namespace

std::array<std::string, kCsvFiles.size()> csvHeaders(CsvLayout layout) {
  std::string events = "event,status";
  const EventSummary summary;
  forEachCount([&](const char* name, uint32_t) { (events += ',') += name; }, summary);
  events += ",run,lumi_section,bunch_crossing";
  ecal::Summary ecal;
  forEachValue([&](const char* name, auto) { (events += ',') += name; }, ecal);
  return {events + Computed(Kind::event, layout).names() + '\n',
          header<HitColumns<View>>("event,hit"),
          header<TrackColumns<View>>("event,track", {Kind::tracks, layout}),
          header<VertexColumns<View>>("event,vertex", {Kind::vertices, layout}),
          header<ecal::HitColumns<View>>("event,hit"),
          header<ecal::ClusterColumns<View>>("event,cluster", {Kind::clusters, layout}),
          header<trigger::JetColumns<View>>("event,jet", {Kind::jets, layout}),
          header<trigger::ElectronColumns<View>>("event,electron", {Kind::electrons, layout}),
          header<trigger::PhotonColumns<View>>("event,photon", {Kind::photons, layout}),
          "event,path,accepted,passed\n",
          "event,path,requirement,objects,object\n"};
}

CsvRows formatCsv(const Envelope& envelope, const Result& result, CsvLayout layout) {
  const uint64_t event = envelope.id.event;
  const ResultView& view = result.view;
  const auto names = result.decision.pathNames();
  return {
      envelope.id,
      {eventRow(envelope, result, {Kind::event, layout}), objectRows(event, result, view.hits),
       objectRows(event, result, view.tracks, {Kind::tracks, layout}),
       objectRows(event, result, view.vertices, {Kind::vertices, layout}), objectRows(event, result, view.ecal.hits),
       objectRows(event, result, view.ecal.clusters, {Kind::clusters, layout}),
       objectRows(event, result, result.derived.jets, {Kind::jets, layout}),
       objectRows(event, result, result.derived.electrons, {Kind::electrons, layout}),
       objectRows(event, result, result.derived.photons, {Kind::photons, layout}),
       decisionRows(event, result.decision, names), firedRows(event, result.decision.fired, names)}};
}

}  // namespace hairtrigger
