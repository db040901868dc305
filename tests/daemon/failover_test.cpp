// A device that fails at each point of a run in turn.
#include <gmock/gmock.h>

#include "daemon/byte_queue.hpp"
#include "daemon/pipeline.hpp"
#include "tests/support/faulty_device.hpp"
#include "tests/support/files.hpp"
#include "tests/support/random_columns.hpp"
#include "tools/reconstruction.hpp"

namespace hairtrigger {
namespace {

constexpr size_t kEvents = 14;

/// Each event's results, as bytes.
class Answers final : public Traffic {
 public:
  static std::vector<std::vector<std::string>> of(Engine& engine) {
    Answers answers;
    for (size_t i = 0; i < kEvents; ++i) answers.queue_.push({.message = decoded(digiEvent(i, 50 * i)), .index = i}, 0);
    answers.queue_.close();
    runPipeline(engine, answers);
    return answers.results_;
  }

  void pull(size_t /*lane*/, std::vector<Job>& jobs, size_t most, bool wait) override { queue_.pop(jobs, most, wait); }
  void deliver(size_t /*lane*/, const Job& job, const ResultView& result) override {
    results_[job.index].push_back(bytesOf(encode({}, Result{0, result})));
  }
  void cancel() override { queue_.cancel(); }

 private:
  ByteQueue<Job> queue_{kMebibyte};
  std::vector<std::vector<std::string>> results_{kEvents};
};

TEST(Failover, EachEventGetsTheSameResultOnceWhereverTheDeviceFails) {
  Config config;
  config.engine = {.backend = Backend::cpu, .threads = 1, .keepHits = true, .timeoutSeconds = 0.02F};
  const Detector detector = loadDetector(config);
  const auto expected = Answers::of(*makeEngine(detector, config.physics, config.engine));
  ASSERT_THAT(expected, testing::Each(testing::SizeIs(1)));

  // With little room, launches alternate with those of events that are redone, so a fault can come in mid-batch.
  for (const auto& [mishap, room, launch] : {std::tuple{Mishap::launchError, 1.F, 0},
                                             {Mishap::launchError, 1.F, 3},
                                             {Mishap::runError, 1.F, 1},
                                             {Mishap::hang, 1.F, 2},
                                             {Mishap::runError, 0.001F, 7},
                                             {Mishap::hang, 0.001F, 8}}) {
    config.engine.room = room;
    std::atomic<int> launches = 0;
    const auto fate = [&, failing = mishap, first = launch] { return launches++ >= first ? failing : Mishap::none; };
    int reports = 0;
    const auto engine = withCpuSpare(FaultyDevice::engine(detector, config.physics, config.engine, fate), config,
                                     detector, [&](const DeviceFault&) { ++reports; });
    EXPECT_EQ(engine->backend(), Backend::cuda);
    EXPECT_TRUE(Answers::of(*engine) == expected) << "at launch " << launch;
    EXPECT_EQ(engine->backend(), Backend::cpu);
    EXPECT_EQ(reports, 1);
    EXPECT_GT(engine->health().redone, 0);
  }
}

}  // namespace
}  // namespace hairtrigger
