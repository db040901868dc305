// The parts that subcommands share.
#include <gmock/gmock.h>

#include <numeric>

#include "daemon/threads.hpp"
#include "protocol/recording.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"
#include "tools/in_order.hpp"
#include "tools/playlist.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;

TEST(InOrder, WritesInOrderWhateverTheThreadsDo) {
  std::vector<uint64_t> written, expected(5000);
  std::iota(expected.begin(), expected.end(), 0);
  InOrder<uint64_t> inOrder(3, [&](uint64_t item) { written.push_back(item); });
  std::atomic<uint64_t> next = 0;
  const auto work = [&](size_t /*thread*/) {
    for (uint64_t index = next++; index < expected.size(); index = next++) inOrder.put(index, index);
  };
  runTasks(6, work, [&] { inOrder.cancel(); });
  EXPECT_EQ(written, expected);
}

struct PlaylistTest : testing::Test {
  PlaylistTest() {
    RecordingWriter writer(file, "", IfExists::refuse);
    for (const int number : {10, 12, 11})
      writer.write(kEventTopic, digiEvent(number, 1), arrival += std::chrono::seconds(2));
  }

  TemporaryFolder folder;
  std::string file = folder / "events";
  std::chrono::seconds arrival{100};
};

TEST_F(PlaylistTest, LoopsWithFreshNumbersWhetherOrNotTheFileFitsInMemory) {
  for (const size_t heldBytes : {size_t{1}, Playlist::kHeldBytes}) {
    InputFile input(file);
    Playlist playlist(input, Playlist::Mode::loop, heldBytes);
    std::vector<Buffer> inFlight;
    for (int index = 0; index < 7; ++index) {
      const Playlist::Item item = playlist.next().value();
      EXPECT_EQ(item.seconds, 2 * index);
      inFlight.push_back(item.message);
    }
    std::vector<uint64_t> numbers;
    numbers.reserve(inFlight.size());
    for (const Buffer& message : inFlight) numbers.push_back(decoded(message).envelope.id.event);
    EXPECT_THAT(numbers, ElementsAre(10, 12, 11, 13, 15, 14, 16));
  }
}

TEST_F(PlaylistTest, ReusesABufferThatNoLinkHolds) {
  InputFile input(file);
  Playlist playlist(input, Playlist::Mode::loopHeld, 1);
  const std::weak_ptr<void> first = playlist.next()->message.owner;
  const Buffer second = playlist.next()->message;
  EXPECT_EQ(second.owner, first.lock());
}

TEST_F(PlaylistTest, PlaysOnce) {
  InputFile input(file);
  Playlist playlist(input, Playlist::Mode::once, 1);
  for (int index = 0; index < 3; ++index) EXPECT_TRUE(playlist.next());
  EXPECT_FALSE(playlist.next());
}

}  // namespace
}  // namespace hairtrigger
