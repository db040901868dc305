// Streams, summaries, the error stream, joining and shedding, with a real daemon.
#include "tests/daemon/running_service.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kMenu = R"(
menu:
  Busy: {require: [{objects: tracks, min_count: 80}]}
  Third: {prescale: 3}
streams:
  full: {paths: [Busy], content: full}
  scouting: {paths: [Third], content: [vertices]}
  tally: {content: decision, required: false}
)";

std::set<uint64_t> numbersOf(const std::vector<Message>& messages, const std::function<bool(const Result&)>& chosen) {
  std::set<uint64_t> numbers;
  for (const Message& message : messages) {
    if (chosen(resultOf(message))) numbers.insert(message.envelope.id.event);
  }
  return numbers;
}

bool any(const Result& /*result*/) { return true; }
bool busy(const Result& result) { return result.view.summary.tracks >= 80; }

using Streams = RunningService;

TEST_F(Streams, EachGetsItsEventsWithItsContentAndTheSummariesCountThem) {
  configure(kMenu);
  Program daemon(serve({"sections.linger_seconds=0.3"}));
  Consumer consumer(output, {"result", "full", "scouting", "summary"});
  send(36, 1);
  send(source, Buffer::copyOf(event(0).bytes.first(100)));
  send(24, 2);
  consumer.await("summary", 1);
  const auto results = consumer.await("result", sent);
  EXPECT_EQ(daemon.stop(), 0);
  EXPECT_EQ(consumer.finish(), 0);
  EXPECT_TRUE(bytesByEvent(results) == bytesByEvent(processed(sentEvents, config)));

  const auto full = consumer.await("full", 1);
  EXPECT_LT(full.size(), sent);
  EXPECT_EQ(numbersOf(full, any), numbersOf(results, busy));
  for (const Message& message : full) {
    const EventView& original = collisions.event(message.envelope.id.event % kEvents);
    EXPECT_TRUE(std::ranges::equal(resultOf(message).input.value_or(EventView{}).raw.words, original.raw.words));
  }
  const auto scouting = consumer.await("scouting", 1);
  EXPECT_EQ(numbersOf(scouting, any), numbersOf(results, [](const Result& r) { return r.decision.accepted(1); }));
  EXPECT_THAT(numbersOf(scouting, [](const Result& r) { return r.input || !r.view.tracks.pt.empty(); }), ElementsAre());
  EXPECT_FALSE(numbersOf(scouting, [](const Result& r) { return !r.view.vertices.z.empty(); }).empty());

  std::map<std::string, uint64_t> totals;
  const auto summaries = consumer.await("summary", 2);
  for (const Message& message : summaries) {
    const auto& summary = std::get<SectionSummary>(message.body);
    totals[fmt::format("received in {}", summary.section)] += summary.received;
    totals["rejected"] += summary.rejected;
    for (const auto& configuration : summary.configurations) {
      EXPECT_EQ(configuration.id, resultOf(results[0]).configuration);
      totals["judged"] += configuration.events;
      for (const auto& path : configuration.paths) {
        totals[fmt::format("{} passed", path.name)] += path.passed;
        totals[fmt::format("{} / {}", path.name, path.prescale)] += path.accepted;
      }
    }
    for (const auto& stream : summary.streams) {
      totals[stream.name + " sent"] += stream.sent;
      totals[stream.name + " lost"] += stream.lost;
    }
  }
  const size_t accepted = numbersOf(results, [](const Result& r) { return r.decision.any(); }).size();
  const std::map<std::string, uint64_t> expected{{"received in 1", 37},
                                                 {"received in 2", 24},
                                                 {"rejected", 1},
                                                 {"judged", 60},
                                                 {"Busy passed", full.size()},
                                                 {"Busy / 1", full.size()},
                                                 {"Third passed", 60},
                                                 {"Third / 3", scouting.size()},
                                                 {"full sent", full.size()},
                                                 {"full lost", 0},
                                                 {"scouting sent", scouting.size()},
                                                 {"scouting lost", 0},
                                                 {"tally sent", 0},
                                                 {"tally lost", accepted}};
  EXPECT_EQ(totals, expected);
  EXPECT_EQ(Contents(onlyFileIn("sections")).records.size(), summaries.size());
}

TEST_F(Streams, ARequiredOneHoldsTheInputBackUntilItIsTakenOrAReloadRelaxesIt) {
  const std::string own = "ipc://" + folder / "own";
  const auto menu = [&](bool required) {
    return fmt::format("menu: {{All: {{prescale: 1}}}}\nstreams: {{near: {{required: {}}}, far: {{endpoint: '{}'}}}}",
                       required, own);
  };
  configure(menu(true));
  Program daemon(serve());
  Consumer consumer(output, {"result"});
  send(kEvents);
  daemon.awaitLog("no consumer is taking the stream ");
  EXPECT_EQ(consumer.size("result"), 0);
  configure(menu(false));
  daemon->signal(SIGHUP);
  consumer.await("result", kEvents);
  Consumer late(own);
  EXPECT_EQ(numbersOf(late.await("far", kEvents), any).size(), kEvents);
  expectAllPublished(daemon);
}

