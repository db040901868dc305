#include "protocol/message.hpp"

#include <fmt/core.h>

#include <cctype>

#include "protocol/columns.hpp"
#include "protocol/consistency.hpp"

namespace hairtrigger {
namespace {

using trigger::Kind;

constexpr size_t kOverheadBytes = 4096;  // more than the tables, padding and scratch space of any message
constexpr size_t kMaxProgramVersionBytes = 64;

/// The id goes into logs and file headers.
bool validDetectorId(std::string_view id) {
  return id.size() <= kMaxDetectorIdBytes && std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
}

/// It goes into CSV files as it is.
bool validProgramVersion(std::string_view version) {
  return version.size() <= kMaxProgramVersionBytes && std::ranges::all_of(version, [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '+';
         });
}

wire::Header& headerOf(const Buffer& message) {
  return *wire::GetMutableMessage(message.bytes.data())->mutable_header();
}

size_t bytesIn(const EventView& event) {
  return columnBytes(event.raw) + columnBytes(event.digis) + columnBytes(event.hits) + columnBytes(event.ecal);
}

size_t bytesIn(const Result& result) {
  const trigger::Decision& decision = result.decision;
  size_t bytes = columnBytes(result.view.hits) + columnBytes(result.view.ecal.hits) + columnBytes(decision.fired) +
                 decision.names.size() + 2 * decision.acceptedBits.size_bytes() +
                 result.derived.trackIsolation.size_bytes() + (result.input ? bytesIn(*result.input) : 0);
  trigger::forEachTable([&](Kind, auto tableOf) { bytes += columnBytes(tableOf(result.view, result.derived)); });
  return bytes;
}

fb::Offset<wire::Event> write(fb::FlatBufferBuilder& builder, const EventView& event) {
  const auto raw = writeColumns<wire::RawFragments>(builder, event.raw);
  const auto digis = writeColumns<wire::Digis>(builder, event.digis);
  const auto hits = writeColumns<wire::Hits>(builder, event.hits);
  const auto ecal = writeColumns<wire::EcalDigis>(builder, event.ecal);
  return wire::CreateEvent(builder, raw, digis, hits, ecal);
}

EventView read(const wire::Event& stored) {
  EventView event;
  readFields(stored.pixel_raw(), event.raw);
  readFields(stored.pixel_digis(), event.digis);
  readFields(stored.pixel_hits(), event.hits);
  readFields(stored.ecal_digis(), event.ecal);
  return event;
}

fb::Offset<wire::Decision> write(fb::FlatBufferBuilder& builder, const trigger::Decision& decision) {
  const auto names = builder.CreateString(decision.names);
  const auto accepted = writeColumn(builder, decision.acceptedBits);
  const auto passed = writeColumn(builder, decision.passedBits);
  return wire::CreateDecision(builder, names, accepted, passed, writeColumns<wire::Fired>(builder, decision.fired));
}

trigger::Decision read(const wire::Decision& stored) {
  trigger::Decision decision{fb::GetStringView(stored.paths()), viewOf(stored.accepted()), viewOf(stored.passed()), {}};
  readFields(stored.fired(), decision.fired);
  return decision;
}

fb::Offset<wire::Derived> write(fb::FlatBufferBuilder& builder, const trigger::DerivedView& derived) {
  const auto isolation = writeColumn(builder, derived.trackIsolation);
  const auto jets = writeColumns<wire::Jets>(builder, derived.jets);
  const auto electrons = writeColumns<wire::Electrons>(builder, derived.electrons);
  const auto photons = writeColumns<wire::Photons>(builder, derived.photons);
  return wire::CreateDerived(builder, derived.ht, isolation, jets, electrons, photons);
}

trigger::DerivedView read(const wire::Derived& stored) {
  trigger::DerivedView derived;
  derived.ht = stored.ht();
  derived.trackIsolation = viewOf(stored.track_isolation());
  readFields(stored.jets(), derived.jets);
  readFields(stored.electrons(), derived.electrons);
  readFields(stored.photons(), derived.photons);
  return derived;
}

Result read(const wire::Result& stored) {
  Result result{.configuration = stored.configuration(),
                .view = {},
                .stream = fb::GetStringView(stored.stream()),
                .shed = stored.shed(),
                .omitted = stored.omitted(),
                .programVersion = fb::GetStringView(stored.program_version()),
                .reconstruction = stored.reconstruction()};
  ResultView& view = result.view;
  view.summary.flags = stored.flags();
  view.beamSpot = {stored.beam_x(), stored.beam_y(), stored.beam_z()};
  readFields(stored.counts(), view.summary);
  readFields(stored.calibration(), view.calibration);
  readFields(stored.hits(), view.hits);
  readFields(stored.tracks(), view.tracks);
  readFields(stored.vertices(), view.vertices);
  readFields(stored.ecal(), view.ecal.summary);
  readFields(stored.ecal_hits(), view.ecal.hits);
  readFields(stored.ecal_clusters(), view.ecal.clusters);
  if (stored.decision() != nullptr) result.decision = read(*stored.decision());
  if (stored.derived() != nullptr) result.derived = read(*stored.derived());
  if (stored.input() != nullptr) result.input = read(*stored.input());
  return result;
}

}  // namespace

std::string_view thisProgramVersion() { return HAIRTRIGGER_VERSION; }

Result withContent(Result result, const trigger::Content& content, const EventView& input) {
  result.omitted |= trigger::kAllKinds & ~content.kinds;
  trigger::forEachTable([&](Kind kind, auto tableOf) {
    if ((result.omitted & bit(kind)) != 0) tableOf(result.view, result.derived) = {};
  });
  if ((result.omitted & bit(Kind::tracks)) != 0) result.derived.trackIsolation = {};
  if (!content.hits) {
    result.view.hits = {};
    result.view.ecal.hits = {};
  }
  result.input = content.input ? std::optional(input) : std::nullopt;
  if (bytesIn(result) + kMaxL1Words * sizeof(uint32_t) + kOverheadBytes <= kMaxMessageBytes) return result;

  if (content.input) return withContent(result, {.kinds = content.kinds, .hits = content.hits}, {});
  if (content.hits) return withContent(result, {.kinds = content.kinds, .hits = false}, {});
  result.decision.fired = {};
  return withContent(result, trigger::kDecisionOnly, {});
}

Buffer encode(const Envelope& envelope, const EventView& event) {
  fb::FlatBufferBuilder builder(kOverheadBytes + bytesIn(event));
  return finish(builder, envelope, write(builder, event));
}

Buffer encode(const Envelope& envelope, const Result& result) {
  const ResultView& view = result.view;
  fb::FlatBufferBuilder builder(kOverheadBytes + bytesIn(result));
  const auto hits = writeColumns<wire::Hits>(builder, view.hits);
  const auto tracks = writeColumns<wire::Tracks>(builder, view.tracks);
  const auto vertices = writeColumns<wire::Vertices>(builder, view.vertices);
  const auto counts = writeScalars<wire::Counts>(builder, view.summary);
  const auto ecal = writeScalars<wire::EcalSummary>(builder, view.ecal.summary);
  const auto ecalHits = writeColumns<wire::EcalHits>(builder, view.ecal.hits);
  const auto ecalClusters = writeColumns<wire::EcalClusters>(builder, view.ecal.clusters);
  const bool decided = !result.decision.names.empty();
  const auto decision = decided ? write(builder, result.decision) : 0;
  const auto derived = decided ? write(builder, result.derived) : 0;
  const auto stream = result.stream.empty() ? 0 : builder.CreateString(result.stream);
  const auto input = result.input ? write(builder, *result.input) : 0;
  const auto calibration = writeScalars<wire::SelfCalibration>(builder, view.calibration);
  const auto version = builder.CreateString(result.programVersion);
  return finish(builder, envelope,
                wire::CreateResult(builder, result.configuration, view.summary.flags, counts, hits, tracks, vertices,
                                   ecal, ecalHits, ecalClusters, decision, derived, stream, input, result.shed,
                                   result.omitted, view.beamSpot.x, view.beamSpot.y, view.beamSpot.z, calibration,
                                   version, result.reconstruction));
}

Refusal tooLarge(std::string_view what, size_t bytes, size_t limit) {
  return {Rejection::tooLarge, fmt::format("{} has {} bytes, and the limit is {}", what, bytes, limit)};
}

Decoded decode(Buffer buffer) {
  if (buffer.bytes.size() > kMaxMessageBytes) return tooLarge("it", buffer.bytes.size(), kMaxMessageBytes);
  if (buffer.bytes.size() < sizeof(fb::uoffset_t) + fb::kFileIdentifierLength ||
      !wire::MessageBufferHasIdentifier(buffer.bytes.data())) {
    return Refusal{Rejection::wrongIdentifier, "it is not a FlatBuffer marked HTRG"};
  }
  // The verifier checks alignment from the start of the buffer only.
  if (reinterpret_cast<uintptr_t>(buffer.bytes.data()) % alignof(wire::Header) != 0) {
    buffer = Buffer::copyOf(buffer.bytes);
  }
  fb::Verifier verifier(buffer.bytes.data(), buffer.bytes.size());
  if (!wire::VerifyMessageBuffer(verifier)) return Refusal{Rejection::malformed, "it fails the FlatBuffers verifier"};
  const wire::Message& root = *wire::GetMessage(buffer.bytes.data());
  if (root.version() != kWireVersion) {
    return Refusal{Rejection::wrongVersion, fmt::format("its version is {}, not {}", root.version(), kWireVersion)};
  }

  const wire::Header& header = *root.header();
  const Envelope envelope{.id = {.run = header.run(), .lumiSection = header.lumi_section(), .event = header.event()},
                          .bunchCrossing = root.bunch_crossing(),
                          .l1Bits = viewOf(root.l1_bits()),
                          .detector = fb::GetStringView(root.detector())};
  if (!validDetectorId(envelope.detector)) return Refusal{Rejection::malformed, "its detector id is not valid"};
  if (envelope.l1Bits.size() > kMaxL1Words) {
    return tooLarge("l1_bits", envelope.l1Bits.size_bytes(), kMaxL1Words * sizeof(uint32_t));
  }

  if (const wire::Event* stored = root.body_as_Event()) {
    const EventView event = read(*stored);
    if (const auto fault = inconsistency(event); !fault.empty()) return Refusal{Rejection::badColumns, fault};
    return Message{std::move(buffer), header.sequence(), envelope, event};
  }
  if (const wire::Result* stored = root.body_as_Result()) {
    const Result result = read(*stored);
    if (!result.stream.empty() && !trigger::isName(result.stream)) {
      return Refusal{Rejection::malformed, "its stream is not a name"};
    }
    if (!validProgramVersion(result.programVersion))
      return Refusal{Rejection::malformed, "its program version is not valid"};
    if (const auto fault = inconsistency(result); !fault.empty()) return Refusal{Rejection::badColumns, fault};
    return Message{std::move(buffer), header.sequence(), envelope, result};
  }
  if (const wire::Summary* stored = root.body_as_Summary()) {
    auto summary = readSummary(*stored, envelope.id);
    if (summary) return Message{std::move(buffer), header.sequence(), envelope, std::move(*summary)};
  }
  // The verifier passes a union member that it does not know.
  return Refusal{Rejection::malformed, "its body is not an event, a result or a sound summary"};
}

bool fitsDetector(std::string_view wanted, std::string_view id) {
  return wanted.empty() || wanted == id || (id.starts_with(wanted) && id[wanted.size()] == '-');
}

std::optional<Refusal> checkEvent(const Message& message, std::string_view detector) {
  if (!std::holds_alternative<EventView>(message.body)) return Refusal{Rejection::notAnEvent};
  if (fitsDetector(message.envelope.detector, detector)) return std::nullopt;
  return Refusal{Rejection::wrongDetector,
                 fmt::format("it is for '{}', and this is '{}'", message.envelope.detector, detector)};
}

void setSequence(const Buffer& message, uint64_t sequence) { headerOf(message).mutate_sequence(sequence); }

void setEventNumber(const Buffer& message, uint64_t event) { headerOf(message).mutate_event(event); }

std::string nameOf(const EventId& id) {
  if (id.run == 0 && id.lumiSection == 0) return fmt::format("event {}", id.event);
  return fmt::format("event {} of run {}, section {}", id.event, id.run, id.lumiSection);
}

std::string statusText(uint32_t flags) {
  std::string text;
  for (size_t index = 0; flags != 0; ++index, flags >>= 1U) {
    if ((flags & 1U) == 0) continue;
    if (!text.empty()) text += '|';
    text += index < kFlagNames.size() ? std::string(kFlagNames.at(index)) : "flag_" + std::to_string(index);
  }
  return text.empty() ? "ok" : text;
}

}  // namespace hairtrigger
