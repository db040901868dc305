#include <gmock/gmock.h>

#include <ranges>
#include <thread>

#include "protocol/receiver.hpp"
#include "protocol/sender.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"

namespace hairtrigger {
namespace {

using namespace std::chrono_literals;

constexpr size_t kDigis = 5000;

Arrival next(Receiver& receiver) {
  for (int wait = 0; wait < 300; ++wait) {
    if (auto arrival = receiver.receive()) return *arrival;
  }
  throw std::runtime_error("nothing arrived");
}

uint64_t numberOf(const Arrival& arrival) { return std::get<Message>(arrival.content).envelope.id.event; }

struct Link : testing::TestWithParam<std::tuple<Pattern, bool>> {
  void sendAndClose(uint64_t count, const std::stop_token& stop) {
    for (uint64_t number = 0; number < count; ++number) sender->send(kEventTopic, digiEvent(number, kDigis), stop);
    sender->flush(stop);
    sender.reset();
  }

  TemporaryFolder folder;
  Pattern pattern = std::get<0>(GetParam());
  std::optional<Sender> sender{std::in_place,
                               std::get<1>(GetParam()) ? "tcp://127.0.0.1:*" : "ipc://" + folder / "link",
                               LinkOptions{pattern, size_t{1} << 20}};
  std::string endpoint = sender->endpoint();
};

TEST_P(Link, AFrameTooLongToReceiveCostsOnlyTheConnection) {
  std::vector<std::string> warnings;
  Receiver receiver(endpoint, {.pattern = pattern, .warn = [&](auto text) { warnings.emplace_back(text); }});
  const Buffer small = digiEvent(7, 1), large = Buffer::allocate(kMaxFrameBytes + 1);  // whose pages stay untouched
  std::ranges::copy(small.bytes, large.bytes.begin());
  sender->send(kEventTopic, large, {});
  for (int wait = 0; wait < 300 && warnings.empty(); ++wait) ASSERT_FALSE(receiver.receive());
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("over 256 MiB")));
  const std::jthread sending([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) sender->send(kEventTopic, digiEvent(7, 1), stop);
  });
  EXPECT_EQ(numberOf(next(receiver)), 7U);
}

TEST_P(Link, NothingIsSentToNobody) {
  EXPECT_FALSE(sender->trySend(kEventTopic, digiEvent(0, 1)));
  EXPECT_EQ(sender->queued(kEventTopic), 0U);
}

TEST_P(Link, ASlowReceiverGetsAllFromASenderThatStartsAndClosesAtOnce) {
  constexpr uint64_t kCount = 150;
  const std::jthread sending([&](const std::stop_token& stop) { sendAndClose(kCount, stop); });
  Receiver receiver(endpoint, {pattern});
  for (uint64_t number = 0; number < kCount; ++number) {
    std::this_thread::sleep_for(2ms);
    const Arrival arrival = next(receiver);
    ASSERT_EQ(numberOf(arrival), number);
    ASSERT_EQ(std::get<Message>(arrival.content).sequence, number + 1);
    ASSERT_EQ(arrival.topic, kEventTopic);
  }
}

TEST_P(Link, APausedReceiverGetsTheTailThatItsQueueHadNoRoomFor) {
  constexpr uint64_t kCount = 33;  // 32 fit in its queue, and the last in the kernel's buffer
  const std::jthread sending([&](const std::stop_token& stop) { sendAndClose(kCount, stop); });
  Receiver receiver(endpoint, {pattern});
  std::this_thread::sleep_for(300ms);
  for (uint64_t number = 0; number < kCount; ++number) ASSERT_EQ(numberOf(next(receiver)), number);
}

TEST_P(Link, AStoppedReceiverTakesWhatIsOnItsWay) {
  constexpr uint64_t kCount = 20;
  Receiver receiver(endpoint, {pattern});
  sendAndClose(kCount, {});
  std::stop_source stop;
  stop.request_stop();
  uint64_t count = 0;
  receiver.run([&](const Arrival& arrival) { return numberOf(arrival) == count++; }, stop.get_token(), 10s);
  EXPECT_EQ(count, kCount);
}

INSTANTIATE_TEST_SUITE_P(Every, Link,
                         testing::Combine(testing::Values(Pattern::pubSub, Pattern::pushPull), testing::Bool()),
                         [](const auto& test) {
                           return std::string(std::get<0>(test.param) == Pattern::pubSub ? "PubOver" : "PushOver") +
                                  (std::get<1>(test.param) ? "Tcp" : "Ipc");
                         });