TEST_F(Streams, ReloadsGoThroughWhileOneHoldsTheInputBackAndItIsRemovedInTwoSteps) {
  const std::string menu = "menu: {All: {prescale: 1}}\n";
  configure(menu + "streams: {untaken: {content: full}}");
  Program daemon(serve({"input.queue_mib=1", "output.queue_mib=1"}));
  Consumer consumer(output, {"result"});
  sendUntilHeldBack(daemon);
  configure(menu + "streams: {untaken: {content: decision}}");
  daemon->signal(SIGHUP);
  daemon.awaitLog(", reload 1");
  EXPECT_EQ(consumer.size("result"), 0);
  configure(menu);
  daemon->signal(SIGHUP);
  daemon.awaitLog("it would remove the required stream untaken");
  configure(menu + "streams: {untaken: {required: false}}");
  daemon->signal(SIGHUP);
  daemon.awaitLog(", reload 2");
  configure("menu: {All: {prescale: 2}, New: {}}\nbeam_spot.x: 0.01");
  daemon->signal(SIGHUP);
  daemon.awaitLog(
      "the reload changes beam_spot.x, menu.All, menu.New (added), streams.untaken (removed), the conditions\n");
  consumer.await("result", sent);
  expectAllPublished(daemon);
  EXPECT_THAT(daemon.log(), testing::HasSubstr("the stream untaken has lost "));
}

TEST_F(Streams, WhatOneStillHoldsAtTheDeadlineIsCountedAsLost) {
  constexpr uint64_t kCount = 5 * kEvents;
  configure(fmt::format("menu: {{All: {{prescale: 1}}}}\nstreams: {{far: {{endpoint: 'ipc://{}'}}}}", folder / "far"));
  Program daemon(serve({"shutdown.drain_seconds=0.5"}));
  Consumer consumer(output);
  send(kCount);
  consumer.await("result", kCount);
  expectAllPublished(daemon);
  EXPECT_THAT(daemon.log(), testing::HasSubstr("the stream far has lost 60 events"));
  const Contents summaries(onlyFileIn("sections"));
  EXPECT_EQ(std::get<SectionSummary>(summaries.records.at(0).message.body).streams.at(0).lost, kCount);
}

TEST_F(Streams, AStuckSubscriberOfOneMakesNoResultCountAsAbandoned) {
  configure("menu: {All: {prescale: 1}}\nstreams: {bulky: {content: full, required: false}}");
  Program daemon(serve({"shutdown.drain_seconds=0.5"}));
  const Receiver stuck(output, {.topics = {"bulky"}});
  Consumer consumer(output, {"result"});
  send(30 * kEvents);
  consumer.await("result", sent);
  expectAllPublished(daemon);
  EXPECT_THAT(daemon.log(), testing::HasSubstr("the stream bulky has lost "));
}

TEST_F(Streams, WithoutAMenuOnlyResultsAreSentAndAFailedEventIsStillKept) {
  Program daemon(serve({"limits.tracks=79"}));
  Consumer consumer(output);
  send(kEvents);
  const auto failed =
      numbersOf(consumer.await("result", kEvents), [](const Result& r) { return r.view.summary.flags != 0; });
  expectAllPublished(daemon);
  consumer.finish();
  EXPECT_EQ(consumer.size("error") + consumer.size("summary"), 0);

  const auto whole = processed(sentEvents, config);
  ASSERT_FALSE(failed.empty());
  EXPECT_EQ(failed, numbersOf(whole, busy));
  auto expected = bytesByEvent(whole);
  std::erase_if(expected, [&](const auto& entry) { return !failed.contains(entry.first); });
  EXPECT_TRUE(bytesByEvent(processed(onlyFileIn("errors"), config)) == expected);

  const std::string again = "ipc://" + folder / "again";
  Consumer replayed(again);
  succeed({"replay", onlyFileIn("errors"), "--to", again});
  EXPECT_TRUE(std::holds_alternative<EventView>(replayed.await("event", failed.size()).at(0).body));
}

