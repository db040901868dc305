#include "kernels/engine.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "kernels/device.hpp"

namespace hairtrigger {
namespace {

/// Waits for batches by polling, since CUDA has no wait with a time-out. The streams of a device share it.
class Waiter {
 public:
  explicit Waiter(float timeoutSeconds) : timeout_(timeoutSeconds) {}

  View<Work> wait(BatchBuffer& buffer, size_t events) {
    using namespace std::chrono_literals;
    // A short batch is worth spinning for. During a long one, the links can use the core.
    constexpr size_t kLongBatch = 8;
    const auto spin = events < kLongBatch ? 2ms : 0ms;
    for (const auto start = std::chrono::steady_clock::now(); !buffer.finished();) {
      const auto waited = std::chrono::steady_clock::now() - start;
      if (hung_ || waited > timeout_) {
        hung_ = true;
        throw DeviceFault("a batch did not finish within engine.timeout_seconds");
      }
      if (waited >= spin) std::this_thread::sleep_for(80us);
    }
    return buffer.results();
  }

 private:
  std::chrono::duration<float> timeout_;
  std::atomic<bool> hung_ = false;
};

/// Scales the memory that a stream's events get at first. It grows when one has to be redone, and slowly shrinks back.
class Room {
 public:
  explicit Room(float least) : least_(least), now_(least) {}

  [[nodiscard]] float least() const { return least_; }
  [[nodiscard]] float now() const { return now_; }

  void sufficed() { now_ = std::max(least_, now_ * 0.9999F); }
  void lacked(float given) { now_ = std::clamp(1.5F * given, now_, 8 * least_); }

 private:
  float least_, now_;
};

/// Owns what its view views.
class ResultCopy {
 public:
  explicit ResultCopy(const ResultView& result) : view_(result) {
    const auto keep = [this]<class T>(const char* /*name*/, View<T>& column) {
      const auto copy = std::make_shared<std::vector<T>>(column.begin(), column.end());
      column = *copy;
      columns_.push_back(copy);
    };
    forEachColumn(keep, view_.hits);
    forEachColumn(keep, view_.tracks);
    keep("hits", view_.tracks.hits);
    forEachColumn(keep, view_.vertices);
    forEachColumn(keep, view_.ecal.hits);
    forEachColumn(keep, view_.ecal.clusters);
  }

  [[nodiscard]] const ResultView& view() const { return view_; }

 private:
  ResultView view_;
  std::vector<std::shared_ptr<void>> columns_;
};

class BufferedStream final : public Stream {
 public:
  BufferedStream(Device& device, Waiter& waiter, float room)
      : device_(device), waiter_(waiter), buffers_(device.makeBuffers()), batches_(buffers_.size()), room_(room) {}

  [[nodiscard]] size_t depth() const override { return buffers_.size(); }

  size_t launch(View<EventView> events) override {
    Batch& batch = batches_[launched_ % depth()];
    BatchBuffer& buffer = *buffers_[launched_++ % depth()];
    size_t taken = buffer.launch(events, batch.room = room_.now());
    if (taken == 0 && batch.room > room_.least()) taken = buffer.launch(events, batch.room = room_.least());
    batch.tooLarge = taken == 0;
    batch.events.assign(events.begin(),
                        events.begin() + std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(taken), 1));
    return batch.events.size();
  }

  [[nodiscard]] bool finished() override { return buffers_[collected_ % depth()]->finished(); }

  void collect(const Consumer& consume) override {
    Batch& batch = batches_[collected_ % depth()];
    const View<Work> works = finish(*buffers_[collected_++ % depth()], batch.events, batch.room);
    for (size_t i = 0; i < batch.events.size(); ++i) {
      if (!batch.tooLarge && !device_.layout().ranOutOfRoom(works[i])) {
        room_.sufficed();
        consume(device_.layout().resultOf(works[i]));
        continue;
      }
      if (!batch.tooLarge) room_.lacked(batch.room);
      // The consumer may wait for another stream, which may need the large buffer too.
      std::optional<ResultCopy> copy;
      device_.withLargeBuffer([&](BatchBuffer& large) {
        large.launch({&batch.events[i], 1}, kAllRoom);
        copy.emplace(device_.layout().resultOf(finish(large, {&batch.events[i], 1}, kAllRoom).front()));
      });
      consume(copy->view());
    }
  }

