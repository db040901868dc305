#include "daemon/monitor/page_data.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace hairtrigger::monitor {
namespace {

using Json = nlohmann::json;

constexpr size_t kMaxHitsShown = 20'000, kMaxTracksShown = 1'500;

std::string textOf(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

double rounded(float value) { return std::round(value * 100.0) / 100; }

Json pointJson(Point point) { return {point.x, point.y, point.z}; }

Json trendJson(const Trend& trend, Clock::time_point now) {
  return {{"age", Seconds(now - trend.time).count()},
          {"received", trend.received},
          {"published", trend.published},
          {"accepted", trend.accepted},
          {"lost", trend.lost},
          {"median", trend.median},
          {"tail", trend.tail}};
}

template <class Named>
std::map<std::string_view, const Named*> byName(const std::vector<Named>& list) {
  std::map<std::string_view, const Named*> found;
  for (const Named& item : list) found[item.name] = &item;
  return found;
}

Json pathsJson(const Interval& recent) {
  Json paths = Json::array();
  auto earlier = byName(recent.from.status.paths);
  for (const Status::Path& path : recent.to.status.paths) {
    const Status::Path* before = earlier[path.name];
    paths.push_back({{"name", path.name},
                     {"prescale", path.prescale},
                     {"total", path.accepted},
                     {"passed", recent.rate(before != nullptr ? before->passed : 0, path.passed)},
                     {"accepted", recent.rate(before != nullptr ? before->accepted : 0, path.accepted)}});
  }
  return paths;
}

Json streamsJson(const Interval& recent) {
  Json streams = Json::array();
  auto earlier = byName(recent.from.status.streams);
  for (const Status::Stream& stream : recent.to.status.streams) {
    const Status::Stream* before = earlier[stream.name];
    streams.push_back({{"name", stream.name},
                       {"required", stream.required},
                       {"sent", stream.sent},
                       {"lost", stream.lost},
                       {"rate", recent.rate(before != nullptr ? before->sent : 0, stream.sent)}});
  }
  return streams;
}

/// Those that have ever happened.
Json faultsJson(const Interval& recent) {
  Json faults = Json::array();
  const auto add = [&](std::string_view kind, std::string_view name, auto count) {
    if (count(recent.to) == 0) return;
    faults.push_back({{"kind", kind}, {"name", name}, {"total", count(recent.to)}, {"rate", recent.rate(count)}});
  };
  for (const auto& [name, field] : {std::pair{"missed", &Status::missed},
                                    {"error_events", &Status::errorEvents},
                                    {"error_events_not_stored", &Status::errorEventsNotStored},
                                    {"error_events_repeated", &Status::errorEventsRepeated},
                                    {"device_faults", &Status::deviceFaults},
                                    {"redone_on_cpu", &Status::redoneOnCpu},
                                    {"failed_reloads", &Status::failedReloads}}) {
    add("daemon", name, [count = field](const Snapshot& at) { return at.status.*count; });
  }
  for (size_t i = 0; i < kRejectionNames.size(); ++i) {
    add("rejected", kRejectionNames[i], [i](const Snapshot& at) { return at.status.rejected[i]; });
  }
  for (size_t i = 0; i < kFlagNames.size(); ++i) {
    add("flag", kFlagNames[i], [i](const Snapshot& at) { return at.sums.flags[i]; });
  }
  for (size_t i = 0; i < kErrorNames.size(); ++i) {
    add("detector", kErrorNames[i], [i](const Snapshot& at) { return at.sums.errors[i]; });
  }
  return faults;
}

Json meansJson(const Interval& recent) {
  const double events = recent.increase([](const Snapshot& at) { return at.sums.events; });
  Json means{{"batch", recent.increase([](const Snapshot& at) { return at.batchedEvents; }) /
                           recent.increase([](const Snapshot& at) { return at.batches; })},
             {"flagged", recent.increase([](const Snapshot& at) { return at.sums.flagged; }) / events}};
  for (size_t i = 0; i < kObjectNames.size(); ++i) {
    means[std::string(kObjectNames[i])] =
        recent.increase([i](const Snapshot& at) { return at.sums.objects[i]; }) / events;
  }
  return means;
}

/// The means over the events that measured themselves.
Json selfCalibrationJson(const Interval& recent) {
  const double events = recent.increase([](const Snapshot& at) { return at.sums.calibrated; });
  Json means;
  for (size_t i = 0; i < kMeasurementNames.size(); ++i) {
    means[std::string(kMeasurementNames[i])] =
        recent.increase([i](const Snapshot& at) { return at.sums.sumOf(static_cast<Measurement>(i)); }) / events;
  }
  return means;
}

Json sectionsJson(const Status& status) {
  Json sections = Json::array();
  for (const SectionSummary& summary : status.sections) {
    Json section{{"run", summary.run}, {"section", summary.section}, {"events", summary.received}};
    if (const auto& beam = summary.beamSpot; beam.valid) {
      section["beam"] = {
          {"position", pointJson(beam.position)}, {"error", pointJson(beam.error)}, {"width", beam.widthZ}};
    }
    sections.push_back(std::move(section));
  }
  return sections;
}

/// The channels of each verdict but the usual one.
Json verdictsJson(View<Verdict> verdicts) {
  std::array<std::vector<size_t>, kVerdictNames.size()> channels;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    if (verdicts[i] != Verdict::fine) channels[static_cast<size_t>(verdicts[i])].push_back(i);
  }
  Json json;
  for (size_t i = 1; i < channels.size(); ++i) json[std::string(kVerdictNames[i])] = channels[i];
  return json;
}

Json modulesJson(const Occupancy& occupancy) {
  const PixelDetector& detector = occupancy.detector().pixel;
  Json layers = Json::array(), centres = Json::array();
  for (const Layer& layer : detector.layers) layers.push_back({{"barrel", layer.barrel}, {"rings", Json::array()}});
  for (const auto& ring : occupancy.modules().channels)
    layers[detector.modules[ring[0]].layer]["rings"].push_back(ring);
  for (const Module& module : detector.modules) {
    centres.push_back({rounded(module.centre.x), rounded(module.centre.y), rounded(module.centre.z)});
  }
  return {{"events", occupancy.recent().pixelEvents},
          {"layers", std::move(layers)},
          {"centres", std::move(centres)},
          {"hits", occupancy.recent().moduleHits},
          {"verdicts", verdictsJson(occupancy.moduleVerdicts())}};
}

Json crystalsJson(const Occupancy& occupancy) {
  std::vector<int64_t> hits(ecal::kCells, -1);  // where there is no crystal
  for (const uint32_t cell : occupancy.detector().ecal.cells) hits[cell] = occupancy.recent().crystalHits[cell];
  Json detids = Json::object();  // of those that the crew may want to mask
  for (const uint32_t cell : occupancy.detector().ecal.cells) {
    const Verdict verdict = occupancy.crystalVerdicts()[cell];
    if (verdict == Verdict::dead || verdict == Verdict::hot) detids[std::to_string(cell)] = ecal::detidOf(cell);
  }
  return {{"events", occupancy.recent().ecalEvents},
          {"detids", std::move(detids)},
          {"hits", hits},
          {"verdicts", verdictsJson(occupancy.crystalVerdicts())}};
}

}  // namespace