TEST_F(Streams, ALastingFaultLeavesRoomOnDiskForARareOneAndIsStillPublished) {
  configure("menu: {All: {prescale: 1}}");
  Program daemon(serve({"limits.hits=1", "errors.max_mib=1"}));
  Consumer consumer(output);
  send(1);  // its error may leave before the consumer has subscribed
  consumer.await("result", sent);
  send(20 * kEvents);
  consumer.await("result", sent);
  const std::array<uint32_t, 1> noCrystal{1};
  const std::array<uint16_t, ecal::kSamples> samples{};
  EventView rare = collisions.event(0);
  rare.ecal = {noCrystal, samples, {}};
  send(source, encode({.id = {1, 1, sent++}}, rare));
  consumer.await("result", sent);
  EXPECT_GE(consumer.size("error"), sent - 1);
  expectAllPublished(daemon);

  std::set<uint64_t> kept;
  for (const auto& file : std::filesystem::directory_iterator(state + "/errors")) {
    for (const uint64_t number : Contents(file.path()).numbers) kept.insert(number);
  }
  EXPECT_THAT(kept, testing::Contains(sent - 1));
  EXPECT_LT(kept.size(), sent / 2);
  EXPECT_THAT(daemon.log(), HasSubstr("events flagged too_many_hits have had their share"));
}

TEST_F(Streams, DetectorsOnSeparateLinksAreJoinedAndALoneHalfGoesToTheErrorStream) {
  configure("menu: {All: {prescale: 1}}");
  const std::string ecalInput = "ipc://" + folder / "ecal";
  Sender ecalSource(ecalInput, {});
  Program daemon(serve({"input.ecal_endpoint=" + ecalInput, "input.join_seconds=2"}));
  Consumer consumer(output);
  ASSERT_TRUE(eventually([&] { return source.awaitReceiver() && ecalSource.awaitReceiver(); }));
  const std::array<uint32_t, 1> crystal{838861313};
  const std::array<uint16_t, ecal::kSamples> samples{4296, 4296, 4296, 4300, 4900, 5100, 5000, 4800, 4600, 4500};
  const EventView half{.raw = {}, .digis = {}, .hits = {}, .ecal = {crystal, samples, {}}};
  for (const uint64_t number : {2, 0, 9}) send(ecalSource, encode({.id = {1, 1, number}}, half));
  for (const uint64_t number : {0, 1, 2}) {
    send(source, event(number));
    EventView both = collisions.event(number);
    both.ecal = half.ecal;
    if (number != 1) sentFile.write(kEventTopic, encode({.id = {1, 1, number}}, both));
  }
  const auto results = consumer.await("result", sent = 4);
  expectAllPublished(daemon);

  const auto incomplete = [](const Result& r) { return r.view.summary.flags == bit(Flag::incomplete); };
  EXPECT_THAT(numbersOf(results, incomplete), ElementsAre(1, 9));
  EXPECT_THAT(numbersOf(consumer.await("error", 2), incomplete), ElementsAre(1, 9));
  EXPECT_EQ(Contents(onlyFileIn("errors")).records.size(), 2);
  EXPECT_EQ(std::get<SectionSummary>(consumer.await("summary", 1).at(0).body).incomplete, 2);
  EXPECT_THAT(numbersOf(results, [](const Result& r) { return r.view.ecal.summary.hits == 1; }), ElementsAre(0, 2, 9));
  auto joined = bytesByEvent(results);
  std::erase_if(joined, [](const auto& entry) { return entry.first % 2 == 1; });
  EXPECT_TRUE(joined == bytesByEvent(processed(sentEvents, config)));
}

TEST_F(Streams, ADeadLinkDoesNotHoldBackADaemonThatSheds) {
  Program daemon(serve({"input.ecal_endpoint=ipc://" + folder / "dead", "input.join_seconds=3600",
                        "input.overload=shed", "input.queue_mib=1"}));
  Consumer consumer(output);
  while (consumer.size("result") == 0 && sent < 2000 && !HasFatalFailure()) send(10);
  EXPECT_EQ(resultOf(consumer.await("result", 1).at(0)).view.summary.flags, bit(Flag::incomplete));
  EXPECT_EQ(daemon.stop(), 0);
}

TEST_F(Streams, SheddingIsCountedAndShowsInResultsAndSummaries) {
  configure("menu: {All: {prescale: 1}}");
  Program daemon(serve({"input.overload=shed", "input.queue_mib=1", "output.queue_mib=1", "output.hits=true"}));
  while (daemon.log().find("rejected as shed") == std::string::npos && sent < 100'000) send(100);
  Consumer consumer(output);
  source.flush({});
  EXPECT_EQ(daemon.stop(), 0);
  consumer.finish();

  const auto results = consumer.await("result", 1);
  const uint64_t shed = sent - results.size();
  EXPECT_THAT(daemon.log(), HasSubstr(fmt::format("published={0} rejected={1} (shed={1})", results.size(), shed)));
  EXPECT_FALSE(numbersOf(results, [](const Result& r) { return r.shed > 0; }).empty());
  EXPECT_EQ(std::get<SectionSummary>(consumer.await("summary", 1).at(0).body).rejected, shed);
}

}  // namespace
}  // namespace hairtrigger
