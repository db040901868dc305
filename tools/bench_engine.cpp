// `bench` in one process. Each lane makes its own load, so no event changes thread.
#include "daemon/deciders.hpp"
#include "daemon/pipeline.hpp"
#include "tools/bench.hpp"

namespace hairtrigger {
namespace {

class BenchTraffic final : public Traffic {
 public:
  BenchTraffic(const Config& config, const Playlist& playlist, const Load& load, size_t lanes, Meter& meter)
      : events_(&playlist.held()),
        paced_(load.rate > 0),
        meter_(&meter),
        column_(config.menu.column),
        deciders_(config, lanes) {
    for (size_t lane = 0; lane < lanes; ++lane) room_.push_back({(load.inFlight + lanes - 1 - lane) / lanes});
  }

  void pull(size_t lane, std::vector<Job>& jobs, size_t most, bool wait) override {
    for (uint64_t& room = room_[lane].events; most > 0 && room > 0; --most, --room, wait = false) {
      uint64_t index = next_;
      do {  // only an idle lane may claim an event that is not yet due
        if (paced_ && !wait && meter_->due(index) > Clock::now()) return;
      } while (!next_.compare_exchange_weak(index, index + 1));
      const auto due = meter_->due(index);
      if (std::max(due, Clock::now()) >= meter_->end() || !sleepUntil(due, cancelled_.get_token())) return;
      jobs.push_back({(*events_)[index % events_->size()].message, due});
    }
  }

  void deliver(size_t lane, const Job& job, const ResultView& result) override {
    deciders_.decide(lane, job.message.envelope, result, column_);
    meter_->add(job.arrival, result.summary);
    ++room_[lane].events;
  }

  void cancel() override { cancelled_.request_stop(); }

 private:
  /// What is left of a lane's share of the events in flight.
  struct alignas(64) Room {
    uint64_t events = 0;
  };

  const std::vector<Record>* events_;
  bool paced_;
  Meter* meter_;
  uint32_t column_;
  Deciders deciders_;
  std::vector<Room> room_;
  std::atomic<uint64_t> next_ = 0;
  std::stop_source cancelled_;
};

}  // namespace

void benchEngine(Engine& engine, const Config& config, const Playlist& playlist, const Load& load, Meter& meter) {
  BenchTraffic traffic(config, playlist, load, engine.streams().size(), meter);
  meter.start();
  runPipeline(engine, traffic);
}

}  // namespace hairtrigger
