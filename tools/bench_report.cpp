// What `bench` prints.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/bench.hpp"

namespace hairtrigger {
namespace {

double microseconds(std::chrono::nanoseconds time) { return std::chrono::duration<double, std::micro>(time).count(); }

struct Figures {
  Figures(const BenchReport& report, const Meter& meter)
      : events(meter.events.value()),
        rate(static_cast<double>(events) / report.load.seconds),
        tracks(static_cast<double>(meter.tracks.value()) / static_cast<double>(events)),
        p50(microseconds(meter.latency.quantile(0.5))),
        p99(microseconds(meter.latency.quantile(0.99))),
        max(microseconds(meter.latency.max())) {}

  uint64_t events;
  double rate, tracks, p50, p99, max;
};

}  // namespace

std::string jsonReport(const BenchReport& report, const Meter& meter) {
  using Json = nlohmann::ordered_json;
  const Figures figures(report, meter);
  const Load& load = report.load;
  Json stages = Json::object();
  for (const auto& [stage, time] : report.stages) stages[stage] = time;
  const Json json{{"backend", report.backend},
                  {"hardware", report.hardware},
                  {"events_per_second", figures.rate},
                  {"latency_us", {{"p50", figures.p50}, {"p99", figures.p99}, {"max", figures.max}}},
                  {"stages_us", stages},
                  {"events", figures.events},
                  {"flagged_events", meter.flagged.value()},
                  {"distinct_events", report.distinctEvents},
                  {"tracks_per_event", figures.tracks},
                  {"seconds", load.seconds},
                  {"offered_rate", load.rate > 0 ? Json(load.rate) : Json()},
                  {"in_flight", load.inFlight},
                  {"streams", report.streams},
                  {"max_batch", report.maxBatch},
                  {"through_daemon", load.links > 0},
                  {"links", load.links},
                  {"peak_memory_mib", report.peakMemoryMiB}};
  return json.dump(2) + '\n';
}

std::string textReport(const BenchReport& report, const Meter& meter) {
  const Figures figures(report, meter);
  const Load& load = report.load;
  std::string text = fmt::format("backend     {}: {}\n", report.backend, report.hardware);
  text +=
      fmt::format("load        {} in flight{}{}\n", load.inFlight,
                  load.rate > 0 ? fmt::format(", {} events/s offered", load.rate) : "",
                  load.links > 0 ? fmt::format(", through a daemon on {} {} link(s)", load.links, load.transport) : "");
  text += fmt::format("events      {} in {} s, {} distinct, {} flagged, {:.1f} tracks each\n", figures.events,
                      load.seconds, report.distinctEvents, meter.flagged.value(), figures.tracks);
  text += fmt::format("throughput  {:.1f} events/s\n", figures.rate);
  text +=
      fmt::format("latency     p50 {:.0f} us, p99 {:.0f} us, max {:.0f} us\n", figures.p50, figures.p99, figures.max);
  text += fmt::format("memory      {:.0f} MiB at its peak\n", report.peakMemoryMiB);
  text += "stages, each timed alone, in us an event:\n";
  for (const auto& [stage, time] : report.stages) text += fmt::format("  {:<20}{:10.2f}\n", stage, time);
  return text;
}

}  // namespace hairtrigger
