#include "daemon/error_store.hpp"

#include <gmock/gmock.h>

#include "config/service.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t kLasting = bit(Flag::missingFed);
constexpr size_t kSmall = 1'000'000;

struct ErrorStores : testing::Test {
  /// Returns how many of the events were kept.
  static uint64_t offer(ErrorStore& store, uint32_t fault, uint64_t events, uint32_t run = 1, size_t digis = 1000) {
    const auto kept = [&] { return statusOf(store).errorEvents - statusOf(store).errorEventsNotStored; };
    const uint64_t before = kept();
    const Buffer message = digiEvent(0, digis);
    for (uint64_t event = 0; event < events; ++event) store.offer(fault, {.id = {run, 1, event}}, message);
    return kept() - before;
  }

  static Status statusOf(const ErrorStore& store) {
    Status status;
    store.report(status);
    return status;
  }

  [[nodiscard]] uint64_t onDisk() const {
    uint64_t records = 0;
    for (const auto& file : fs::directory_iterator(path)) records += Contents(file.path()).records.size();
    return records;
  }

  TemporaryFolder folder;
  std::string path = folder / "errors";
};

TEST_F(ErrorStores, RareFaultsFindRoomBesideALastingOneAndAllIsCounted) {
  ErrorStore store(path, kSmall);
  EXPECT_GT(offer(store, kLasting, 1000), 10);
  for (const Flag rare : {Flag::staleFed, Flag::tooManyHits, Flag::incomplete}) {
    EXPECT_EQ(offer(store, kLasting | bit(rare), 5), 5);
    EXPECT_EQ(offer(store, kLasting, 1000), 0);
  }
  const Status status = statusOf(store);
  EXPECT_EQ(status.errorEvents, 4015);
  EXPECT_EQ(status.errorEventsNotStored, 4015 - onDisk());
  EXPECT_EQ(status.errorEventsRepeated, status.errorEventsNotStored);
}

TEST_F(ErrorStores, NeitherRestartsNorNewRunsLetALastingFaultFillIt) {
  for (uint32_t run = 1; run < 30; ++run) {
    ErrorStore store(path, kSmall);
    offer(store, kLasting, 200, run);
  }
  EXPECT_LT(onDisk(), 50);  // of the 120 that fit
  ErrorStore store(path, kSmall);
  EXPECT_EQ(offer(store, bit(Flag::staleFed), 5), 5);
}

TEST_F(ErrorStores, ByDefaultAFaultOfOneRunLeavesRoomForTheSameInTheNext) {
  constexpr size_t kDigis = 125'000;  // a megabyte
  const size_t capacity = size_t{ServiceSettings().errorMiB} << 20;
  ErrorStore store(path, capacity);
  EXPECT_NEAR(offer(store, kLasting, 2000, 1, kDigis), 34, 1);
  ErrorStore restarted(path, capacity);
  EXPECT_EQ(offer(restarted, kLasting, 5, 1, kDigis), 0);
  EXPECT_EQ(offer(restarted, kLasting, 5, 10, kDigis), 5);
}

TEST_F(ErrorStores, AFullFolderIsAFailureAndNoRepeat) {
  fs::create_directories(path);
  save(path + "/20270102T140838.367580Z-2924.rec", std::string(kSmall, 'x'));
  ErrorStore store(path, kSmall);
  EXPECT_EQ(offer(store, kLasting, 3), 0);
  EXPECT_EQ(statusOf(store).errorEventsRepeated, 0);
}

}  // namespace
}  // namespace hairtrigger
