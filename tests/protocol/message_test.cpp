#include <gmock/gmock.h>
#include <hairtrigger_generated.h>

#include "protocol/csv_output.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;

const auto expectSame = [](const char* name, auto got, auto sent) {
  EXPECT_TRUE(std::ranges::equal(got, sent)) << name;
};

std::string_view verdict(const Buffer& buffer) {
  const Decoded result = decode(buffer);
  return std::holds_alternative<Refusal>(result) ? nameOf(std::get<Refusal>(result).reason) : "accepted";
}

/// As a client in another language would make it, from the schema alone.
Buffer fromSchema(uint16_t version, wire::Body type = wire::Body::Event) {
  flatbuffers::FlatBufferBuilder builder;
  const std::vector<uint16_t> module{1}, row{2}, column{3}, adc{4};
  const auto event = wire::CreateEvent(builder, 0, wire::CreateDigisDirect(builder, &module, &row, &column, &adc));
  const wire::Header header(5, 6, 7, 8);
  wire::FinishMessageBuffer(builder, wire::CreateMessage(builder, version, &header, 9, 0, 0, type, event.Union()));
  return Buffer::copyOf({builder.GetBufferPointer(), builder.GetSize()});
}

TEST(Message, AnEventComesBackAsSent) {
  std::mt19937 random(1);
  auto digis = randomColumns<DigiColumns>(7, random);
  auto hits = randomColumns<HitColumns>(5, random);
  const std::vector<uint32_t> fed{1200, 1201}, size{2, 1}, words{7, 8, 9}, l1Bits{0, 4};
  EventView sent{{fed, size, words}, viewOf(digis), viewOf(hits)};
  const Envelope envelope{{1, 2, uint64_t{3} << 40}, 3563, l1Bits, "ideal"};

  const Message message = decoded(encode(envelope, sent));
  EXPECT_EQ(message.envelope.id, envelope.id);
  EXPECT_EQ(message.envelope.bunchCrossing, 3563);
  EXPECT_EQ(message.envelope.detector, "ideal");
  expectSame("l1_bits", message.envelope.l1Bits, l1Bits);
  EventView got = std::get<EventView>(message.body);
  expectSame("fed", got.raw.fed, fed);
  expectSame("size", got.raw.size, size);
  expectSame("words", got.raw.words, words);
  forEachColumn(expectSame, got.digis, sent.digis);
  forEachColumn(expectSame, got.hits, sent.hits);
}

TEST(Message, AResultComesBackAsSent) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    RandomResult random(seed, seed % 3 * 17, seed % 5, seed % 2);
    random.summary.flags = random.summary.errorWords = seed;
    ResultView sent = random.view();
    sent.beamSpot = {0.1F, -0.2F, static_cast<float>(seed)};
    sent.calibration = {seed, 2, 0.01F, -0.02F, 0.03F, 1.4F, 0.005F, 0.02F};
    const Message message = decoded(encode({}, Result{seed, sent}));
    const uint64_t configuration = std::get<Result>(message.body).configuration;
    ResultView got = std::get<Result>(message.body).view;
    EXPECT_EQ(configuration, seed);
    EXPECT_EQ(got.summary, sent.summary);
    EXPECT_EQ(got.calibration, sent.calibration);
    EXPECT_EQ(dot(got.beamSpot - sent.beamSpot, got.beamSpot - sent.beamSpot), 0);
    forEachColumn(expectSame, got.hits, sent.hits);
    forEachColumn(expectSame, got.tracks, sent.tracks);
    forEachColumn(expectSame, got.vertices, sent.vertices);
    expectSame("hits", got.tracks.hits, sent.tracks.hits);
  }
}

TEST(Message, AgreesWithCodeGeneratedFromTheSchema) {
  const Message message = decoded(fromSchema(kWireVersion));
  EXPECT_EQ(message.sequence, 5U);
  EXPECT_EQ(message.envelope.id, (EventId{.run = 7, .lumiSection = 8, .event = 6}));
  const auto& digis = std::get<EventView>(message.body).digis;
  EXPECT_THAT((std::array{digis.module[0], digis.row[0], digis.column[0], digis.adc[0]}), ElementsAre(1, 2, 3, 4));

  RandomResult random(1, 3, 2, 1);
  const Buffer buffer = encode({}, Result{0, random.view()});
  const wire::Result& result = *wire::GetMessage(buffer.bytes.data())->body_as_Result();
  EXPECT_EQ(result.counts()->tracks(), 2U);
  EXPECT_EQ(result.tracks()->pt()->Get(1), random.tracks.pt[1]);
  EXPECT_EQ(result.tracks()->hits()->size(), random.tracks.hits.size());
}

