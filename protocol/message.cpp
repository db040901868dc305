#include "protocol/message.hpp"

#include <hairtrigger_generated.h>

#include <numeric>
#include <stdexcept>
#include <vector>

namespace hairtrigger {
namespace {

namespace fb = flatbuffers;

constexpr size_t kOverheadBytes = 4096;  // more than the tables, padding and scratch space of any message

/// Calls visit(name, member) for all that a table holds on the wire.
template <class Visit, class Table>
void forEachField(Visit visit, Table& table) {
  if constexpr (std::is_same_v<Table, EventSummary>) {
    forEachCount(visit, table);
  } else if constexpr (std::is_same_v<Table, ecal::Summary>) {
    forEachValue(visit, table);
  } else if constexpr (std::is_same_v<Table, RawFragments>) {
    visit("fed", table.fed);
    visit("size", table.size);
    visit("words", table.words);
  } else {
    forEachColumn(visit, table);
    if constexpr (std::is_same_v<Table, TrackColumns<View>>) visit("hits", table.hits);
  }
}

template <class T>
bool sameType(fb::TypeCode code, T /*scalar*/) {
  return code.is_repeating == 0 && code.base_type == (std::is_same_v<T, float> ? fb::ET_FLOAT : fb::ET_UINT);
}

template <class T>
bool sameType(fb::TypeCode code, View<T> /*column*/) {
  constexpr int kSigned = sizeof(T) == 1 ? fb::ET_CHAR : sizeof(T) == 2 ? fb::ET_SHORT : fb::ET_INT;
  constexpr int kType = std::is_floating_point_v<T> ? fb::ET_FLOAT : kSigned + (std::is_unsigned_v<T> ? 1 : 0);
  static_assert(sizeof(T) <= 4, "the verifier checks a vector's alignment to 4 bytes only");
  return code.is_repeating != 0 && code.base_type == kType;
}

/// Where the schema keeps each field of a table, in the order of forEachField.
template <class Wire, class Table>
const std::vector<fb::voffset_t>& slots() {
  static const auto found = [] {
    const fb::TypeTable& schema = *Wire::MiniReflectTypeTable();
    const std::span names(schema.names, schema.num_elems);
    std::vector<fb::voffset_t> offsets;
    Table table;
    forEachField(
        [&](std::string_view name, auto field) {
          // flatc appends an underscore to a C++ keyword, such as `module`.
          const auto same = [&](std::string_view other) { return other == name || other == std::string(name) + '_'; };
          const auto index = static_cast<size_t>(std::ranges::find_if(names, same) - names.begin());
          if (index == names.size() || !sameType(schema.type_codes[index], field)) {
            throw std::logic_error("hairtrigger.fbs lacks the field " + std::string(name) + ", or mistypes it");
          }
          offsets.push_back(fb::FieldIndexToOffset(static_cast<fb::voffset_t>(index)));
        },
        table);
    return offsets;
  }();
  return found;
}

template <class Table>
size_t bytesIn(Table table) {
  size_t bytes = 0;
  forEachField([&](const char*, auto column) { bytes += column.size_bytes(); }, table);
  return bytes;
}

/// Leaves out empty columns, and the table if all are.
template <class Wire, class Table>
fb::Offset<Wire> writeColumns(fb::FlatBufferBuilder& builder, Table table) {
  if (bytesIn(table) == 0) return {};
  const auto& slot = slots<Wire, Table>();
  std::vector<fb::Offset<void>> columns;
  columns.reserve(slot.size());
  forEachField(
      [&](const char*, auto column) {
        columns.push_back(column.empty() ? 0 : builder.CreateVector(column.data(), column.size()).Union());
      },
      table);
  const auto start = builder.StartTable();
  for (size_t i = 0; i < slot.size(); ++i) builder.AddOffset(slot[i], columns[i]);
  return builder.EndTable(start);
}

template <class Wire, class Table>
fb::Offset<Wire> writeScalars(fb::FlatBufferBuilder& builder, Table table) {
  auto slot = slots<Wire, Table>().begin();
  const auto start = builder.StartTable();
  forEachField([&]<class T>(const char*, T value) { builder.AddElement<T>(*slot++, value, 0); }, table);
  return builder.EndTable(start);
}

template <class T>
View<T> viewOf(const fb::Vector<T>* vector) {
  return vector != nullptr ? View<T>(vector->data(), vector->size()) : View<T>();
}

template <class T>
void readField(const fb::Table& table, fb::voffset_t slot, T& scalar) {
  scalar = table.GetField<T>(slot, 0);
}

template <class T>
void readField(const fb::Table& table, fb::voffset_t slot, View<T>& column) {
  column = viewOf(table.GetPointer<const fb::Vector<T>*>(slot));
}

template <class Wire, class Table>
void read(const Wire* stored, Table& table) {
  if (stored == nullptr) return;
  const auto& base = *reinterpret_cast<const fb::Table*>(stored);  // generated tables inherit privately
  auto slot = slots<Wire, Table>().begin();
  forEachField([&](const char*, auto& field) { readField(base, *slot++, field); }, table);
}

template <class Body>
Buffer finish(fb::FlatBufferBuilder& builder, const Envelope& envelope, fb::Offset<Body> body) {
  const wire::Header header(0, envelope.id.event, envelope.id.run, envelope.id.lumiSection);
  const auto l1Bits =
      envelope.l1Bits.empty() ? 0 : builder.CreateVector(envelope.l1Bits.data(), envelope.l1Bits.size());
  const auto detector = envelope.detector.empty() ? 0 : builder.CreateString(envelope.detector);
  wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, kWireVersion, &header, envelope.bunchCrossing, l1Bits,
                                                         detector, wire::BodyTraits<Body>::enum_value, body.Union()));
  auto owner = std::make_shared<fb::DetachedBuffer>(builder.Release());
  return {{owner->data(), owner->size()}, owner};
}

