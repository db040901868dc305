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

/// Stored columns keep their places from release to release, and the menu's stay last.
template <class Table>
std::string header(std::string_view first, const Computed& computed = {}) {
  std::string line(first);
  Table table;
  forEachColumn([&](const char* name, auto) { (line += ',') += name; }, table);
  if (std::is_same_v<Table, TrackColumns<View>>) line += ",hits";
  return line + ",run,lumi_section" + computed.names() + '\n';
}

/// Calls visit(name, value) for each column of events.csv but the menu's.
void forEachEventColumn(auto visit, const Envelope& envelope, const Result& result) {
  const ResultView& view = result.view;
  visit("event", envelope.id.event);
  visit("status", statusText(view.summary.flags));
  forEachCount(visit, view.summary);
  visit("run", envelope.id.run);
  visit("lumi_section", envelope.id.lumiSection);
  visit("bunch_crossing", envelope.bunchCrossing);
  visit("program_version", result.programVersion);
  visit("beam_x", view.beamSpot.x);
  visit("beam_y", view.beamSpot.y);
  visit("beam_z", view.beamSpot.z);
  forEachMeasurement(visit, view.calibration);
  ecal::Summary ecal = view.ecal.summary;
  forEachValue(visit, ecal);
}

std::string eventHeader(const Computed& computed) {
  std::string line;
  forEachEventColumn([&](const char* name, const auto&) { (line += ',') += name; }, {}, {});
  return line.substr(1) + computed.names() + '\n';
}

std::string eventRow(const Envelope& envelope, const Result& result, Computed computed) {
  Rows rows;
  const auto add = [&]<class T>(const char*, const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      rows.add(value);
    } else {
      rows.addText(value);
    }
  };
  forEachEventColumn(add, envelope, result);
  computed.fill(result, 1);
  computed.addTo(rows, 0);
  rows.endRow();
  return rows.text();
}

template <class Table>
std::string objectRows(const EventId& id, const Result& result, Table table, Computed computed = {}) {
  const size_t count = trigger::rowsOf(table);
  computed.fill(result, count);
  Rows rows;
  for (size_t i = 0; i < count; ++i) {
    rows.addAll(id.event, i);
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
    rows.addAll(id.run, id.lumiSection);
    computed.addTo(rows, i);
    rows.endRow();
  }
  return rows.text();
}

std::string decisionRows(const EventId& id, const trigger::Decision& decision, View<std::string_view> names) {
  Rows rows;
  for (size_t path = 0; path < names.size(); ++path) {
    rows.addAll(id.event, id.run, id.lumiSection);
    rows.addText(names[path]);
    rows.addAll(+decision.accepted(path), +decision.passed(path));
    rows.endRow();
  }
  return rows.text();
}

std::string firedRows(const EventId& id, const trigger::FiredColumns<View>& fired, View<std::string_view> names) {
  Rows rows;
  auto object = fired.objects.begin();
  for (size_t i = 0; i < fired.path.size(); ++i) {
    for (uint32_t left = fired.count[i]; left > 0; --left) {
      rows.add(id.event);
      rows.addText(names[fired.path[i]]);
      rows.add(+fired.requirement[i]);
      fired.kind[i] < trigger::kKindNames.size() ? rows.addText(nameOf(Kind{fired.kind[i]})) : rows.add(+fired.kind[i]);
      rows.addAll(*object++, id.run, id.lumiSection);
      rows.endRow();
    }
  }
  return rows.text();
}

}  // namespace

std::array<std::string, kCsvFiles.size()> csvHeaders(CsvLayout layout) {
  return {eventHeader({Kind::event, layout}),
          header<HitColumns<View>>("event,hit"),
          header<TrackColumns<View>>("event,track", {Kind::tracks, layout}),
          header<VertexColumns<View>>("event,vertex", {Kind::vertices, layout}),
          header<ecal::HitColumns<View>>("event,hit"),
          header<ecal::ClusterColumns<View>>("event,cluster", {Kind::clusters, layout}),
          header<trigger::JetColumns<View>>("event,jet", {Kind::jets, layout}),
          header<trigger::ElectronColumns<View>>("event,electron", {Kind::electrons, layout}),
          header<trigger::PhotonColumns<View>>("event,photon", {Kind::photons, layout}),
          "event,run,lumi_section,path,accepted,passed\n",
          "event,path,requirement,objects,object,run,lumi_section\n"};
}

CsvRows formatCsv(const Envelope& envelope, const Result& result, CsvLayout layout) {
  const EventId& id = envelope.id;
  const ResultView& view = result.view;
  const auto names = result.decision.pathNames();
  return {id,
          {eventRow(envelope, result, {Kind::event, layout}), objectRows(id, result, view.hits),
           objectRows(id, result, view.tracks, {Kind::tracks, layout}),
           objectRows(id, result, view.vertices, {Kind::vertices, layout}), objectRows(id, result, view.ecal.hits),
           objectRows(id, result, view.ecal.clusters, {Kind::clusters, layout}),
           objectRows(id, result, result.derived.jets, {Kind::jets, layout}),
           objectRows(id, result, result.derived.electrons, {Kind::electrons, layout}),
           objectRows(id, result, result.derived.photons, {Kind::photons, layout}),
           decisionRows(id, result.decision, names), firedRows(id, result.decision.fired, names)}};
}

}  // namespace hairtrigger
