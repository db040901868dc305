// Decisions, streams' results and summaries in messages and in recordings.
#include "tests/support/random_columns.hpp"
#include "tests/tools/program.hpp"
#include "tools/input_file.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using trigger::Kind;

const SectionSummary kSummary{.run = 7,
                              .section = 8,
                              .part = 1,
                              .received = 100,
                              .rejected = 2,
                              .incomplete = 3,
                              .errors = 4,
                              .configurations = {{0xABC, "2e34", 98, {{"A", 10, 50, 5}, {"B", 0, 1, 0}}}},
                              .streams = {{"physics", 5, 6}},
                              .beamSpot = {{0.1F, 0.2F, 0.3F}, {0.4F, 0.5F, 0.6F}, 4, 900, true}};

struct Decided : testing::Test {
  Decided() {
    result.decision = {"A B ", accepted, passed, {path, requirement, kind, count, objects}};
    result.derived = {.trackIsolation = isolation, .jets = viewOf(jets), .electrons = {}, .photons = {}, .ht = 12};
  }

  [[nodiscard]] Buffer cut(uint64_t event, const trigger::Content& content) const {
    return encode({.id = {.event = event}}, withContent(result, content, std::get<EventView>(input.body)));
  }

  static auto rowsOf(const Result& shown) { return formatCsv({}, shown, CsvLayout::withMenu).text; }

  std::mt19937 random{1};
  RandomResult reconstructed{1, 4, 3, 2};
  trigger::JetColumns<Owned> jets = randomColumns<trigger::JetColumns>(2, random);
  std::vector<float> isolation{5};
  std::vector<uint32_t> accepted{2}, passed{3}, count{2}, objects{0, 1};
  std::vector<uint16_t> path{1};
  std::vector<uint8_t> requirement{0}, kind{static_cast<uint8_t>(Kind::jets)};
  Message input = decoded(digiEvent(1, 5));
  Result result{.configuration = 9, .view = reconstructed.view(), .stream = "physics", .shed = 6};
  TemporaryFolder folder;
  std::string file = folder / "file.rec";
};

TEST_F(Decided, AResultComesBackWithItsContent) {
  const Message full = decoded(cut(0, trigger::kObjectsAndInput));
  const auto& whole = std::get<Result>(full.body);
  EXPECT_EQ(rowsOf(whole), rowsOf(result));
  EXPECT_EQ(rowsOf(whole)[9], "0,0,0,A,0,1\n0,0,0,B,1,1\n");
  EXPECT_EQ(rowsOf(whole)[10], "0,B,0,jets,0,0,0\n0,B,0,jets,1,0,0\n");
  EXPECT_EQ(std::tie(whole.stream, whole.shed), std::tie(result.stream, result.shed));
  EXPECT_EQ(bytesOf(encode(input.envelope, whole.input.value())), bytesOf(input.buffer));

  const Message scouting = decoded(cut(0, {.kinds = bit(Kind::event) | bit(Kind::jets), .hits = false}));
  auto expected = rowsOf(result);
  expected[1] = expected[2] = expected[3] = "";  // hits, tracks and vertices
  EXPECT_EQ(rowsOf(std::get<Result>(scouting.body)), expected);
  EXPECT_FALSE(std::get<Result>(scouting.body).input);
}

TEST_F(Decided, ADecisionThatContradictsItselfIsRejected) {
  const auto rejected = [](const Result& sent) { return std::holds_alternative<Refusal>(decode(encode({}, sent))); };
  for (const char* names : {"A ", "A B", "A =B ", "A B,C ", "A  B "}) {
    Result wrong = result;
    wrong.decision.names = names;
    EXPECT_TRUE(rejected(wrong)) << names;
  }
  EXPECT_FALSE(rejected(result));
  objects.pop_back();
  result.decision.fired.objects = objects;
  EXPECT_TRUE(rejected(result));
}

TEST_F(Decided, RandomDamageIsRejectedOrLeavesAUsableMessage) {
  size_t usable = 0;
  for (int trial = 0; trial < 10000; ++trial) {
    const Buffer damaged = trial % 4 == 0 ? encode(kSummary) : cut(0, trigger::kObjectsAndInput);
    damaged.bytes[random() % damaged.bytes.size()] = static_cast<uint8_t>(random());
    const Decoded outcome = decode(damaged);
    const auto* message = std::get_if<Message>(&outcome);
    if (const auto* got = message != nullptr ? std::get_if<Result>(&message->body) : nullptr) {
      ASSERT_EQ(std::ranges::count(rowsOf(*got)[9], ','), 5 * got->decision.pathNames().size());
      ++usable;
    }
  }
  EXPECT_GT(usable, 1000);
}

