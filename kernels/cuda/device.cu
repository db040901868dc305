// The CUDA back end: sizes its memory to the card, and gives each stream a lane and two pinned buffers.
#include <mutex>

#include "kernels/cuda/pinned_buffer.cuh"

namespace hairtrigger {
namespace {

/// `events` times what the plan needs.
BatchSize sizeFor(const Layout& layout, Work plan, size_t events) {
  Arena arrays;
  Arena output;
  layout.placeArrays(plan, arrays);
  layout.placeOutput(plan, output);
  const size_t header = sizeof(BatchHeader) + Arena::bytesFor<Work>(events);
  return {events, header + events * layout.inputBytes(plan), events * arrays.used(), events * output.used()};
}

cudaDeviceProp currentGpu() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0), "reading the GPU's properties");
  return properties;
}

/// Refuses at once, rather than after pinning gigabytes for the first streams.
void requireFree(size_t bytes) {
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the GPU's free memory");
  if (bytes <= free) return;
  throw DeviceFault("the engine needs " + std::to_string((bytes >> 20) + 1) + " MiB in all on the GPU, and " +
                    std::to_string(free >> 20) + " MiB are free (lower engine.streams or engine.max_batch)");
}

/// Enough digis to fill the card: on an H100, 24 events at pile-up 50.
size_t defaultBatch(const cudaDeviceProp& gpu, const MemorySettings& memory) {
  constexpr size_t kDigisPerMultiprocessor = 13'000;
  return std::clamp<size_t>(gpu.multiProcessorCount * kDigisPerMultiprocessor / memory.digis, 8, 32);
}

class CudaDevice final : public Device {
 public:
  CudaDevice(const Detector& detector, const Settings& settings, const EngineOptions& options)
      : context_(
            makeContext(detector, settings, [this](const void* bytes, size_t size) { return upload(bytes, size); })),
        layout_(context_, detector.pixel, options.keepHits),
        streams_(options.streams != 0 ? options.streams : std::clamp<size_t>(allowedCores() * 3 / 8, 2, 6)),
        maxBatch_(options.maxBatch != 0 ? options.maxBatch : defaultBatch(gpu_, settings.memory)) {
    const BatchSize largest = sizeFor(layout_, layout_.largestPlan(), 1);
    requireFree(largest.deviceBytes() + streams_ * streamSize().deviceBytes());
    large_ = std::make_unique<PinnedBuffer>(makeLane(largest), layout_);
    // A copy from pageable memory may return before it lands, and our streams do not wait for the default one.
    check(cudaDeviceSynchronize(), "uploading the conditions");
  }

  [[nodiscard]] std::string description() const override {
    return std::string(gpu_.name) + ", " + std::to_string(streams_) + " streams, batches of up to " +
           std::to_string(maxBatch_);
  }
  [[nodiscard]] size_t streamCount() const override { return streams_; }
  [[nodiscard]] size_t maxBatch() const override { return maxBatch_; }
  [[nodiscard]] const Layout& layout() const override { return layout_; }
  [[nodiscard]] View<const char*> stageNames() const override { return kernelNames(); }

  [[nodiscard]] DeviceMemory memory() const override {
    size_t free = 0;
    size_t total = 0;
    return cudaMemGetInfo(&free, &total) == cudaSuccess ? DeviceMemory{total - free, total} : DeviceMemory{};
  }

  Buffers makeBuffers() override {
    const std::shared_ptr<Lane> lane = makeLane(streamSize());
    Buffers buffers;
    for (int i = 0; i < 2; ++i) buffers.push_back(std::make_unique<PinnedBuffer>(lane, layout_));
    return buffers;
  }

  void withLargeBuffer(const std::function<void(BatchBuffer&)>& use) override {
    const std::scoped_lock lock(largeInUse_);
    use(*large_);
  }

 private:
  [[nodiscard]] BatchSize streamSize() const {
    // Even a batch of one has room for a large event, up to this many times the usual size.
    constexpr size_t kLargeEvent = 16;
    const Settings& settings = context_.settings;
    const size_t least = std::min<size_t>(settings.limits.digis / settings.memory.digis + 2, kLargeEvent);
    BatchSize size = sizeFor(layout_, layout_.usualPlan(), std::max(maxBatch_, least));
    size.events = maxBatch_;
    return size;
  }

  const void* upload(const void* bytes, size_t size) {
    std::byte* copy = tables_.emplace_back(deviceMemory(size)).get();
    if (size > 0) check(cudaMemcpy(copy, bytes, size, cudaMemcpyHostToDevice), "uploading the conditions");
    return copy;
  }

  std::shared_ptr<Lane> makeLane(const BatchSize& size) const {
    return std::make_shared<Lane>(size, context_, deviceContext_, gpu_.multiProcessorCount);
  }

  cudaDeviceProp gpu_ = currentGpu();
  std::vector<CudaMemory> tables_;
  Context context_;
  const Context* deviceContext_ = static_cast<const Context*>(upload(&context_, sizeof(context_)));
  Layout layout_;
  size_t streams_, maxBatch_;
  std::mutex largeInUse_;
  std::unique_ptr<BatchBuffer> large_;
};

}  // namespace

std::string whyNoCuda() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) return "no NVIDIA driver is installed";
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) status = checkKernels();
  return status == cudaSuccess ? "" : cudaGetErrorString(status);
}

std::unique_ptr<Device> makeCudaDevice(const Detector& detector, const Settings& settings,
                                       const EngineOptions& options) {
  return std::make_unique<CudaDevice>(detector, settings, options);
}

}  // namespace hairtrigger
