#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "monitoring/histogram.hpp"
#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

using std::chrono::nanoseconds;

TEST(LatencyHistogram, QuantilesAreWithinOnePercentAbove) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> spread(12, 3);
  LatencyHistogram histogram;
  std::vector<int64_t> values(1024);
  for (int64_t& value : values) histogram.add(nanoseconds(value = static_cast<int64_t>(spread(random))));
  std::ranges::sort(values);

  EXPECT_EQ(histogram.count(), values.size());
  EXPECT_EQ(histogram.max().count(), values.back());
  for (const size_t rank : {1, 512, 1014, 1024}) {
    const int64_t got = histogram.quantile(static_cast<double>(rank) / 1024).count();
    EXPECT_GE(got, values[rank - 1]);
    EXPECT_LE(got, values[rank - 1] * 101 / 100);
  }
}

TEST(LatencyHistogram, TakesNothingAndAnything) {
  LatencyHistogram histogram;
  EXPECT_EQ(histogram.quantile(0.5).count(), 0);
  histogram.add(nanoseconds(-1));
  histogram.add(nanoseconds::max());
  EXPECT_EQ(histogram.quantile(0.5).count(), 0);
  EXPECT_EQ(histogram.quantile(1), nanoseconds::max());
}

TEST(RateLimit, LetsOnlyTheFirstThrough) {
  RateLimit limit(std::chrono::hours(1));
  EXPECT_TRUE(limit.allow());
  EXPECT_FALSE(limit.allow());
}

}  // namespace
}  // namespace hairtrigger