std::string statusJson(const Snapshot& now, const History& history, const Tallies& tallies, const Sampling& sampling) {
  const Status& status = now.status;
  const Interval recent{history.earliest() != nullptr ? *history.earliest() : now, now};
  const auto queue = [](const QueueLevel& of) {
    return Json{{"items", of.items}, {"bytes", of.bytes}, {"budget", of.budget}};
  };
  Json trends = Json::array();
  for (const Trend& trend : history.trends()) trends.push_back(trendJson(trend, now.time));
  return textOf({{"state", nameOf(status.state)},
                 {"trouble", status.trouble},
                 {"heldBack", status.heldBack},
                 {"backend", status.backend},
                 {"hardware", status.hardware},
                 {"detector", status.detector},
                 {"configuration", fmt::format("{:016x}", status.configuration)},
                 {"prescaleColumn", status.prescaleColumn},
                 {"gpu", {{"used", status.gpuBytesUsed}, {"total", status.gpuBytesTotal}}},
                 {"received", status.received},
                 {"published", status.published},
                 {"inputAge", status.lastInputAgeSeconds},
                 {"sampling", sampling.enabled},
                 {"sampleAge", sampling.last ? Seconds(now.time - *sampling.last).count() : NAN},
                 {"queues",
                  {{"input", queue(status.inputQueue)},
                   {"join", queue(status.joinQueue)},
                   {"output", queue(status.outputQueue)}}},
                 {"recent", trendJson(trendOf(recent, tallies.latencyNanoseconds), now.time)},
                 {"trends", std::move(trends)},
                 {"means", meansJson(recent)},
                 {"selfCalibration", selfCalibrationJson(recent)},
                 {"faults", faultsJson(recent)},
                 {"paths", pathsJson(recent)},
                 {"streams", streamsJson(recent)},
                 {"sections", sectionsJson(status)},
                 {"assumedBeamSpot", pointJson(status.assumedBeamSpot)}});
}

