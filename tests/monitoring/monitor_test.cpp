// The monitor over HTTP, with a status and results that the test makes up.
#include "daemon/monitor.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "config/config.hpp"
#include "daemon/monitor/page_data.hpp"
#include "tests/monitoring/http_client.hpp"

namespace hairtrigger {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

std::string answerWith(const Status& status, const std::string& path) {
  const Monitor monitor({}, [&] { return status; });
  return ask(monitor.address(), "GET " + path);
}

void expectLines(const std::string& text, const std::vector<std::string>& lines) {
  for (const std::string& line : lines) EXPECT_THAT(text, HasSubstr("\nhairtrigger_" + line + "\n"));
}

TEST(Monitor, HealthFailsOnlyWhenDegraded) {
  Status status;
  EXPECT_THAT(answerWith(status, "/healthz"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\nok\n")));
  status.state = Status::State::draining;
  EXPECT_THAT(answerWith(status, "/healthz"), AllOf(StartsWith("HTTP/1.1 200"), EndsWith("\ndraining\n")));
  status.state = Status::State::degraded;
  EXPECT_THAT(answerWith(status, "/healthz"), AllOf(StartsWith("HTTP/1.1 503"), EndsWith("\ndegraded\n")));
}

TEST(Monitor, CountsEveryResultOfEveryThread) {
  Monitor monitor({}, [] { return Status{}; });
  ResultView result;
  result.summary = {
      .flags = bit(Flag::fedError) | bit(Flag::incomplete), .droppedWords = 2, .errorWords = 3, .tracks = 5};
  result.ecal.summary.clusters = 7;
  std::vector<std::jthread> lanes;
  std::generate_n(std::back_inserter(lanes), 40, [&] {
    return std::jthread([&] {
      for (int event = 0; event < 250; ++event) {
        monitor.observeResult({}, result);
        monitor.observeLatency(event == 0 ? 20s : 1ms);
      }
      monitor.observeBatch(250);
    });
  });
  lanes.clear();
  expectLines(
      ask(monitor.address(), "GET /metrics"),
      {"events_reconstructed_total 10000", R"(events_flagged_total{flag="fed_error"} 10000)",
       R"(events_flagged_total{flag="incomplete"} 10000)", R"(events_flagged_total{flag="unknown_fed"} 0)",
       R"(detector_errors_total{kind="dropped_words"} 20000)", R"(detector_errors_total{kind="error_words"} 30000)",
       R"(objects_total{kind="tracks"} 50000)", R"(objects_total{kind="ecal_clusters"} 70000)",
       R"(latency_seconds_bucket{le="0.0007"} 0)", R"(latency_seconds_bucket{le="0.001"} 9960)",
       "latency_seconds_sum 809.96", "latency_seconds_count 10000", R"(batch_events_bucket{le="128"} 0)",
       R"(batch_events_bucket{le="256"} 40)"});
}

TEST(Monitor, SumsWhatEventsMeasureOfThemselves) {
  Monitor monitor({}, [] { return Status{}; });
  monitor.observeResult({}, {});  // it measured nothing
  ResultView result;
  for (const SelfCalibration& measured :
       {SelfCalibration{400, 1, 12.5F, -25, 6.25F, 1, 0}, {500, 2, 12.5F, -25, 6.25F, 1.5F, 50, 75}}) {
    result.calibration = measured;
    monitor.observeResult({}, result);
  }
  expectLines(
      ask(monitor.address(), "GET /metrics"),
      {R"(event_beam_position_meters_sum{axis="x"} 0.25)", R"(event_beam_position_meters_sum{axis="y"} -0.5)",
       "event_beam_offset_meters_sum 0.125", "event_error_scale_sum 2.5", "event_error_scale_count 2",
       "event_extra_hit_error_meters_sum 0.5", "event_barrel_shift_meters_sum 0.75", "event_second_searches_sum 1"});
}

TEST(Monitor, GivesThePageTheRecentMeans) {
  monitor::Tallies tallies;
  monitor::History history(tallies);
  ResultView result;
  result.calibration = {400, 1, 3, 3, 3, 3, 3, 3};
  tallies.add(result);
  history.record({});
  const auto json = [&] { return monitor::statusJson({{}, tallies}, history, tallies, {}); };
  EXPECT_THAT(json(), HasSubstr(R"("beamOffset":null)"));
  result.calibration = {400, 2, 0.5F, -4, 0.25F, 1.5F, 0, 0.125F};
  tallies.add(result);
  tallies.add({});
  EXPECT_THAT(json(), HasSubstr(R"("selfCalibration":{"barrelShift":0.125,"beamOffset":0.25,"beamX":0.5,"beamY":-4.0,)"
                                R"("errorScale":1.5,"extraHitError":0.0,"secondSearches":1.0})"));
}

TEST(Monitor, ShowsTheStatusWhateverItsNames) {
  const std::string name = "a\"\n\xff";
  Status status;
  status.trouble = status.hardware = name;
  status.joinQueue = {1, 2, 3};
  status.rejected.back() = 4;
  status.paths = {{name, 5, 6, 7}};
  status.streams = {{"b", true, 8, 9}};
  status.assumedBeamSpot.y = 25;
  status.sections.resize(2);
  status.sections[0].beamSpot = {.position = {0, 75, 0}, .error = {}, .valid = true};
  expectLines(answerWith(status, "/metrics"),
              {R"(queue_messages{queue="join"} 1)", R"(queue_bytes{queue="join"} 2)",
               R"(queue_budget_bytes{queue="join"} 3)", R"(events_rejected_total{reason="shed"} 4)",
               R"(path_prescale{path="a\"\\x0a\\xff"} 5)", R"(path_passed_total{path="a\"\\x0a\\xff"} 6)",
               R"(path_accepted_total{path="a\"\\x0a\\xff"} 7)", R"(stream_sent_total{stream="b"} 8)",
               R"(stream_lost_total{stream="b"} 9)", R"(beam_spot_offset_meters{axis="y"} 0.5)"});
  EXPECT_THAT(answerWith(status, "/status.json"), HasSubstr(R"("trouble":"a\"\n)"
                                                            "\uFFFD\""));
}

TEST(MonitoringAddress, BeyondLoopbackNeedsATrustedNetwork) {
  const auto load = [](const std::string& address, const std::string& trusted) {
    return [=] { loadConfig({}, {"monitoring.address='" + address + "'", "access.trusted_network=" + trusted}); };
  };
  for (const char* address : {"127.0.0.2", "::1"}) EXPECT_NO_THROW(load(address, "false")());
  for (const char* address : {"0.0.0.0", "::", "192.0.2.1"}) {
    EXPECT_THAT(load(address, "false"), testing::ThrowsMessage<ConfigError>(HasSubstr("access.trusted_network")));
    EXPECT_NO_THROW(load(address, "true")());
  }
  EXPECT_THAT(load("127.0.0.1.example", "true"), testing::ThrowsMessage<ConfigError>(HasSubstr("not a numeric")));
}

}  // namespace
}  // namespace hairtrigger