TEST(Message, AResultKeepsTheVersionThatMadeIt) {
  const auto versionIn = [](const Result& result) {
    return std::string(std::get<Result>(decoded(encode({}, result)).body).programVersion);
  };
  EXPECT_THAT(versionIn({}), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
  for (const char* other : {"", "7.0.1-rc1"}) EXPECT_EQ(versionIn({.view = {}, .programVersion = other}), other);
  EXPECT_EQ(verdict(encode({}, Result{.view = {}, .programVersion = "1,2"})), "malformed");
}

TEST(Message, OnlyAMisalignedOneIsCopied) {
  const Buffer original = digiEvent(3, 11);
  for (size_t shift = 0; shift < 8; ++shift) {
    Buffer shifted = Buffer::allocate(original.bytes.size() + shift);
    shifted.bytes = shifted.bytes.subspan(shift);
    std::ranges::copy(original.bytes, shifted.bytes.begin());
    const Message message = decoded(shifted);
    EXPECT_EQ(message.buffer.bytes.data() == shifted.bytes.data(), shift == 0);
    EXPECT_EQ(bytesOf(message.buffer), bytesOf(original));
  }
}

TEST(Message, IsRenumberedInPlace) {
  const Buffer buffer = digiEvent(0, 1);
  setEventNumber(buffer, 12);
  setSequence(buffer, 34);
  EXPECT_EQ(decoded(buffer).envelope.id.event, 12U);
  EXPECT_EQ(decoded(buffer).sequence, 34U);
}

TEST(Message, EachFaultHasItsName) {
  EXPECT_EQ(verdict(encode({}, EventView{})), "accepted");
  EXPECT_EQ(verdict({}), "wrong_identifier");
  EXPECT_EQ(verdict(Buffer::copyOf(std::vector<uint8_t>(100, 7))), "wrong_identifier");
  EXPECT_EQ(verdict(Buffer::allocate(kMaxMessageBytes + 1)), "too_large");
  EXPECT_EQ(verdict(Buffer::copyOf(digiEvent(0, 100).bytes.first(300))), "malformed");
  EXPECT_EQ(verdict(fromSchema(kWireVersion, wire::Body{99})), "malformed");
  EXPECT_EQ(verdict(digiEvent(0, 1, "two\nlines")), "malformed");
  EXPECT_EQ(verdict(fromSchema(kWireVersion + 1)), "wrong_version");

  EXPECT_EQ(checkEvent(decoded(encode({}, Result{})), "ideal").value().reason, Rejection::notAnEvent);
  EXPECT_EQ(checkEvent(decoded(digiEvent(0, 1, "cms-1")), "cms-12").value().reason, Rejection::wrongDetector);
  for (const char* fits : {"", "cms", "cms-12"}) EXPECT_FALSE(checkEvent(decoded(digiEvent(0, 1, fits)), "cms-12"));
}

TEST(Message, ColumnsMustAgreeAndTheOddOneIsNamed) {
  const auto refusal = [](const auto& body) { return std::get<Refusal>(decode(encode({}, body))).text(); };
  const std::vector<uint32_t> two{1, 2}, wrapping{0xFFFFFFFF, 3};
  EXPECT_EQ(refusal(EventView{{two, two, two}, {}, {}}), "bad_columns: pixel_raw.words has length 2, not 3");
  EXPECT_EQ(refusal(EventView{{two, wrapping, two}, {}, {}}),
            "bad_columns: pixel_raw.words has length 2, not 4294967298");

  RandomResult random(1, 4, 3, 2);
  EventView event{{}, {}, random.view().hits};
  event.hits.x = event.hits.y = {};
  EXPECT_EQ(refusal(event), "bad_columns: pixel_hits.x has length 0, not 4");
  event.hits.z = {};
  EXPECT_EQ(verdict(encode({}, event)), "accepted");
  event.hits.charge = {};
  EXPECT_EQ(refusal(event), "bad_columns: pixel_hits.charge has length 0, not 4");

  random.tracks.hits.pop_back();
  EXPECT_THAT(refusal(Result{0, random.view()}), testing::StartsWith("bad_columns: tracks.hits has length"));
}

TEST(Message, RandomDamageIsRejectedOrLeavesAUsableMessage) {
  RandomResult random(1, 3, 2, 1);
  const Buffer original = encode({.detector = "ideal"}, Result{0, random.view()});
  std::mt19937 pick(2);
  size_t rejected = 0;
  for (int trial = 0; trial < 20000; ++trial) {
    const Buffer damaged = Buffer::copyOf(original.bytes);
    damaged.bytes[pick() % damaged.bytes.size()] = static_cast<uint8_t>(pick());
    const Decoded outcome = decode(damaged);
    const auto* message = std::get_if<Message>(&outcome);
    if (message == nullptr) ++rejected;
    if (const auto* result = message != nullptr ? std::get_if<Result>(&message->body) : nullptr) {
      const std::string tracks = formatCsv(message->envelope, *result).text[2];
      ASSERT_EQ(std::ranges::count(tracks, '\n'), result->view.summary.tracks);
    }
  }
  EXPECT_GT(rejected, 1000U);
}

TEST(Message, StatusNamesEveryFlag) {
  EXPECT_EQ(statusText(0), "ok");
  EXPECT_EQ(statusText(bit(Flag::unknownFed) | bit(Flag::droppedWords) | 1U << 31),
            "unknown_fed|dropped_words|flag_31");
}

TEST(Message, AResultTooLargeForOneLosesItsInputThenItsHitsThenItsObjects) {
  const std::vector<uint32_t> words(kMaxMessageBytes / sizeof(uint32_t) - 100), l1Bits(kMaxL1Words);
  const std::array<uint32_t, 1> fed{1200}, size{static_cast<uint32_t>(words.size())};
  const EventView event{{fed, size, words}, {}, {}};
  RandomResult random(1, 3, 2, 1);
  Result result{0, random.view()};
  const auto rowsKept = [&] {
    const Result cut = withContent(result, trigger::kObjectsAndInput, event);
    EXPECT_EQ(verdict(encode({.l1Bits = l1Bits}, cut)), "accepted");
    EXPECT_FALSE(cut.input);
    return std::pair(cut.view.hits.module.size(), cut.view.tracks.pt.size());
  };
  EXPECT_EQ(rowsKept(), std::pair(3UL, 2UL));
  result.view.hits.charge = words;
  EXPECT_EQ(rowsKept(), std::pair(0UL, 2UL));
  result.view.tracks.hits = words;
  EXPECT_EQ(rowsKept(), std::pair(0UL, 0UL));
  EXPECT_EQ(verdict(encode({.l1Bits = std::span(words).first(kMaxL1Words + 1)}, EventView{})), "too_large");
}

}  // namespace
}  // namespace hairtrigger