std::string occupancyJson(const Occupancy& occupancy) {
  return textOf({{"modules", modulesJson(occupancy)},
                 {"crystals", crystalsJson(occupancy)},
                 {"vertices", {{"reach", kVertexReach}, {"counts", occupancy.recent().vertices}}}});
}

std::string eventJson(const Sample& sample) {
  const auto hit = [&](size_t i) {
    return Json{rounded(sample.hits.x.at(i)), rounded(sample.hits.y.at(i)), rounded(sample.hits.z.at(i))};
  };
  Json hits = Json::array(), tracks = Json::array(), clusters = Json::array();
  for (size_t i = 0; i < sample.hits.x.size(); i += sample.hits.x.size() / kMaxHitsShown + 1) hits.push_back(hit(i));
  for (size_t i = 0, next = 0; i < std::min(sample.tracks.pt.size(), kMaxTracksShown); ++i) {
    Json points = Json::array({{0, 0, rounded(sample.tracks.zip[i])}});
    for (const size_t end = next + sample.tracks.hitCount[i]; next < end; ++next)
      points.push_back(hit(sample.tracks.hits[next]));
    tracks.push_back(
        {{"pt", rounded(sample.tracks.pt[i])}, {"vertex", sample.tracks.vertex[i]}, {"points", std::move(points)}});
  }
  for (size_t i = 0; i < std::min(sample.clusters.et.size(), kMaxTracksShown); ++i) {
    clusters.push_back({{"et", rounded(sample.clusters.et[i])},
                        {"eta", rounded(sample.clusters.eta[i])},
                        {"phi", rounded(sample.clusters.phi[i])}});
  }
  return textOf(
      {{"id", fmt::format("run {}, section {}, event {}", sample.id.run, sample.id.lumiSection, sample.id.event)},
       {"status", statusText(sample.summary.flags)},
       {"counts",
        {{"hits", sample.summary.hits},
         {"tracks", sample.summary.tracks},
         {"vertices", sample.summary.vertices},
         {"clusters", sample.ecal.clusters}}},
       {"missingEt", {{"et", sample.ecal.missingEt}, {"phi", sample.ecal.missingPhi}}},
       {"hits", std::move(hits)},
       {"tracks", std::move(tracks)},
       {"vertices", sample.vertices.z},
       {"clusters", std::move(clusters)}});
}

}  // namespace hairtrigger::monitor