  std::vector<StageTime> profile(View<EventView> events, size_t batch) {
    std::vector<StageTime> times;
    for (const char* name : device_.stageNames()) times.push_back({name, 0});
    const auto timeSome = [&](BatchBuffer& buffer, size_t most, float room) {
      const size_t taken = buffer.launch(events.first(std::min(most, events.size())), room);
      waiter_.wait(buffer, taken);
      if (taken > 0) buffer.profile(times);
      events = events.subspan(taken);
      return taken;
    };
    const auto count = static_cast<double>(std::max<size_t>(events.size(), 1));
    while (!events.empty()) {
      if (timeSome(*buffers_.front(), batch, room_.now()) > 0) continue;
      device_.withLargeBuffer([&](BatchBuffer& large) { timeSome(large, 1, kAllRoom); });
    }
    std::erase_if(times, [](const StageTime& time) { return time.microsecondsPerEvent == 0; });
    for (StageTime& time : times) time.microsecondsPerEvent /= count;
    return times;
  }

 private:
  struct Batch {
    std::vector<EventView> events;
    float room = 1;
    bool tooLarge = false;  ///< its one event did not fit the buffer
  };

  /// Waits for the batch. If any event asks for a second search, the batch runs again: a beam that has moved has done
  /// so for all of them, and the others give the same results.
  View<Work> finish(BatchBuffer& buffer, std::span<EventView> events, float room) {
    const View<Work> works = waiter_.wait(buffer, events.size());
    bool again = false;
    for (size_t i = 0; i < works.size(); ++i) {
      const std::optional<Point> beam = Layout::beamToSearchFrom(works[i]);
      if (beam) events[i].beamFound = beam;
      again |= beam.has_value();
    }
    if (!again) return works;
    buffer.launch(events, room);
    return waiter_.wait(buffer, events.size());
  }

  Device& device_;
  Waiter& waiter_;
  Buffers buffers_;
  std::vector<Batch> batches_;
  size_t launched_ = 0, collected_ = 0;
  Room room_;
};

class DeviceEngine final : public Engine {
 public:
  DeviceEngine(std::unique_ptr<Device> device, Backend backend, std::string reason, const EngineOptions& options)
      : device_(std::move(device)), backend_(backend), reason_(std::move(reason)), waiter_(options.timeoutSeconds) {
    for (size_t i = 0; i < device_->streamCount(); ++i) {
      streams_.push_back(std::make_unique<BufferedStream>(*device_, waiter_, options.room));
    }
  }

  [[nodiscard]] Backend backend() const override { return backend_; }
  [[nodiscard]] std::string description() const override { return device_->description() + reason_; }
  [[nodiscard]] size_t maxBatch() const override { return device_->maxBatch(); }
  [[nodiscard]] std::span<const std::unique_ptr<Stream>> streams() override { return streams_; }
  [[nodiscard]] EngineHealth health() const override { return {.memory = device_->memory()}; }

  std::vector<StageTime> profile(View<EventView> events, size_t batch) override {
    return dynamic_cast<BufferedStream&>(*streams_.front()).profile(events, std::max<size_t>(batch, 1));
  }

 private:
  std::unique_ptr<Device> device_;
  Backend backend_;
  std::string reason_;
  Waiter waiter_;
  std::vector<std::unique_ptr<Stream>> streams_;
};

}  // namespace

std::unique_ptr<Engine> makeEngine(std::unique_ptr<Device> device, Backend backend, std::string reason,
                                   const EngineOptions& options) {
  return std::make_unique<DeviceEngine>(std::move(device), backend, std::move(reason), options);
}

std::unique_ptr<Engine> makeEngine(const Detector& detector, const Settings& settings, const EngineOptions& options) {
  const bool automatic = options.backend == Backend::automatic;
  const std::string obstacle = options.backend == Backend::cpu ? "" : whyNoCuda();
  if (options.backend == Backend::cuda && !obstacle.empty()) {
    throw std::runtime_error("the cuda back end cannot start: " + obstacle);
  }
  if (options.backend == Backend::cpu || !obstacle.empty()) {
    return makeEngine(makeCpuDevice(detector, settings, options), Backend::cpu,
                      automatic ? " (no usable GPU: " + obstacle + ")" : "", options);
  }
  return makeEngine(makeCudaDevice(detector, settings, options), Backend::cuda, automatic ? " (a GPU was found)" : "",
                    options);
}

}  // namespace hairtrigger
