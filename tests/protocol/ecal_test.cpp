// The ECAL's data in messages and CSV files.
#include <gmock/gmock.h>

#include "protocol/csv_output.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"

namespace hairtrigger {
namespace {

using testing::ElementsAre;

bool accepted(const Buffer& buffer) { return std::holds_alternative<Message>(decode(buffer)); }

TEST(EcalMessage, SampleCountsMustAddUp) {
  const std::vector<uint32_t> detid{1, 2};
  const auto with = [&](size_t samples, const std::vector<uint8_t>& counts) {
    return accepted(encode({}, EventView{{}, {}, {}, {detid, std::vector<uint16_t>(samples), counts}}));
  };
  EXPECT_TRUE(with(20, {}));
  EXPECT_TRUE(with(19, {10, 9}));
  EXPECT_FALSE(with(19, {}));
  EXPECT_FALSE(with(20, {10, 9}));
  EXPECT_FALSE(with(10, {10}));
}

TEST(EcalMessage, AResultComesBackAsSent) {
  std::mt19937 random(1);
  auto hits = randomColumns<ecal::HitColumns>(5, random);
  auto clusters = randomColumns<ecal::ClusterColumns>(2, random);
  Result sent;
  sent.view.ecal = {{5, 2, 1, 3, 4, 100.5F, 20.25F, -1.5F, 6}, viewOf(hits), viewOf(clusters)};
  const Message message = decoded(encode({}, sent));
  const auto text = formatCsv({}, std::get<Result>(message.body)).text;
  EXPECT_EQ(text, formatCsv({}, sent).text);
  EXPECT_THAT(text[0], testing::EndsWith(",5,2,1,3,4,100.5,20.25,-1.5,6\n"));
  EXPECT_EQ(std::ranges::count(text[4], '\n'), 5);
  EXPECT_EQ(std::ranges::count(text[5], '\n'), 2);
  ++sent.view.ecal.summary.clusters;
  EXPECT_FALSE(accepted(encode({}, sent)));
}

TEST(EcalCsv, ARowWithTooFewOrTooManySamplesIsLeftToTheEngine) {
  const TemporaryFolder folder;
  const Contents contents(save(folder / "in.csv",
                               "event,detid,w0,w1,w2,w3,w4,w5,w6,w7,w8,w9\n"
                               "3,11,0,1,2,3,4,5,6,7,8,9\n"
                               "4,12,0,1,2,3,4,5,6,7,8,\n"
                               "4,13,0,1,2\n"
                               "4,14,0,1,2,3,4,5,6,7,8,9,10\n"
                               "4,15,0,1,2,3,4,5,6,7,8,9\n"));
  ASSERT_THAT(contents.numbers, ElementsAre(3, 4));
  const auto listed = [](auto column) { return std::vector<uint32_t>(column.begin(), column.end()); };
  EXPECT_THAT(listed(contents.event(0).ecal.samples), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  EXPECT_THAT(listed(contents.event(1).ecal.detid), ElementsAre(12, 13, 14, 15));
  EXPECT_THAT(listed(contents.event(1).ecal.sampleCount), ElementsAre(9, 0, 0, 10));
  EXPECT_THAT([&] { Contents(save(folder / "in.csv", "detid,w0,w1\n1,2,3\n")); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("lacks the column 'w2'")));
}

}  // namespace
}  // namespace hairtrigger
