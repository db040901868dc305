#include "daemon/joiner.hpp"

#include <gmock/gmock.h>

#include <future>
#include <numeric>

#include "tests/support/random_columns.hpp"

namespace hairtrigger {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

constexpr size_t kBytes = 100'000;  // of a half

struct Joining : testing::Test {
  /// Either half holds the event's number as its one value.
  static Job half(Half which, uint32_t number, uint32_t section = 0) {
    const std::array pixel{static_cast<uint16_t>(number)};
    const std::array crystal{number};
    const std::array<uint16_t, ecal::kSamples> samples{};
    EventView event;
    if (which == Half::pixel) event.digis = {pixel, pixel, pixel, pixel};
    if (which == Half::ecal) event.ecal = {crystal, samples, {}};
    return {decoded(encode({.id = {.lumiSection = section, .event = number}}, event))};
  }

  void add(Half which, uint32_t number, uint32_t section = 0) {
    joiner.add(which, half(which, number, section), kBytes);
  }

  /// Such as "p3e3", or "p3!" if incomplete.
  void note(const Job& job) {
    const auto& event = std::get<EventView>(job.message.body);
    std::string text;
    for (const auto value : event.digis.adc) text += "p" + std::to_string(value);
    for (const auto value : event.ecal.detid) text += "e" + std::to_string(value);
    const std::scoped_lock lock(mutex);
    out.push_back(job.incomplete ? text + "!" : text);
  }

  std::mutex mutex;
  std::vector<std::string> out;
  Joiner joiner{4 * kBytes, Seconds(5), [this](const Job& job, size_t /*bytes*/) { note(job); }};
};

TEST_F(Joining, MatchesOnTheWholeIdAndGivesUpAfterTheTimeOut) {
  add(Half::ecal, 1);
  add(Half::pixel, 1, 7);
  joiner.age(3s);
  add(Half::pixel, 2);
  add(Half::pixel, 1);
  joiner.age(3s);
  EXPECT_THAT(out, ElementsAre("p1e1", "p1!"));
  joiner.flush();
  EXPECT_THAT(out, ElementsAre("p1e1", "p1!", "p2!"));
  EXPECT_EQ(joiner.level().bytes, 0);
}

TEST_F(Joining, SwappedLinksLoseNoData) {
  joiner.add(Half::ecal, half(Half::pixel, 1), kBytes);
  joiner.add(Half::pixel, half(Half::ecal, 1), kBytes);
  EXPECT_THAT(out, ElementsAre("p1e1"));
}

TEST_F(Joining, ARepeatedHalfIsNotLost) {
  add(Half::ecal, 1);
  add(Half::ecal, 1);
  add(Half::pixel, 1);
  EXPECT_THAT(out, ElementsAre("e1!", "p1e1"));
}

TEST_F(Joining, TimeStandsStillWhileAnEventIsHeldBack) {
  Joiner held(kBytes * 4, Seconds(5), [&](const Job& job, size_t /*bytes*/) {
    if (job.message.envelope.id.event == 1) held.age(1h);
    note(job);
  });
  for (const Half which : {Half::pixel, Half::ecal}) {
    for (const uint32_t number : {1, 2}) held.add(which, half(which, number), kBytes);
  }
  EXPECT_THAT(out, ElementsAre("p1e1", "p2e2"));
}

TEST_F(Joining, AFullSideWaitsUntilItIsHurried) {
  for (uint32_t number = 0; number < 4; ++number) add(Half::pixel, number);
  auto adding = std::async(std::launch::async, [&] { add(Half::pixel, 4); });
  EXPECT_EQ(adding.wait_for(50ms), std::future_status::timeout);
  EXPECT_EQ(joiner.level().items, 4);
  joiner.hurry();
  adding.get();
  EXPECT_THAT(out, ElementsAre("p0!"));
}

TEST_F(Joining, LinksThatRaceJoinEveryEventInBoundedMemory) {
  constexpr uint32_t kCount = 3000;
  const auto feed = [&](Half which) {
    std::mt19937 random(static_cast<uint32_t>(which));
    std::vector<uint32_t> numbers(kCount);
    std::iota(numbers.begin(), numbers.end(), 0);
    for (auto few = numbers.begin(); few != numbers.end(); few += 4) std::shuffle(few, few + 4, random);
    for (const uint32_t number : numbers) {
      add(which, number);
      ASSERT_LE(joiner.level().items, 8);
    }
  };
  runTasks({[&] { feed(Half::pixel); }, [&] { feed(Half::ecal); }}, [] {});
  std::set<std::string> expected;
  for (uint32_t i = 0; i < kCount; ++i) expected.insert("p" + std::to_string(i) + "e" + std::to_string(i));
  EXPECT_EQ(out.size(), kCount);
  EXPECT_EQ(std::set(out.begin(), out.end()), expected);
}

}  // namespace
}  // namespace hairtrigger