TEST_F(Decided, DumpTakesOneTopicAndTheSummaries) {
  RecordingWriter writer(file, "", IfExists::refuse);
  writer.write("physics", cut(5, trigger::kObjectsAndInput));
  writer.write(kSummaryTopic, encode(kSummary));
  const auto events = [&](const Arguments& more) {
    succeed(Arguments{"dump", file, "--csv", folder / "csv"} + more);
    return contentOf(folder / "csv/decisions.csv");
  };
  const std::string ofStream = "event,run,lumi_section,path,accepted,passed\n5,0,0,A,0,1\n5,0,0,B,1,1\n";
  EXPECT_EQ(events({}), ofStream);
  writer.write(kResultTopic, cut(6, trigger::kDecisionOnly));
  EXPECT_EQ(events({}), "event,run,lumi_section,path,accepted,passed\n6,0,0,A,0,1\n6,0,0,B,1,1\n");
  EXPECT_EQ(events({"--topic", "physics"}), ofStream);
  expectFailure({"dump", file, "--csv", folder / "csv", "--topic", "other"}, 2, "no results under the topic 'other'");

  EXPECT_THAT(contentOf(folder / "csv/sections.csv"), HasSubstr("\n7,8,1,100,2,3,4,0.1,0.2,0.3,0.4,0.5,0.6,4,900,1\n"));
  EXPECT_THAT(contentOf(folder / "csv/section_paths.csv"), HasSubstr("\n7,8,1,0000000000000abc,2e34,98,A,10,50,5\n"));
  EXPECT_THAT(contentOf(folder / "csv/section_streams.csv"), HasSubstr("\n7,8,1,physics,5,6\n"));
  const std::string shown = succeed({"dump", file});
  EXPECT_THAT(shown, HasSubstr("stream physics, with its input, accepted by B\n"));
  EXPECT_THAT(shown, HasSubstr("    A: 50 passed, prescale 10, 5 accepted\n"));
}

TEST_F(Decided, ResultsThatHoldTheirInputAreEventsOnce) {
  RecordingWriter writer(file, "", IfExists::refuse);
  writer.write(kResultTopic, cut(0, trigger::kObjects));
  writer.write(kSummaryTopic, encode(kSummary));
  for (const uint64_t event : {1, 2}) {
    for (const char* topic : {"physics", "express"}) writer.write(topic, cut(event, trigger::kObjectsAndInput));
  }
  InputFile reader(file);
  std::vector<uint64_t> events;
  while (const auto record = reader.nextEvent()) {
    events.push_back(record->message.envelope.id.event);
    EXPECT_EQ(std::get<EventView>(decoded(record->message.buffer).body).digis.adc.size(), 5);
  }
  EXPECT_THAT(events, ElementsAre(1, 2));
}

TEST_F(Decided, ShardsGoByPlaceEvenPastDamage) {
  RecordingWriter writer(file, "", IfExists::refuse);
  for (uint64_t event = 0; event < 7; ++event) {
    writer.write(kEventTopic, event == 1 ? Buffer::allocate(0) : digiEvent(10 * event, 3));
  }
  const auto shard = [&](const std::string& from, const std::string& which, int status) {
    expectFailure({"process", from, "--shard", which, "--output", folder / "out", "--force"}, status, "processed");
    return Contents(folder / "out").numbers;
  };
  EXPECT_THAT(shard(file, "0/3", 0), ElementsAre(0, 30, 60));
  EXPECT_THAT(shard(file, "1/3", 1), ElementsAre(40));
  EXPECT_THAT(shard(file, "2/3", 0), ElementsAre(20, 50));
  const std::string table = save(folder / "in.csv", "event,module,row,column,adc\n4,0,1,1,9\n5,0,1,1,9\n6,0,1,1,9\n");
  EXPECT_THAT(shard(table, "0/2", 0), ElementsAre(4, 6));
  for (const char* wrong : {"3/3", "0/0", "1", "1/", "a/2", "0/2x"}) {
    expectFailure({"process", file, "--shard", wrong, "--csv", folder / "csv"}, 2, "expected I/N");
  }
}

}  // namespace
}  // namespace hairtrigger
