#include "protocol/consistency.hpp"

#include <fmt/core.h>

#include <numeric>

#include "kernels/trigger/menu.hpp"

namespace hairtrigger {
namespace {

using trigger::Kind;

uint64_t sum(auto column) { return std::accumulate(column.begin(), column.end(), uint64_t{0}); }

bool allBelow(auto column, size_t end) {
  return std::ranges::all_of(column, [&](size_t value) { return value < end; });
}

/// The number of paths, if the text is a list of names. A menu's results all hold the same, so the last is remembered.
std::optional<size_t> countPaths(std::string_view names) {
  thread_local std::string known;
  thread_local size_t paths = 0;
  if (names == known) return paths;
  if (names.size() > trigger::kMaxPaths * (trigger::kMaxNameBytes + 1)) return std::nullopt;
  const auto list = trigger::Decision{.names = names, .acceptedBits = {}, .passedBits = {}, .fired = {}}.pathNames();
  const auto valid = [](std::string_view name) { return trigger::isName(name) && trigger::isLetter(name.front()); };
  if (!(names.empty() || names.ends_with(' ')) || !std::ranges::all_of(list, valid)) return std::nullopt;
  known = names;
  return paths = list.size();
}

class Check {
 public:
  void event(const EventView& event) {
    length("pixel_raw", "size", event.raw.size, event.raw.fed.size());
    length("pixel_raw", "words", event.raw.words, sum(event.raw.size));
    rows("pixel_digis", event.digis, event.digis.module.size());
    HitColumns<View> hits = event.hits;
    if (hits.x.empty() && hits.y.empty() && hits.z.empty()) hits.x = hits.y = hits.z = hits.xLocal;
    rows("pixel_hits", hits, hits.module.size());

    const size_t channels = event.ecal.detid.size();
    const auto counts = event.ecal.sampleCount;
    if (!counts.empty()) length("ecal_digis", "sample_count", counts, channels);
    length("ecal_digis", "samples", event.ecal.samples, counts.empty() ? ecal::kSamples * channels : sum(counts));
  }

  void result(const Result& result) {
    const ResultView& view = result.view;
    rows("hits", view.hits, view.hits.module.empty() ? 0 : view.summary.hits);
    rows("ecal_hits", view.ecal.hits, view.ecal.hits.detid.empty() ? 0 : view.ecal.summary.hits);
    const auto counted = [&](Kind kind, auto table, size_t count) {
      rows(nameOf(kind), table, (result.omitted & bit(kind)) != 0 ? 0 : count);
    };
    counted(Kind::tracks, view.tracks, view.summary.tracks);
    counted(Kind::vertices, view.vertices, view.summary.vertices);
    counted(Kind::clusters, view.ecal.clusters, view.ecal.summary.clusters);
    trigger::forEachTable([&](Kind kind, auto tableOf) {
      const auto& table = tableOf(view, result.derived);
      rows(nameOf(kind), table, trigger::rowsOf(table));
    });
    length("tracks", "hits", view.tracks.hits, sum(view.tracks.hitCount));
    that(allBelow(view.tracks.quality, kQualityNames.size()), "tracks.quality has an unknown value");
    that(result.derived.trackIsolation.size() <= view.tracks.pt.size(), "derived.track_isolation outruns the tracks");
    decision(result.decision);
    if (result.input) event(*result.input);
  }

  std::string fault;

 private:
  void decision(const trigger::Decision& decision) {
    const auto paths = countPaths(decision.names);
    that(paths.has_value(), "decision.paths is not a list of names");
    if (!paths) return;
    const auto fits = [&](trigger::PathBits bits) {
      return bits.size() == trigger::wordsFor(*paths) && (*paths % 32 == 0 || bits.back() >> *paths % 32 == 0);
    };
    that(fits(decision.acceptedBits), "decision.accepted does not fit the paths");
    that(fits(decision.passedBits), "decision.passed does not fit the paths");
    const auto& fired = decision.fired;
    rows("decision.fired", fired, fired.path.size());
    length("decision.fired", "objects", fired.objects, sum(fired.count));
    that(allBelow(fired.path, *paths), "decision.fired.path names an unknown path");
  }

  void rows(std::string_view name, auto table, size_t count) {
    forEachColumn([&](const char* column, auto values) { length(name, column, values, count); }, table);
  }

  void length(std::string_view table, const char* column, auto values, uint64_t due) {
    if (values.size() != due && fault.empty()) {
      fault = fmt::format("{}.{} has length {}, not {}", table, column, values.size(), due);
    }
  }

  void that(bool holds, const char* otherwise) {
    if (!holds && fault.empty()) fault = otherwise;
  }
};

}  // namespace

std::string inconsistency(const EventView& event) {
  Check check;
  check.event(event);
  return check.fault;
}

std::string inconsistency(const Result& result) {
  Check check;
  check.result(result);
  return check.fault;
}

}  // namespace hairtrigger