template <class Table>
bool hasRows(Table table, size_t rows) {
  bool equal = true;
  forEachColumn([&](const char*, auto column) { equal = equal && column.size() == rows; }, table);
  return equal;
}

uint64_t sum(auto column) { return std::accumulate(column.begin(), column.end(), uint64_t{0}); }

bool consistent(const ecal::DigiColumns<View>& digis) {
  if (digis.sampleCount.empty()) return digis.samples.size() == ecal::kSamples * digis.detid.size();
  return digis.sampleCount.size() == digis.detid.size() && sum(digis.sampleCount) == digis.samples.size();
}

bool consistent(const ecal::ResultView& result) {
  return (hasRows(result.hits, 0) || hasRows(result.hits, result.summary.hits)) &&
         hasRows(result.clusters, result.summary.clusters);
}

bool consistent(const EventView& event) {
  HitColumns<View> hits = event.hits;
  if (hits.x.empty() && hits.y.empty() && hits.z.empty()) hits.x = hits.y = hits.z = hits.xLocal;
  return event.raw.fed.size() == event.raw.size.size() && sum(event.raw.size) == event.raw.words.size() &&
         hasRows(event.digis, event.digis.module.size()) && hasRows(hits, hits.module.size()) && consistent(event.ecal);
}

bool consistent(const ResultView& result) {
  return (hasRows(result.hits, 0) || hasRows(result.hits, result.summary.hits)) &&
         hasRows(result.tracks, result.summary.tracks) && hasRows(result.vertices, result.summary.vertices) &&
         sum(result.tracks.hitCount) == result.tracks.hits.size() && consistent(result.ecal) &&
         std::ranges::all_of(result.tracks.quality, [](uint8_t quality) { return quality < kQualityNames.size(); });
}

/// The id goes into logs and file headers.
bool validDetectorId(std::string_view id) {
  return id.size() <= kMaxDetectorIdBytes && std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; });
}

wire::Header& headerOf(const Buffer& message) {
  return *wire::GetMutableMessage(message.bytes.data())->mutable_header();
}

}  // namespace

Buffer encode(const Envelope& envelope, const EventView& event) {
  fb::FlatBufferBuilder builder(kOverheadBytes + bytesIn(event.raw) + bytesIn(event.digis) + bytesIn(event.hits) +
                                bytesIn(event.ecal));
  const auto raw = writeColumns<wire::RawFragments>(builder, event.raw);
  const auto digis = writeColumns<wire::Digis>(builder, event.digis);
  const auto hits = writeColumns<wire::Hits>(builder, event.hits);
  const auto ecal = writeColumns<wire::EcalDigis>(builder, event.ecal);
  return finish(builder, envelope, wire::CreateEvent(builder, raw, digis, hits, ecal));
}

