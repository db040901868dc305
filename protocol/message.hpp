// Events, results and summaries as FlatBuffers (hairtrigger.fbs): how they are made and checked.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "kernels/event.hpp"
#include "kernels/trigger/decision.hpp"
#include "protocol/buffer.hpp"
#include "protocol/summary.hpp"

namespace hairtrigger {

inline constexpr uint16_t kWireVersion = 1;
inline constexpr size_t kMaxMessageBytes = size_t{64} << 20;
inline constexpr size_t kMaxTopicBytes = 1024;
inline constexpr size_t kMaxL1Words = 65536 / 32;
inline constexpr size_t kMaxDetectorIdBytes = 100;
inline constexpr std::string_view kEventTopic = "event";
inline constexpr std::string_view kResultTopic = "result";
inline constexpr std::string_view kSummaryTopic = "summary";
inline constexpr std::string_view kErrorTopic = "error";

/// Such as "0.2.0".
std::string_view thisProgramVersion();

/// What an event carries beside its data, and hands on to its result.
struct Envelope {
  EventId id{};
  uint16_t bunchCrossing = 0;
  View<uint32_t> l1Bits{};
  std::string_view detector{};  ///< empty if unknown
};

struct Result {
  uint64_t configuration = 0;
  ResultView view;
  trigger::Decision decision{};
  trigger::DerivedView derived{};
  std::string_view stream{};  ///< empty under the topic `result`
  std::optional<EventView> input{};
  uint64_t shed = 0;           ///< the daemon's running total
  trigger::Kinds omitted = 0;  ///< counted, but left out
  /// Of the program that made it; empty if that was older than 0.2.0.
  std::string_view programVersion = thisProgramVersion();
  uint64_t reconstruction = 0;  ///< like `configuration`, but without the menu; 0 if unknown
};

/// The result cut down to a content, with the input if that asks for it. To fit a message it loses, if it must, the
/// input, then the hits, then the objects.
Result withContent(Result result, const trigger::Content& content, const EventView& input);

/// A checked message. Its views point into its buffer.
struct Message {
  Buffer buffer;
  uint64_t sequence = 0;
  Envelope envelope;
  std::variant<EventView, Result, SectionSummary> body;
};

/// Why a message gives no result.
enum class Rejection : uint8_t {
  badFraming,
  tooLarge,
  wrongIdentifier,
  malformed,
  wrongVersion,
  badColumns,
  notAnEvent,
  wrongDetector,
  shed,
};
inline constexpr std::array<std::string_view, 9> kRejectionNames{"bad_framing",  "too_large",      "wrong_identifier",
                                                                 "malformed",    "wrong_version",  "bad_columns",
                                                                 "not_an_event", "wrong_detector", "shed"};
constexpr std::string_view nameOf(Rejection reason) { return kRejectionNames.at(static_cast<size_t>(reason)); }

struct Refusal {
  Rejection reason;
  std::string detail{};  ///< what the sender should look at

  /// "bad_columns: pixel_digis.adc has length 2, not 3"
  [[nodiscard]] std::string text() const { return std::string(nameOf(reason)) + (detail.empty() ? "" : ": ") + detail; }
};

using Decoded = std::variant<Message, Refusal>;

Buffer encode(const Envelope& envelope, const EventView& event);
Buffer encode(const Envelope& envelope, const Result& result);
Buffer encode(const SectionSummary& summary, std::string_view detector = {});

/// For something of that many bytes, which is past its limit.
Refusal tooLarge(std::string_view what, size_t bytes, size_t limit);

/// Accepts any bytes, and copies them only if they are misaligned.
Decoded decode(Buffer buffer);

/// Whether data marked `wanted` may be reconstructed with the detector `id`. An empty mark fits any detector, and a
/// family such as "cms" fits every "cms-...".
bool fitsDetector(std::string_view wanted, std::string_view id);

/// Why an engine for that detector cannot take the message, if it cannot.
std::optional<Refusal> checkEvent(const Message& message, std::string_view detector);

// These change a message in place. It must have been made by encode, or have passed decode.
void setSequence(const Buffer& message, uint64_t sequence);
void setEventNumber(const Buffer& message, uint64_t event);

/// "event 7 of run 1001, section 2"; just "event 7" if both are 0.
std::string nameOf(const EventId& id);

/// "ok", or the names of the flags with `|` between them.
std::string statusText(uint32_t flags);

}  // namespace hairtrigger
