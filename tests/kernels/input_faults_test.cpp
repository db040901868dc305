// Faulty input is dropped, counted and named, and costs nothing else in the event.
#include <limits>
#include <random>

#include "simulation/fed_encoder.hpp"
#include "tests/kernels/harness.hpp"

namespace hairtrigger::test {
namespace {

ON_EVERY_BACKEND(InputFaults);

using Words = std::vector<uint32_t>;

constexpr uint32_t kAnother = 1U << 3, kBadCrc = 1U << 2;
constexpr uint32_t kHeader = 0x5U << 28, kTrailer = 0xAU << 28;

/// The first FED's link 1 reads the innermost layer, with two chips.
uint32_t fed() { return detector().feds.front(); }

constexpr uint32_t word(uint32_t link, uint32_t chip, uint32_t row = 9, uint32_t column = 9) {
  return link << 26 | chip << 21 | column << 15 | row << 8 | 200;
}
constexpr uint32_t kPixel = word(1, 1);

RawData fragmentOf(const Words& words) { return {{fed()}, {static_cast<uint32_t>(words.size())}, words}; }

RawData framed(Words payload) {
  payload.resize((payload.size() + 1) / 2 * 2);
  payload.insert(payload.begin(), {fed() << 8, kHeader});
  payload.insert(payload.end(), {0, kTrailer | static_cast<uint32_t>(payload.size() / 2 + 1)});
  return fragmentOf(payload);
}

RawData joined(RawData raw, const RawData& more) {
  raw.fed.insert(raw.fed.end(), more.fed.begin(), more.fed.end());
  raw.size.insert(raw.size.end(), more.size.begin(), more.size.end());
  raw.words.insert(raw.words.end(), more.words.begin(), more.words.end());
  return raw;
}

TEST_P(InputFaults, AnUnknownFedIsIgnored) {
  RawData stranger = framed({kPixel});
  stranger.fed = {7};
  const Outcome outcome = reconstruct(viewOf(joined(stranger, collisions(10).raw)));
  EXPECT_EQ(outcome.summary.flags, bit(Flag::unknownFed));
  EXPECT_TRUE(sameObjects(outcome, reconstruct(collisions(10).rawView())));
}

TEST_P(InputFaults, ARepeatedFedIsIgnoredWhicheverCopyComesFirst) {
  const RawData& event = collisions(10).raw;
  const RawData extra = framed({kPixel});
  const Outcome outcome = reconstruct(viewOf(joined(extra, event)));
  EXPECT_EQ(outcome.summary.flags, bit(Flag::repeatedFed));
  EXPECT_GT(outcome.summary.tracks, 0U);
  EXPECT_TRUE(sameBytes(outcome, reconstruct(viewOf(joined(event, extra)))));
  EXPECT_EQ(reconstruct(viewOf(joined(extra, joined(extra, extra)))).summary.digis, 0U);
}

TEST_P(InputFaults, BadFramingIsNamedAndDecodedIfItCanBe) {
  struct Case {
    const char* name;
    Words words;
    bool bad;
    uint32_t digis;
  };
  const uint32_t id = fed() << 8;
  const std::vector<Case> cases{
      {"sound", {id, kHeader, kPixel, 0, 0, kTrailer | 3}, false, 1},
      {"no words", {}, false, 0},
      {"no payload", {id, kHeader, 0, kTrailer | 2}, false, 0},
      {"two of each", {id | kAnother, kHeader, id, kHeader, kPixel, 0, 0, kTrailer, kAnother, kTrailer | 5}, false, 1},
      {"header marker", {id, 0, kPixel, 0, 0, kTrailer | 3}, true, 1},
      {"another FED's id", {id + 256, kHeader, kPixel, 0, 0, kTrailer | 3}, true, 1},
      {"trailer marker", {id, kHeader, kPixel, 0, 0, 3}, true, 1},
      {"length 0", {id, kHeader, kPixel, 0, 0, kTrailer}, true, 1},
      {"length past the end", {id, kHeader, kPixel, 0, 0, kTrailer | 0xFFFFFF}, true, 1},
      {"CRC", {id, kHeader, kPixel, 0, kBadCrc, kTrailer | 3}, true, 0},
      {"header alone", {id, kHeader}, true, 0},
      {"odd size", {id, kHeader, kPixel, 0, kTrailer | 2}, true, 0},
      {"endless headers", {id | kAnother, kHeader, id | kAnother, kHeader, id | kAnother, kHeader}, true, 0},
      {"endless trailers", {kAnother, kTrailer | 3, kAnother, kTrailer | 3, kAnother, kTrailer | 3}, true, 0}};
  for (const Case& one : cases) {
    const EventSummary summary = reconstruct(viewOf(fragmentOf(one.words))).summary;
    EXPECT_EQ(summary.flags, one.bad ? bit(Flag::badFragment) : 0) << one.name;
    EXPECT_EQ(summary.digis, one.digis) << one.name;
  }
}

TEST_P(InputFaults, ImpossibleWordsAreDroppedAndCounted) {
  const Words impossible{word(0, 1), word(49, 1), word(63, 8),    word(1, 0),       word(1, 3),
                         word(1, 9), word(1, 24), word(1, 1, 80), word(1, 1, 9, 52)};
  for (const uint32_t bad : impossible) {
    const EventSummary expected{.flags = bit(Flag::droppedWords), .digis = 1, .droppedWords = 2, .hits = 1};
    EXPECT_EQ(reconstruct(viewOf(framed({bad, kPixel, bad}))).summary, expected) << std::hex << bad;
  }
}

TEST_P(InputFaults, ErrorWordsAreCountedButFillersAreNot) {
  EXPECT_EQ(reconstruct(viewOf(framed({0, word(1, 26), word(0, 27), word(60, 25), kPixel}))).summary,
            (EventSummary{.digis = 1, .hits = 1}));
  EXPECT_EQ(
      reconstruct(viewOf(framed({word(1, 25), word(1, 28), word(1, 29) | 1U << 20, word(1, 30), word(1, 31), kPixel})))
          .summary,
      (EventSummary{.flags = bit(Flag::fedError), .digis = 1, .errorWords = 5, .hits = 1}));
}

TEST_P(InputFaults, RandomWordsGiveOneAnswer) {
  std::mt19937 random(1);
  RawData raw = collisions(10).raw;
  for (uint32_t& value : raw.words) value = random() % 4 == 0 ? random() : value;
  const Outcome outcome = reconstruct(viewOf(raw));
  EXPECT_GT(outcome.summary.droppedWords, 100U);
  EXPECT_GT(outcome.summary.hits, 100U);
  EXPECT_TRUE(sameBytes(outcome, run(*makeShuffledEngine({}), viewOf(raw))));
}

TEST_P(InputFaults, ImpossibleDigisAreDroppedAndCounted) {
  Digis digis = collisions(10).digis;
  addDigi(digis, detector().modules.size(), 0, 0);
  addDigi(digis, 0xFFFF, 0xFFFF, 0xFFFF);
  addDigi(digis, 3, 160, 0);
  addDigi(digis, 3, 0, 416);
  Outcome expected = reconstruct(collisions(10).digiView());
  expected.summary.flags = bit(Flag::droppedWords);
  expected.summary.droppedWords = 4;
  EXPECT_TRUE(sameBytes(reconstruct(viewOf(digis)), expected));
}

TEST_P(InputFaults, ImpossibleHitsAreDroppedAndCounted) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  Hits hits;
  addTrack(hits, {});
  Outcome expected = reconstruct(viewOf(hits));
  const auto addSpoilt = [&](auto& column, auto value) {
    addHit(hits, 1, {0, 6.75F, 0});
    column.back() = value;
    ++expected.summary.droppedWords;
  };
  for (auto* column : {&hits.x, &hits.y, &hits.z, &hits.xLocal, &hits.yLocal, &hits.varXLocal, &hits.varYLocal}) {
    for (const float value : {std::numeric_limits<float>::quiet_NaN(), kInfinity, -kInfinity, 3e38F}) {
      addSpoilt(*column, value);
    }
  }
  addSpoilt(hits.varXLocal, -1);
  addSpoilt(hits.y, 0);  // on the beam line
  addSpoilt(hits.module, detector().modules.size());
  expected.summary.flags = bit(Flag::droppedWords);
  EXPECT_EQ(expected.summary.tracks, 1U);
  EXPECT_TRUE(sameBytes(reconstruct(viewOf(hits)), expected));
}

TEST_P(InputFaults, ARepeatedPixelKeepsItsHighestCharge) {
  const auto copies = [](const Words& adcs) {
    Digis digis;
    for (const uint32_t adc : adcs) addDigi(digis, 9, 9, 9, adc);
    return reconstruct(viewOf(digis));
  };
  for (const Words& adcs : {Words{90, 200}, Words{200, 90}, Words(10'000, 200)}) {
    Outcome expected = copies({200});
    expected.summary.flags = bit(Flag::duplicatePixels);
    expected.summary.duplicatePixels = adcs.size() - 1;
    EXPECT_TRUE(sameBytes(copies(adcs), expected));
  }
}

TEST_P(InputFaults, AFullyLitModuleIsLeftOutAndTheRestKept) {
  constexpr uint32_t kNoisy = 3;
  const Digis& all = collisions(10).digis;
  Digis digis;
  for (size_t i = 0; i < all.module.size(); ++i) {
    if (all.module[i] != kNoisy) addDigi(digis, all.module[i], all.row[i], all.column[i], all.adc[i]);
  }
  Outcome expected = reconstruct(viewOf(digis));
  expected.summary.flags = bit(Flag::noisyModule);
  for (uint32_t i = 0; i < 160 * 416; ++i) addDigi(digis, kNoisy, i % 160, i / 160);
  EXPECT_TRUE(sameBytes(reconstruct(viewOf(digis)), expected));
  EXPECT_TRUE(sameBytes(reconstruct(viewOf(simulation::FedEncoder(detector()).encode(digis, 0))), expected));
}

TEST_P(InputFaults, MaskedChipsAndDeadPixelsGoBeforeTheLimitOnAModule) {
  PixelDetector conditions = detector();
  conditions.chips[1].format = Chip::Format::masked;
  const Chip& chip = conditions.chips[0];
  const auto pedestalOf = [&](uint32_t column) -> uint8_t& {
    const uint32_t place = 2 * (chip.firstColumn + chip.columnStep * column) + chip.firstRow / kChipRows;
    return conditions.gains[conditions.modules[chip.module].firstGain + place].pedestal;
  };
  pedestalOf(20) = conditions.gainScale.deadCode;
  pedestalOf(30) = conditions.gainScale.noisyCode;
  Words words{kPixel};
  for (uint32_t row = 0; row < kChipRows; ++row) {
    words.insert(words.end(), {word(1, 2, row), word(1, 1, row, 20), word(1, 1, row, 30)});
  }
  Settings settings;
  settings.limits.modulePixels = 10;
  EXPECT_EQ(run(*engineWith(settings, {conditions, wholeDetector().ecal}), viewOf(framed(words))).summary,
            (EventSummary{.digis = 1, .hits = 1}));
}

}  // namespace
}  // namespace hairtrigger::test