Buffer encode(const Envelope& envelope, const Result& result) {
  const ResultView& view = result.view;
  fb::FlatBufferBuilder builder(kOverheadBytes + bytesIn(view.hits) + bytesIn(view.tracks) + bytesIn(view.vertices) +
                                bytesIn(view.ecal.hits) + bytesIn(view.ecal.clusters));
  const auto hits = writeColumns<wire::Hits>(builder, view.hits);
  const auto tracks = writeColumns<wire::Tracks>(builder, view.tracks);
  const auto vertices = writeColumns<wire::Vertices>(builder, view.vertices);
  const auto counts = writeScalars<wire::Counts>(builder, view.summary);
  const auto ecal = writeScalars<wire::EcalSummary>(builder, view.ecal.summary);
  const auto ecalHits = writeColumns<wire::EcalHits>(builder, view.ecal.hits);
  const auto ecalClusters = writeColumns<wire::EcalClusters>(builder, view.ecal.clusters);
  return finish(builder, envelope,
                wire::CreateResult(builder, result.configuration, view.summary.flags, counts, hits, tracks, vertices,
                                   ecal, ecalHits, ecalClusters));
}

Decoded decode(Buffer buffer) {
  if (buffer.bytes.size() > kMaxMessageBytes) return Rejection::tooLarge;
  if (buffer.bytes.size() < sizeof(fb::uoffset_t) + fb::kFileIdentifierLength ||
      !wire::MessageBufferHasIdentifier(buffer.bytes.data())) {
    return Rejection::wrongIdentifier;
  }
  // The verifier checks alignment from the start of the buffer only.
  if (reinterpret_cast<uintptr_t>(buffer.bytes.data()) % alignof(wire::Header) != 0) {
    buffer = Buffer::copyOf(buffer.bytes);
  }
  fb::Verifier verifier(buffer.bytes.data(), buffer.bytes.size());
  if (!wire::VerifyMessageBuffer(verifier)) return Rejection::malformed;
  const wire::Message& root = *wire::GetMessage(buffer.bytes.data());
  if (root.version() != kWireVersion) return Rejection::wrongVersion;

  const wire::Header& header = *root.header();
  const Envelope envelope{.id = {.run = header.run(), .lumiSection = header.lumi_section(), .event = header.event()},
                          .bunchCrossing = root.bunch_crossing(),
                          .l1Bits = viewOf(root.l1_bits()),
                          .detector = fb::GetStringView(root.detector())};
  if (!validDetectorId(envelope.detector)) return Rejection::malformed;

  if (const wire::Event* stored = root.body_as_Event()) {
    EventView event;
    read(stored->pixel_raw(), event.raw);
    read(stored->pixel_digis(), event.digis);
    read(stored->pixel_hits(), event.hits);
    read(stored->ecal_digis(), event.ecal);
    if (!consistent(event)) return Rejection::badColumns;
    return Message{std::move(buffer), header.sequence(), envelope, event};
  }
  if (const wire::Result* stored = root.body_as_Result()) {
    ResultView view;
    view.summary.flags = stored->flags();
    read(stored->counts(), view.summary);
    read(stored->hits(), view.hits);
    read(stored->tracks(), view.tracks);
    read(stored->vertices(), view.vertices);
    read(stored->ecal(), view.ecal.summary);
    read(stored->ecal_hits(), view.ecal.hits);
    read(stored->ecal_clusters(), view.ecal.clusters);
    if (!consistent(view)) return Rejection::badColumns;
    return Message{std::move(buffer), header.sequence(), envelope, Result{stored->configuration(), view}};
  }
  return Rejection::malformed;  // the verifier passes a union member that it does not know
}

bool fitsDetector(std::string_view wanted, std::string_view id) {
  return wanted.empty() || wanted == id || (id.starts_with(wanted) && id[wanted.size()] == '-');
}

std::optional<Rejection> checkEvent(const Message& message, std::string_view detector) {
  if (!std::holds_alternative<EventView>(message.body)) return Rejection::notAnEvent;
  if (!fitsDetector(message.envelope.detector, detector)) return Rejection::wrongDetector;
  return std::nullopt;
}

void setSequence(const Buffer& message, uint64_t sequence) { headerOf(message).mutate_sequence(sequence); }

void setEventNumber(const Buffer& message, uint64_t event) { headerOf(message).mutate_event(event); }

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
