#include "kernels/failover.hpp"

#include <atomic>
#include <deque>

namespace hairtrigger {
namespace {

/// The first fault of any stream.
class Fault {
 public:
  explicit Fault(FaultReport report) : report_(std::move(report)) {}

  [[nodiscard]] bool happened() const { return happened_; }

  /// Does nothing once the device has failed.
  template <class Step>
  void attempt(Step step) {
    if (happened_) return;
    try {
      step();
    } catch (const DeviceFault& fault) {
      if (!happened_.exchange(true)) report_(fault);
    }
  }

  void countRedone() { ++redone_; }
  [[nodiscard]] uint64_t redone() const { return redone_; }

 private:
  FaultReport report_;
  std::atomic<bool> happened_ = false;
  std::atomic<uint64_t> redone_ = 0;
};

class FailoverStream final : public Stream {
 public:
  FailoverStream(Stream& primary, Stream& spare, Fault& fault) : primary_(primary), spare_(spare), fault_(fault) {}

  [[nodiscard]] size_t depth() const override { return primary_.depth(); }

  size_t launch(View<EventView> events) override {
    size_t taken = 1;
    fault_.attempt([&] { taken = primary_.launch(events); });
    batches_.emplace_back(events.begin(), events.begin() + static_cast<std::ptrdiff_t>(taken));
    return taken;
  }

  [[nodiscard]] bool finished() override { return fault_.happened() || primary_.finished(); }

  void collect(const Consumer& consume) override {
    const View<EventView> batch = batches_.front();
    size_t done = 0;
    fault_.attempt([&] {
      primary_.collect([&](const ResultView& result) {
        consume(result);
        ++done;
      });
    });
    for (const EventView& event : batch.subspan(done)) {
      spare_.launch({&event, 1});
      fault_.countRedone();
      spare_.collect(consume);
    }
    batches_.pop_front();
  }

 private:
  Stream& primary_;
  Stream& spare_;
  Fault& fault_;
  std::deque<std::vector<EventView>> batches_;
};

/// A failed device is never freed: that would wait for a hung kernel, which may also still write to pinned memory.
void abandon(std::unique_ptr<Engine> engine) {
  static auto& abandoned = *new std::vector<std::unique_ptr<Engine>>;
  abandoned.push_back(std::move(engine));
}

class FailoverEngine final : public Engine {
 public:
  FailoverEngine(std::unique_ptr<Engine> primary, std::unique_ptr<Engine> spare, FaultReport report)
      : primary_(std::move(primary)), spare_(std::move(spare)), fault_(std::move(report)) {
    for (size_t i = 0; i < primary_->streams().size(); ++i) {
      streams_.push_back(std::make_unique<FailoverStream>(*primary_->streams()[i], *spare_->streams()[i], fault_));
    }
  }

  ~FailoverEngine() override {
    if (fault_.happened()) abandon(std::move(primary_));
  }

  [[nodiscard]] Backend backend() const override { return inUse().backend(); }
  [[nodiscard]] std::string description() const override { return inUse().description(); }
  [[nodiscard]] size_t maxBatch() const override { return inUse().maxBatch(); }
  [[nodiscard]] std::span<const std::unique_ptr<Stream>> streams() override { return streams_; }
  [[nodiscard]] EngineHealth health() const override {
    return fault_.happened() ? EngineHealth{.redone = fault_.redone()} : primary_->health();
  }

  std::vector<StageTime> profile(View<EventView> events, size_t batch) override {
    return inUse().profile(events, batch);
  }

 private:
  [[nodiscard]] Engine& inUse() const { return fault_.happened() ? *spare_ : *primary_; }

  std::unique_ptr<Engine> primary_, spare_;
  Fault fault_;
  std::vector<std::unique_ptr<Stream>> streams_;
};

}  // namespace

std::unique_ptr<Engine> withFailover(std::unique_ptr<Engine> primary, std::unique_ptr<Engine> spare,
                                     FaultReport report) {
  return std::make_unique<FailoverEngine>(std::move(primary), std::move(spare), std::move(report));
}

}  // namespace hairtrigger
