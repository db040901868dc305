// Stages a batch in pinned memory, runs it on a lane, and holds its results.
#pragma once

#include <algorithm>

#include "kernels/cuda/lane.cuh"
#include "kernels/device.hpp"

namespace hairtrigger {

class PinnedBuffer final : public BatchBuffer, InputStore {
 public:
  PinnedBuffer(std::shared_ptr<Lane> lane, const Layout& layout) : lane_(std::move(lane)), layout_(layout) {}
  ~PinnedBuffer() override { cudaStreamSynchronize(lane_->stream.get()); }

  size_t launch(View<EventView> events, float room) override {
    const BatchSize& size = lane_->size;
    Arena arrays(lane_->arrays.get());
    Arena output(output_.get());
    staged_ = Arena(input_.get());
    const size_t most = std::min(events.size(), size.events);
    auto* header = staged_.take<BatchHeader>(1);
    auto* works = staged_.take<Work>(most);
    uint32_t count = 0;
    present_ = 0;
    for (; count < most; ++count) {
      Work work = layout_.plan(events[count], room);
      layout_.placeArrays(work, arrays);
      layout_.placeOutput(work, output);
      if (staged_.used() + layout_.inputBytes(work) > size.input || arrays.used() > size.arrays ||
          output.used() > size.output) {
        break;
      }
      layout_.stage(events[count], work, *this);
      works[count] = work;
      present_ |= work.subdetectors();
    }
    works_ = {works, count};
    if (count == 0) return 0;
    header->events = {count};
    cudaStream_t stream = lane_->stream.get();
    check(cudaMemcpyAsync(lane_->input.get(), input_.get(), staged_.used(), cudaMemcpyHostToDevice, stream),
          "copying a batch in");
    check(cudaGraphLaunch(lane_->graphs[present_].get(), stream), "launching a batch");
    check(cudaEventRecord(done_.get(), stream), "launching a batch");
    return count;
  }

  bool finished() override { return cudaEventQuery(done_.get()) != cudaErrorNotReady; }

  View<Work> results() override {
    check(cudaEventSynchronize(done_.get()), "running a batch");
    return works_;
  }

  void profile(std::span<StageTime> times) override {
    cudaStream_t stream = lane_->stream.get();
    const auto needed = [&](size_t stage) { return isNeeded(stage, present_, *lane_->plan.hostContext); };
    std::vector<CudaEvent> marks;
    for (size_t i = 0; i <= times.size(); ++i) marks.push_back(cudaEvent(cudaEventDefault));
    // The graph keeps the GPU busy while the host queues the launches, so that none of them waits for the host.
    check(cudaGraphLaunch(lane_->graphs[present_].get(), stream), "timing");
    for (size_t stage = 0; stage <= times.size(); ++stage) {
      check(cudaEventRecord(marks[stage].get(), stream), "timing");
      if (stage < times.size() && needed(stage)) launchStage(stage, lane_->plan, stream);
    }
    check(cudaStreamSynchronize(stream), "timing");
    for (size_t stage = 0; stage < times.size(); ++stage) {
      if (!needed(stage)) continue;
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, marks[stage].get(), marks[stage + 1].get()), "timing");
      times[stage].microsecondsPerEvent += 1000. * milliseconds;
    }
  }

 private:
  const void* put(std::span<const std::byte> bytes, bool /*lasting*/) override {
    auto* copy = staged_.take<std::byte>(bytes.size());
    std::copy(bytes.begin(), bytes.end(), copy);
    return lane_->input.get() + (copy - input_.get());
  }

  std::shared_ptr<Lane> lane_;
  const Layout& layout_;
  PinnedMemory input_ = pinnedMemory(lane_->size.input);
  PinnedMemory output_ = pinnedMemory(lane_->size.output);
  CudaEvent done_ = cudaEvent(cudaEventDisableTiming);
  Arena staged_;
  View<Work> works_;
  uint32_t present_ = 0;  ///< the Subdetectors of the batch
};

}  // namespace hairtrigger
