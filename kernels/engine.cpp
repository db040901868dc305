#include "kernels/engine.hpp"

#include <stdexcept>

#include "kernels/device.hpp"

namespace hairtrigger {
namespace {

class BufferedStream final : public Stream {
 public:
  BufferedStream(Device& device, float room)
      : device_(device), buffers_(device.makeBuffers()), batches_(buffers_.size()), room_(room) {}

  [[nodiscard]] size_t depth() const override { return buffers_.size(); }

  size_t launch(View<EventView> events) override {
    Batch& batch = batches_[launched_ % depth()];
    const size_t taken = buffers_[launched_++ % depth()]->launch(events, room_);
    batch.tooLarge = taken == 0;
    batch.events.assign(events.begin(),
                        events.begin() + std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(taken), 1));
    return batch.events.size();
  }

  [[nodiscard]] bool finished() override { return buffers_[collected_ % depth()]->finished(); }

  void collect(const Consumer& consume) override {
    const Batch& batch = batches_[collected_ % depth()];
    const View<Work> works = buffers_[collected_++ % depth()]->wait();
    for (size_t i = 0; i < batch.events.size(); ++i) {
      if (!batch.tooLarge && !device_.layout().ranOutOfRoom(works[i])) {
        consume(Layout::resultOf(works[i]));
        continue;
      }
      device_.withLargeBuffer([&](Buffer& large) {
        large.launch({&batch.events[i], 1}, kAllRoom);
        consume(Layout::resultOf(large.wait().front()));
      });
    }
  }

  std::vector<StageTime> profile(View<EventView> events, size_t batch) {
    std::vector<StageTime> times;
    for (const char* name : device_.stageNames()) times.push_back({name, 0});
    const auto timeSome = [&](Buffer& buffer, size_t most, float room) {
      const size_t taken = buffer.launch(events.first(std::min(most, events.size())), room);
      buffer.wait();
      if (taken > 0) buffer.profile(times);
      events = events.subspan(taken);
      return taken;
    };
    const auto count = static_cast<double>(std::max<size_t>(events.size(), 1));
    while (!events.empty()) {
      if (timeSome(*buffers_.front(), batch, room_) > 0) continue;
      device_.withLargeBuffer([&](Buffer& large) { timeSome(large, 1, kAllRoom); });
    }
    std::erase_if(times, [](const StageTime& time) { return time.microsecondsPerEvent == 0; });
    for (StageTime& time : times) time.microsecondsPerEvent /= count;
    return times;
  }

 private:
  struct Batch {
    std::vector<EventView> events;
    bool tooLarge = false;  ///< its one event did not fit the buffer
  };

  Device& device_;
  Buffers buffers_;
  std::vector<Batch> batches_;
  size_t launched_ = 0, collected_ = 0;
  float room_;
};

class DeviceEngine final : public Engine {
 public:
  DeviceEngine(std::unique_ptr<Device> device, Backend backend, std::string reason, float room)
      : device_(std::move(device)), backend_(backend), reason_(std::move(reason)) {
    for (size_t i = 0; i < device_->streamCount(); ++i) {
      streams_.push_back(std::make_unique<BufferedStream>(*device_, room));
    }
  }

  [[nodiscard]] Backend backend() const override { return backend_; }
  [[nodiscard]] std::string description() const override { return device_->description() + reason_; }
  [[nodiscard]] size_t maxBatch() const override { return device_->maxBatch(); }
  [[nodiscard]] std::span<const std::unique_ptr<Stream>> streams() override { return streams_; }

  std::vector<StageTime> profile(View<EventView> events, size_t batch) override {
    return dynamic_cast<BufferedStream&>(*streams_.front()).profile(events, std::max<size_t>(batch, 1));
  }

 private:
  std::unique_ptr<Device> device_;
  Backend backend_;
  std::string reason_;
  std::vector<std::unique_ptr<Stream>> streams_;
};

}  // namespace

std::unique_ptr<Engine> makeEngine(std::unique_ptr<Device> device, Backend backend, std::string reason, float room) {
  return std::make_unique<DeviceEngine>(std::move(device), backend, std::move(reason), room);
}

std::unique_ptr<Engine> makeEngine(const Detector& detector, const Settings& settings, const EngineOptions& options) {
  const bool automatic = options.backend == Backend::automatic;
  const std::string obstacle = options.backend == Backend::cpu ? "" : whyNoCuda();
  if (options.backend == Backend::cuda && !obstacle.empty()) {
    throw std::runtime_error("the cuda back end cannot start: " + obstacle);
  }
  if (options.backend == Backend::cpu || !obstacle.empty()) {
    return makeEngine(makeCpuDevice(detector, settings, options), Backend::cpu,
                      automatic ? " (no usable GPU: " + obstacle + ")" : "", options.room);
  }
  return makeEngine(makeCudaDevice(detector, settings, options), Backend::cuda, automatic ? " (a GPU was found)" : "",
                    options.room);
}

}  // namespace hairtrigger