/// One PUSH socket that sends until the test ends.
struct SharedPush : testing::TestWithParam<bool> {
  void feed(const std::stop_token& stop) {
    const Buffer event = digiEvent(0, kDigis);
    for (Buffer copy;
         copy = Buffer::copyOf(event.bytes), setEventNumber(copy, sent), sender.send(kEventTopic, copy, stop);)
      ++sent;
  }

  bool take(const Arrival& arrival) {
    const std::scoped_lock lock(mutex);
    EXPECT_EQ(arrival.missedBefore, 0U);
    numbers.push_back(numberOf(arrival));
    return true;
  }

  /// Returns once it has had a message, and has left.
  void visit() {
    std::stop_source stop;
    Receiver(sender.endpoint(), options)
        .run([&](const Arrival& arrival) { return stop.request_stop(), take(arrival); }, stop.get_token(), 60s);
  }

  void expectEachOnce() {
    std::ranges::sort(numbers);
    EXPECT_TRUE(std::ranges::equal(numbers, std::views::iota(uint64_t{0}, sent))) << numbers.size() << " of " << sent;
  }

  TemporaryFolder folder;
  LinkOptions options{.pattern = Pattern::pushPull, .warn = [](std::string_view text) { ADD_FAILURE() << text; }};
  Sender sender{GetParam() ? "tcp://127.0.0.1:*" : "ipc://" + folder / "link", options};
  uint64_t sent = 0;
  std::mutex mutex;
  std::vector<uint64_t> numbers;
};

TEST_P(SharedPush, LosesNothingAndShowsNoGapsAsReceiversComeAndGo) {
  std::jthread stays([&](const std::stop_token& stop) {
    const auto slowly = [&](const Arrival& arrival) { return std::this_thread::sleep_for(1ms), take(arrival); };
    Receiver(sender.endpoint(), options).run(slowly, stop, 60s);
  });
  std::jthread feeding([&](const std::stop_token& stop) { feed(stop); });
  for (int round = 0; round < 2; ++round) {
    const std::jthread other([&] { visit(); });
    visit();
  }
  feeding = {};
  stays = {};
  expectEachOnce();
}

TEST_P(SharedPush, AReceiverCanLeaveWhileAnotherIsStuck) {
  Receiver stuck(sender.endpoint(), options);
  std::jthread feeding([&](const std::stop_token& stop) { feed(stop); });
  take(next(stuck));
  visit();
  feeding = {};
  std::stop_source stop;
  stop.request_stop();
  stuck.run([&](const Arrival& arrival) { return take(arrival); }, stop.get_token(), 60s);
  expectEachOnce();
}

TEST_P(SharedPush, APauseEndsWhenItsReceiverVanishes) {
  zmq::context_t context;
  zmq::socket_t pull(context, zmq::socket_type::pull);
  pull.connect(sender.endpoint());
  sender.send(kEventTopic, digiEvent(0, 1), {});
  zmq::message_t topic;
  ASSERT_TRUE(pull.recv(topic));
  std::optional<PauseRequest> pause(std::in_place, sender.endpoint(), topic.gets(kPauseProperty), options);
  while (pause->state() != PauseRequest::State::flushed) std::this_thread::sleep_for(1ms);
  EXPECT_FALSE(sender.trySend(kEventTopic, digiEvent(1, 1)));
  pause.reset();
  EXPECT_TRUE(sender.send(kEventTopic, digiEvent(1, 1), {}));
}

INSTANTIATE_TEST_SUITE_P(Over, SharedPush, testing::Bool(),
                         [](const auto& test) { return test.param ? "Tcp" : "Ipc"; });

