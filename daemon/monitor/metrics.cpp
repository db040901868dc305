#include "daemon/monitor/metrics.hpp"

#include <fmt/format.h>

#include "protocol/message.hpp"

namespace hairtrigger::monitor {
namespace {

constexpr double kMetresPerCm = 0.01;  // Prometheus wants base units

template <size_t Size>
void addEach(Exposition& out, std::string_view label, const std::array<std::string_view, Size>& names,
             const std::array<uint64_t, Size>& values) {
  for (size_t i = 0; i < Size; ++i) out.add(values[i], {{label, names[i]}});
}

void writeState(Exposition& out, const Status& status) {
  out.gauge("info", "What is running; always 1.")
      .add(1, {{"version", std::string(thisProgramVersion())},
               {"backend", status.backend},
               {"hardware", status.hardware},
               {"detector", status.detector},
               {"configuration", fmt::format("{:016x}", status.configuration)},
               {"prescale_column", status.prescaleColumn}});
  out.gauge("state", "1 for the daemon's state, and 0 for the others.");
  for (const std::string_view state : kStateNames) out.add(state == nameOf(status.state), {{"state", state}});
  out.gauge("held_back", "1 while a required topic has no taker.").add(status.heldBack);
  out.gauge("last_input_age_seconds", "Time since the last message, or the start.").add(status.lastInputAgeSeconds);
  out.gauge("gpu_memory_used_bytes", "Memory in use on the GPU.").add(status.gpuBytesUsed);
  out.gauge("gpu_memory_size_bytes", "All memory of the GPU; 0 without one.").add(status.gpuBytesTotal);
  out.counter("device_faults", "GPU errors and hung streams.").add(status.deviceFaults);
  out.counter("reloads", "Configurations loaded after the first.").add(status.reloads);
  out.counter("failed_reloads", "Configurations that were refused.").add(status.failedReloads);
}

void writeEvents(Exposition& out, const Status& status) {
  out.counter("events_received", "Messages that arrived.").add(status.received);
  out.counter("events_published", "Results handed to an output socket.").add(status.published);
  out.counter("events_missed", "Gaps in the inputs' sequence numbers.").add(status.missed);
  addEach(out.counter("events_rejected", "Messages that were refused."), "reason", kRejectionNames, status.rejected);
  out.counter("events_incomplete", "Events that lacked one detector's data.").add(status.incomplete);
  out.counter("events_redone", "Events redone on the CPU after a GPU fault.").add(status.redoneOnCpu);
  out.counter("error_events", "Events for the error stream.").add(status.errorEvents);
  out.counter("error_events_not_stored", "Of those, the ones not kept on disk.").add(status.errorEventsNotStored);
  out.counter("error_events_repeated", "Of those not kept, the ones whose fault has had its share of the disk.")
      .add(status.errorEventsRepeated);
}

void writeQueues(Exposition& out, const Status& status) {
  const auto gauge = [&](std::string_view name, std::string_view help, size_t QueueLevel::* field) {
    out.gauge(name, help).add(status.inputQueue.*field, {{"queue", "input"}});
    out.add(status.joinQueue.*field, {{"queue", "join"}});
    out.add(status.outputQueue.*field, {{"queue", "output"}});
  };
  gauge("queue_messages", "Messages that wait.", &QueueLevel::items);
  gauge("queue_bytes", "Their size.", &QueueLevel::bytes);
  gauge("queue_budget_bytes", "The size at which a queue is full.", &QueueLevel::budget);
}

void writeMenu(Exposition& out, const Status& status) {
  out.counter("events_accepted", "Events that any path accepted.").add(status.accepted);
  out.counter("path_passed", "Events that passed a path, before its prescale.");
  for (const auto& path : status.paths) out.add(path.passed, {{"path", path.name}});
  out.counter("path_accepted", "Events that a path accepted.");
  for (const auto& path : status.paths) out.add(path.accepted, {{"path", path.name}});
  out.gauge("path_prescale", "The prescale in force.");
  for (const auto& path : status.paths) out.add(path.prescale, {{"path", path.name}});
  out.counter("stream_sent", "Messages sent on a stream.");
  for (const auto& stream : status.streams) out.add(stream.sent, {{"stream", stream.name}});
  out.counter("stream_lost", "Messages of a stream that nobody took.");
  for (const auto& stream : status.streams) out.add(stream.lost, {{"stream", stream.name}});
  out.gauge("stream_required", "1 if the daemon waits for a stream's taker.");
  for (const auto& stream : status.streams) out.add(stream.required, {{"stream", stream.name}});
}

void writeSelfCalibration(Exposition& out, const Sums<uint64_t>& sums) {
  const auto events = static_cast<double>(sums.calibrated);
  const auto metres = [&](Measurement which) { return sums.sumOf(which) * kMetresPerCm; };
  out.summary("event_beam_position_meters", "Where events find the beam, in the detector's frame.");
  out.addSum(metres(Measurement::beamX), events, {{"axis", "x"}});
  out.addSum(metres(Measurement::beamY), events, {{"axis", "y"}});
  out.summary("event_beam_offset_meters", "How far that is from the conditions' beam spot.")
      .addSum(metres(Measurement::beamOffset), events);
  out.summary("event_error_scale", "The spread of an event's residuals over the expected one.")
      .addSum(sums.sumOf(Measurement::errorScale), events);
  out.summary("event_extra_hit_error_meters", "What events add to the errors of their hits.")
      .addSum(metres(Measurement::extraHitError), events);
  out.summary("event_barrel_shift_meters", "The most by which events move a quadrant of the barrel.")
      .addSum(metres(Measurement::barrelShift), events);
  out.summary("event_second_searches", "1 for an event whose track search was repeated, else 0.")
      .addSum(sums.sumOf(Measurement::secondSearches), events);
}

void writeTallies(Exposition& out, const Tallies& tallies) {
  out.gauge("start_time_seconds", "When the daemon started, in Unix time.")
      .add(std::chrono::duration<double>(tallies.start.time_since_epoch()).count());
  out.histogram("batch_events", "Events in one launch.", tallies.batchEvents);
  out.histogram("latency_seconds", "From an event's arrival to its result's departure.", tallies.latencyNanoseconds,
                kNanosecondsPerSecond);
  const Sums<uint64_t> sums = tallies.sums();
  out.counter("events_reconstructed", "Events that left the engine.").add(sums.events);
  addEach(out.counter("events_flagged", "Events with a flag."), "flag", kFlagNames, sums.flags);
  addEach(out.counter("objects", "What was reconstructed."), "kind", kObjectNames, sums.objects);
  addEach(out.counter("detector_errors", "Faulty words, links, FEDs and channels."), "kind", kErrorNames, sums.errors);
  writeSelfCalibration(out, sums);
}

/// Of the latest section with a fit.
void writeBeamSpot(Exposition& out, const Status& status) {
  const auto fitted = [](const SectionSummary& section) { return section.part == 0 && section.beamSpot.valid; };
  const auto latest = std::find_if(status.sections.rbegin(), status.sections.rend(), fitted);
  if (latest == status.sections.rend()) return;
  const Point offset = latest->beamSpot.position - status.assumedBeamSpot;
  out.gauge("beam_spot_offset_meters", "The fitted beam spot less the assumed one.");
  for (const auto& [axis, cm] : {std::pair{"x", offset.x}, {"y", offset.y}, {"z", offset.z}}) {
    out.add(cm * kMetresPerCm, {{"axis", axis}});
  }
  out.gauge("beam_spot_length_meters", "The rms in z of the vertices.").add(latest->beamSpot.widthZ * kMetresPerCm);
}

void writeOccupancy(Exposition& out, const Occupancy& occupancy) {
  const Window& recent = occupancy.recent();
  out.gauge("occupancy_events", "The distinct recent events behind the occupancy and its verdicts.");
  out.add(recent.pixelEvents, {{"detector", "pixel"}});
  out.add(recent.ecalEvents, {{"detector", "ecal"}});

  const PixelDetector& pixel = occupancy.detector().pixel;
  std::vector<double> layers(pixel.layers.size());
  for (size_t i = 0; i < pixel.modules.size(); ++i) layers[pixel.modules[i].layer] += recent.moduleHits[i];
  out.gauge("pixel_hits_per_event", "The recent mean in a layer.");
  for (size_t i = 0; i < layers.size(); ++i) {
    out.add(layers[i] / std::max(recent.pixelEvents, 1U), {{"layer", std::to_string(i)}});
  }

  constexpr std::array<std::string_view, 3> kParts{"barrel", "endcap_minus", "endcap_plus"};
  constexpr std::array<uint32_t, 4> kStarts{0, ecal::kBarrelCells, ecal::kBarrelCells + ecal::kEndcapCells,
                                            ecal::kCells};
  out.gauge("ecal_hits_per_event", "The recent mean in a part of the ECAL.");
  for (size_t i = 0; i < kParts.size(); ++i) {
    const auto cells = recent.crystalHits.begin();
    out.add(std::accumulate(cells + kStarts[i], cells + kStarts[i + 1], 0.0) / std::max(recent.ecalEvents, 1U),
            {{"part", kParts[i]}});
  }

  out.gauge("channels", "Pixel modules and ECAL crystals that stand out, or that the conditions mask.");
  for (const Verdict verdict : {Verdict::dead, Verdict::hot, Verdict::masked}) {
    const std::string_view name = kVerdictNames[static_cast<size_t>(verdict)];
    out.add(std::ranges::count(occupancy.moduleVerdicts(), verdict), {{"kind", "module"}, {"verdict", name}});
    out.add(std::ranges::count(occupancy.crystalVerdicts(), verdict), {{"kind", "crystal"}, {"verdict", name}});
  }
}

}  // namespace

std::string metrics(const Status& status, const Tallies& tallies, const std::optional<Occupancy>& occupancy) {
  Exposition out("hairtrigger");
  writeState(out, status);
  writeEvents(out, status);
  writeQueues(out, status);
  writeMenu(out, status);
  writeBeamSpot(out, status);
  writeTallies(out, tallies);
  if (occupancy) writeOccupancy(out, *occupancy);
  return out.text();
}

}  // namespace hairtrigger::monitor
