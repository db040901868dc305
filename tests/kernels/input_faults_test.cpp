// Faulty input is dropped, counted and named, and costs nothing else in the event.
#include <limits>
#include <random>

#include "config/config.hpp"
#include "simulation/fed_encoder.hpp"
#include "simulation/simulator.hpp"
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

RawData fragmentOf(const Words& words, uint32_t id = fed()) {
  return {{id}, {static_cast<uint32_t>(words.size())}, words};
}

RawData framed(Words payload, uint32_t id = fed()) {
  payload.resize((payload.size() + 1) / 2 * 2);
  payload.insert(payload.begin(), {id << 8, kHeader});
  payload.insert(payload.end(), {0, kTrailer | static_cast<uint32_t>(payload.size() / 2 + 1)});
  return fragmentOf(payload, id);
}

RawData joined(RawData raw, const RawData& more) {
  raw.fed.insert(raw.fed.end(), more.fed.begin(), more.fed.end());
  raw.size.insert(raw.size.end(), more.size.begin(), more.size.end());
  raw.words.insert(raw.words.end(), more.words.begin(), more.words.end());
  return raw;
}

/// The first FED's fragment, and an empty one from each other FED.
RawData completed(RawData raw) {
  for (const uint32_t other : std::span(detector().feds).subspan(1)) raw = joined(raw, framed({}, other));
  return raw;
}

/// The event's fragments, each replaced by what change(its number, the fragment) returns.
template <class Change>
RawData changed(const RawData& raw, Change change) {
  RawData result;
  auto first = raw.words.begin();
  for (size_t i = 0; i < raw.fed.size(); first += raw.size[i++]) {
    result = joined(result, change(i, fragmentOf({first, first + raw.size[i]}, raw.fed[i])));
  }
  return result;
}

RawData withoutFirst(size_t feds, const RawData& raw) {
  return changed(raw, [&](size_t i, const RawData& fragment) { return i < feds ? RawData{} : fragment; });
}

TEST_P(InputFaults, AMissingFedIsFlaggedUnlessItIsMasked) {
  const RawData& event = collisions(10).raw;
  for (const uint32_t feds : {1, 54}) {
    const EventSummary summary = reconstruct(viewOf(withoutFirst(feds, event))).summary;
    EXPECT_EQ(summary.flags, bit(Flag::missingFed));
    EXPECT_EQ(summary.missingFeds, feds);
  }
  EXPECT_EQ(reconstruct(viewOf(completed(fragmentOf({})))).summary.missingFeds, 1U);
  const Detector masked = loadDetector(loadConfig({}, {"masks.feds=[" + std::to_string(event.fed[0]) + "]"}));
  const Outcome outcome = reconstruct(viewOf(withoutFirst(1, event)), masked);
  EXPECT_EQ(outcome.summary.flags, 0U);
  EXPECT_TRUE(sameBytes(outcome, reconstruct(viewOf(event), masked)));
}

TEST_P(InputFaults, AFedOfAnotherTriggerOrCrossingIsFlaggedAndNotUsed) {
  const RawData& event = collisions(10).raw;
  for (const auto& [feds, place, step] : {std::array{1U, 1U, 1U}, {20U, 1U, 5U}, {20U, 0U, 1U << 20}}) {
    const RawData stale = changed(event, [&, feds = feds, place = place, step = step](size_t i, RawData fragment) {
      fragment.words[place] += i < feds ? step : 0;
      return fragment;
    });
    const Outcome outcome = reconstruct(viewOf(stale));
    EXPECT_EQ(outcome.summary.flags, bit(Flag::staleFed));
    EXPECT_EQ(outcome.summary.staleFeds, feds);
    EXPECT_TRUE(sameObjects(outcome, reconstruct(viewOf(withoutFirst(feds, event)))));
  }
}

TEST_P(InputFaults, GainsOfTheOtherCalibrationAreFlaggedEitherWay) {
  const Settings run2, run3 = loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/run3.yaml"}, {}).physics;
  const Detector inElectrons = loadDetector(loadConfig({HAIRTRIGGER_SOURCE_DIR "/config/run3.yaml"}, {}));
  const auto event = simulation::Simulator(inElectrons, run3, {.pileup = 5, .subdetectors = kPixels}).event(0);
  EXPECT_EQ(reconstruct(event.rawView(), inElectrons, run3).summary.flags, 0U);
  EXPECT_EQ(reconstruct(event.rawView(), inElectrons, run2).summary.flags, bit(Flag::wrongGains));
  EXPECT_EQ(reconstruct(collisions(10).rawView(), wholeDetector(), run3).summary.flags, bit(Flag::wrongGains));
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
    const EventSummary summary = reconstruct(viewOf(completed(fragmentOf(one.words)))).summary;
    EXPECT_EQ(summary.flags, one.bad ? bit(Flag::badFragment) : 0) << one.name;
    EXPECT_EQ(summary.digis, one.digis) << one.name;
  }
}

TEST_P(InputFaults, ImpossibleWordsAreDroppedAndCounted) {
  const Words impossible{word(0, 1), word(49, 1), word(63, 8),    word(1, 0),       word(1, 3),
                         word(1, 9), word(1, 24), word(1, 1, 80), word(1, 1, 9, 52)};
  for (const uint32_t bad : impossible) {
    const EventSummary expected{.flags = bit(Flag::droppedWords), .digis = 1, .droppedWords = 2, .hits = 1};
    EXPECT_EQ(reconstruct(viewOf(completed(framed({bad, kPixel, bad})))).summary, expected) << std::hex << bad;
  }
}

TEST_P(InputFaults, ErrorWordsCountAsInCmsswAndRoutineOnesRaiseNoFlag) {
  struct Case {
    const char* name;
    Words words;
    uint32_t errors, inactiveLinks;
    bool flagged;
  };
  const auto trailer = [](uint32_t state) { return word(1, 30, state, 0); };
  const std::vector<Case> cases{{"fillers", {0, word(1, 26), word(0, 27)}, 0, 0, false},
                                {"a link without a cable is off", {word(60, 25)}, 0, 0, false},
                                {"a stuck link", {word(1, 25), word(1, 25)}, 2, 1, false},
                                {"the two words of a time-out", {word(1, 29) | 1U << 20, word(1, 29)}, 1, 1, true},
                                {"routine trailers", {trailer(0), trailer(2), trailer(4)}, 0, 0, false},
                                {"overflow and a wrong chip count", {trailer(1), trailer(8)}, 2, 0, true},
                                {"nearly full, and a wrong event", {word(1, 28), word(1, 31)}, 2, 0, true}};
  Detector masked = wholeDetector();
  masked.pixel.chips[0].format = masked.pixel.chips[1].format = Chip::Format::masked;
  const auto withMasks = engineWith({}, masked);
  for (const Case& one : cases) {
    const RawData raw = completed(framed(one.words));
    const EventSummary expected{
        .flags = one.flagged ? bit(Flag::fedError) : 0, .errorWords = one.errors, .inactiveLinks = one.inactiveLinks};
    EXPECT_EQ(reconstruct(viewOf(raw)).summary, expected) << one.name;
    EXPECT_EQ(run(*withMasks, viewOf(raw)).summary, EventSummary{}) << one.name;
  }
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
      if (column == &hits.xLocal || column == &hits.yLocal) hits.module.back() = 0;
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
  EXPECT_EQ(run(*engineWith(settings, {conditions, wholeDetector().ecal}), viewOf(completed(framed(words)))).summary,
            (EventSummary{.digis = 1, .hits = 1}));
}

}  // namespace
}  // namespace hairtrigger::test
