#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "monitoring/exposition.hpp"
#include "monitoring/histogram.hpp"
#include "monitoring/rate_limit.hpp"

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

TEST(Buckets, QuantilesAreOfTheEntriesBetweenTwoReadings) {
  Buckets buckets({10, 20, 40});
  buckets.add(1);
  const auto before = buckets.counts();
  EXPECT_TRUE(std::isnan(buckets.quantile(0.5, before, before)));
  for (const uint64_t value : {11, 20, 30, 1000}) buckets.add(value);
  EXPECT_EQ(buckets.quantile(0.25, before, buckets.counts()), 15);
  EXPECT_EQ(buckets.quantile(0.625, before, buckets.counts()), 30);
  EXPECT_EQ(buckets.quantile(1, before, buckets.counts()), 40);
}

TEST(Exposition, WritesPrometheusTextWhateverTheLabels) {
  Buckets buckets({500, 1000});
  for (const uint64_t value : {500, 501, 2999}) buckets.add(value);
  Exposition out("a");
  out.counter("b", "Bs.").add(uint64_t{123'456'789'012'345}, {{"c", "\"} 1\n\\\xff"}, {"d", ""}});
  out.histogram("e", "Es.", buckets, 1000);
  EXPECT_EQ(out.text(), R"(# HELP a_b_total Bs.
# TYPE a_b_total counter
a_b_total{c="\"} 1\\x0a\\\\xff",d=""} 123456789012345
# HELP a_e Es.
# TYPE a_e histogram
a_e_bucket{le="0.5"} 1
a_e_bucket{le="1"} 2
a_e_bucket{le="+Inf"} 3
a_e_sum 4
a_e_count 3
)");
}

TEST(RateLimit, LetsOnlyTheFirstThrough) {
  RateLimit limit(std::chrono::hours(1));
  EXPECT_TRUE(limit.allow());
  EXPECT_FALSE(limit.allow());
}

}  // namespace
}  // namespace hairtrigger
