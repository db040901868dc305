// A device that batches as a GPU does, computes on the CPU, and fails when it is told to.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "kernels/device.hpp"

namespace hairtrigger {

enum class Mishap : uint8_t {
  none,
  launchError,
  runError,
  hang,   ///< no batch finishes
  stuck,  ///< a call into the driver does not return
};

class FaultyDevice final : public Device {
 public:
  using Fate = std::function<Mishap()>;  ///< asked at each launch

  static std::unique_ptr<Engine> engine(const Detector& detector, const Settings& settings,
                                        const EngineOptions& options, Fate fate) {
    return makeEngine(std::make_unique<FaultyDevice>(makeCpuDevice(detector, settings, options), std::move(fate)),
                      Backend::cuda, "", options);
  }

  FaultyDevice(std::unique_ptr<Device> cpu, Fate fate) : cpu_(std::move(cpu)), fate_(std::move(fate)) {}

  [[nodiscard]] std::string description() const override { return "a faulty device"; }
  [[nodiscard]] size_t streamCount() const override { return 2; }
  [[nodiscard]] size_t maxBatch() const override { return 3; }
  [[nodiscard]] const Layout& layout() const override { return cpu_->layout(); }
  [[nodiscard]] View<const char*> stageNames() const override { return {}; }

  Buffers makeBuffers() override {
    Buffers buffers;
    for (int i = 0; i < 2; ++i) buffers.push_back(std::make_unique<Batch>(*this));
    return buffers;
  }

  void withLargeBuffer(const std::function<void(BatchBuffer&)>& use) override {
    const std::scoped_lock lock(largeInUse_);
    Batch large(*this);
    use(large);
  }

 private:
  class Batch final : public BatchBuffer {
   public:
    explicit Batch(FaultyDevice& device) : device_(device) {
      while (slots_.size() < device.maxBatch()) slots_.push_back(std::move(device.cpu_->makeBuffers().front()));
    }

    size_t launch(View<EventView> events, float room) override {
      mishap_ = device_.fate_();
      if (mishap_ == Mishap::launchError) throw DeviceFault("a launch failed");
      if (mishap_ == Mishap::stuck) std::this_thread::sleep_for(std::chrono::hours(1));
      works_.clear();
      for (size_t i = 0; i < std::min(events.size(), slots_.size()); ++i) {
        slots_[i]->launch(events.subspan(i), room);
        works_.push_back(slots_[i]->results().front());
      }
      return works_.size();
    }

    bool finished() override { return mishap_ != Mishap::hang; }

    View<Work> results() override {
      if (mishap_ == Mishap::runError) throw DeviceFault("an illegal memory access");
      return works_;
    }

    void profile(std::span<StageTime> /*times*/) override {}

   private:
    FaultyDevice& device_;
    Buffers slots_;
    std::vector<Work> works_;
    Mishap mishap_ = Mishap::none;
  };

  std::unique_ptr<Device> cpu_;
  Fate fate_;
  std::mutex largeInUse_;
};

}  // namespace hairtrigger