TEST(Puller, LeavesASenderThatNeverPausesAndSaysSo) {
  for (const bool promises : {false, true}) {
    const TemporaryFolder folder;
    Socket push(zmq::socket_type::push, {});
    const std::string property = std::string(kPauseProperty) + ":0";
    if (promises) zmq_setsockopt(push->handle(), kMetadataOption, property.c_str(), property.size());
    push.bind("ipc://" + folder / "link");
    const std::jthread feeding([&](const std::stop_token& stop) {
      const std::string garbage(100'000, 'x');
      while (!stop.stop_requested()) push->send(zmq::buffer(garbage));
    });
    std::string warning;
    std::stop_source stop;
    Receiver receiver("ipc://" + folder / "link",
                      {.pattern = Pattern::pushPull, .warn = [&](auto text) { warning = text; }});
    receiver.run([&](const Arrival&) { return stop.request_stop(), true; }, stop.get_token(), 1s);
    EXPECT_THAT(warning, testing::HasSubstr("has not stopped sending"));
  }
}

TEST(Subscriber, CanHandOverToAnotherWithNothingLost) {
  constexpr uint64_t kCount = 4000;
  Sender sender("tcp://127.0.0.1:*", {Pattern::pubSub, size_t{1} << 20});
  const std::string endpoint = sender.endpoint();
  const std::jthread sending([&](const std::stop_token& stop) {
    const Buffer event = digiEvent(0, kDigis);
    for (uint64_t number = 0; number < kCount; ++number) {
      const Buffer copy = Buffer::copyOf(event.bytes);
      setEventNumber(copy, number);
      sender.send(kEventTopic, copy, stop);
    }
  });
  uint64_t expected = 0;
  int subscribers = 0;
  for (; expected < kCount && !HasFailure(); ++subscribers) {
    std::stop_source stop;
    const auto take = [&](const Arrival& arrival) {
      stop.request_stop();
      EXPECT_EQ(numberOf(arrival), expected++);
      return !HasFailure();
    };
    Receiver(endpoint, {}).run(take, stop.get_token(), 60s);
  }
  EXPECT_GT(subscribers, 1);
}

Buffer emptyResult(uint64_t event) { return encode({.id = {.event = event}}, Result{}); }

TEST(Topics, ASlowOrAbsentSubscriberOfOneHoldsBackNoOtherAndSeesItsLoss) {
  const TemporaryFolder folder;
  Sender sender("ipc://" + folder / "link", {.typicalMessageBytes = size_t{1} << 20});
  Receiver slow(sender.endpoint(), {.topics = {"slow"}});
  uint64_t offered = 1;
  for (; !sender.offer("slow", emptyResult(offered)); ++offered) sender.awaitReceiver();
  EXPECT_FALSE(sender.trySend("result", emptyResult(0))) << "only another topic has a subscriber";
  EXPECT_EQ(std::get<Message>(next(slow).content).sequence, offered);

  Receiver results(sender.endpoint(), {.topics = {"result"}});
  uint64_t taken = 0, lost = 0;
  for (uint64_t number = 1; lost < 100; ++number) {
    EXPECT_FALSE(sender.offer("absent", emptyResult(number)));
    ++(sender.offer("slow", emptyResult(++offered)) ? taken : lost);
    sender.send("result", emptyResult(number), {});
    const Arrival arrival = next(results);
    ASSERT_EQ(arrival.topic, "result");
    ASSERT_EQ(std::get<Message>(arrival.content).sequence, number);
  }

  uint64_t missed = 0;
  for (; taken > 0; --taken) missed += next(slow).missedBefore;
  sender.send("slow", emptyResult(0), {});
  EXPECT_EQ(missed + next(slow).missedBefore, lost);
}

TEST(Topics, AreWantedForAsLongAsTheyHaveASubscriber) {
  Sender sender("tcp://127.0.0.1:*", {});
  EXPECT_FALSE(sender.isWanted("muon_tight"));
  std::optional<Receiver> receiver(std::in_place, sender.endpoint(), LinkOptions{.topics = {"muon"}});
  while (!sender.isWanted("muon_tight")) sender.awaitReceiver();
  EXPECT_FALSE(sender.isWanted("result"));
  receiver.reset();
  while (sender.isWanted("muon_tight")) sender.awaitReceiver();
}

TEST(Puller, TakesAllThatASenderLeftBehindHoweverSlowly) {
  constexpr uint64_t kLarge = 28,
                     kCount = 40;  // more bytes than a stop takes at once, and more messages than its queue
  std::optional<Sender> sender(std::in_place, "tcp://127.0.0.1:*", LinkOptions{Pattern::pushPull});
  Receiver receiver(sender->endpoint(), {Pattern::pushPull});
  const Buffer large = digiEvent(0, 300'000);
  for (uint64_t i = 0; i < kCount; ++i)
    sender->send(kEventTopic, i < kLarge ? Buffer::copyOf(large.bytes) : digiEvent(i, 1), {});
  sender->flush({});
  sender.reset();
  std::stop_source stop;
  stop.request_stop();
  uint64_t count = 0;
  receiver.run([&](const Arrival&) { return std::this_thread::sleep_for(10ms), ++count > 0; }, stop.get_token(), 60s);
  EXPECT_EQ(count, kCount);
}

TEST(Receiver, TakesAnIpv6Address) {
  if (contentOf("/proc/net/if_inet6").find(" lo\n") == std::string::npos) GTEST_SKIP() << "no IPv6 loopback";
  Sender sender("tcp://[::1]:*", {Pattern::pushPull});
  Receiver receiver(sender.endpoint(), {Pattern::pushPull});
  const std::jthread sending([&](const std::stop_token& stop) { sender.send(kEventTopic, digiEvent(7, 1), stop); });
  EXPECT_EQ(numberOf(next(receiver)), 7U);
}

TEST(Receiver, TicksWhileNothingComes) {
  const TemporaryFolder folder;
  std::stop_source stop;
  int ticks = 0;
  Receiver("ipc://" + folder / "link", {}).run({}, stop.get_token(), 0s, [&] {
    if (++ticks == 3) stop.request_stop();
  });
  EXPECT_GE(ticks, 3);
}

TEST(Receiver, NamesBadMessagesAndCarriesOn) {
  zmq::context_t context;
  zmq::socket_t push(context, zmq::socket_type::push);
  push.bind("tcp://127.0.0.1:*");
  const std::string good = bytesOf(digiEvent(7, 10));
  Receiver receiver(push.get(zmq::sockopt::last_endpoint),
                    {.pattern = Pattern::pushPull, .maxMessageBytes = good.size()});
  const auto send = [&](const std::vector<std::string>& frames) {
    for (const std::string& frame : frames) {
      push.send(zmq::buffer(frame), &frame == &frames.back() ? zmq::send_flags::none : zmq::send_flags::sndmore);
    }
  };
  send({good});
  send({std::string(kMaxTopicBytes + 1, 't'), good});
  send({"event", good, good});
  send({"event", good + "x"});
  send({"event", ""});
  for (size_t length = 0; length < 9; ++length) send({std::string(length, 't'), good});  // at every alignment

  for (const auto reason : {Rejection::badFraming, Rejection::badFraming, Rejection::badFraming, Rejection::tooLarge,
                            Rejection::wrongIdentifier}) {
    EXPECT_EQ(std::get<Refusal>(next(receiver).content).reason, reason);
  }
  for (size_t length = 0; length < 9; ++length) EXPECT_EQ(numberOf(next(receiver)), 7U);
}

TEST(SequenceCheck, CountsGapsButNotLateJoinsRestartsOrUnreadableMessages) {
  SequenceCheck check;
  std::vector<uint64_t> missed;
  for (const uint64_t sequence : {0, 50, 51, 54, 0, 56, 1, 2, 0, 5})
    missed.push_back(check.missedBefore("event", true, sequence));
  EXPECT_THAT(missed, testing::ElementsAre(0, 0, 0, 2, 0, 0, 0, 0, 0, 1));
}

TEST(SequenceCheck, CountsEventsForTheLinkAndTheRestForEachTopic) {
  SequenceCheck events, results;
  for (uint64_t number = 1; number < 10; ++number) {
    EXPECT_EQ(events.missedBefore(number % 2 == 0 ? "even" : "odd", number % 3 != 0, number), 0U);
    EXPECT_EQ(results.missedBefore("first", false, number), 0U);
    EXPECT_EQ(results.missedBefore("second", false, 100 + number), 0U);
  }
  EXPECT_EQ(events.missedBefore("third", true, 12), 2U);
  EXPECT_EQ(results.missedBefore("first", false, 13), 3U);
}

TEST(SequenceCheck, FollowsOnlySoManyTopics) {
  SequenceCheck check;
  uint64_t missed = 0;
  for (const uint64_t sequence : {1, 3}) {
    for (size_t topic = 0; topic < 2 * SequenceCounts::kMaxTopics; ++topic) {
      missed += check.missedBefore(std::to_string(topic), false, sequence);
    }
  }
  EXPECT_EQ(missed, SequenceCounts::kMaxTopics);
}

}  // namespace
}  // namespace hairtrigger
