// The CPU back end, for any kind of team: a thread runs one event at a time, on the caller's own copy of the input.
#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <list>

#include "kernels/device.hpp"
#include "kernels/stages.hpp"

namespace hairtrigger {

/// Hands out uninitialised memory, in huge pages where the system has them: the gains and an event's arrays span more
/// small pages than a core's TLB holds.
class HostMemory {
 public:
  /// At least `size` bytes; what was there may be lost.
  void* reserve(size_t size) {
    if (size >= size_) grow(size);
    fence(bytes_.get(), size, size_);
    return bytes_.get();
  }

 private:
  void grow(size_t size) {
    constexpr size_t kHugePage = size_t{2} << 20;
    const size_t alignment = size >= kHugePage / 2 ? kHugePage : Arena::kAlignment;
    const size_t roomy = (size + size / 4) / alignment * alignment + alignment;
    void* bytes = std::aligned_alloc(alignment, roomy);
    if (bytes == nullptr) throw std::bad_alloc();
    if (alignment == kHugePage) madvise(bytes, roomy, MADV_HUGEPAGE);  // only a hint
    bytes_.reset(bytes);
    size_ = roomy;
  }

  std::unique_ptr<void, decltype(&std::free)> bytes_{nullptr, &std::free};
  size_t size_ = 0;
};

template <class Team>
class HostBuffer final : public BatchBuffer, InputStore {
 public:
  HostBuffer(const Context& context, const Layout& layout) : context_(context), layout_(layout) {}

  size_t launch(View<EventView> events, float room) override {
    work_ = layout_.plan(events.front(), room);
    layout_.stage(events.front(), work_, *this);
    const auto place = [&](Arena arena) {
      layout_.placeArrays(work_, arena);
      layout_.placeOutput(work_, arena);
      return arena.used();
    };
    place(Arena(arrays_.reserve(place(Arena()))));
    forEachStage([&]<class S>(S /*stage*/, size_t /*index*/) { run<S>(); });
    return 1;
  }

  bool finished() override { return true; }
  View<Work> results() override { return {&work_, 1}; }

  void profile(std::span<StageTime> times) override {
    using Clock = std::chrono::steady_clock;
    forEachStage([&]<class S>(S /*stage*/, size_t index) {
      const auto start = Clock::now();
      run<S>();
      times[index].microsecondsPerEvent += std::chrono::duration<double, std::micro>(Clock::now() - start).count();
    });
  }

 private:
  /// Those that the event needs.
  template <class Visit>
  void forEachStage(Visit visit) {
    Stages::forEach([&]<class S>(S stage, size_t index) {
      if (Stages::isNeeded(index, work_.subdetectors(), context_)) visit(stage, index);
    });
  }

  template <class S>
  [[gnu::noinline, gnu::flatten]] void run() {
    const Work work = work_;  // a local copy, which the stage's writes cannot alias
    S::run(team_, *new (shared_.reserve(Stages::kSharedBytes)) typename S::Shared, context_, work);
  }

  const void* put(std::span<const std::byte> bytes, bool lasting) override {
    if (lasting) return bytes.data();
    return std::memcpy(passing_.reserve(bytes.size()), bytes.data(), bytes.size());
  }

  const Context& context_;
  const Layout& layout_;
  Team team_;
  Work work_{};
  HostMemory arrays_, shared_, passing_;
};

template <class Team>
class HostDevice final : public Device {
 public:
  HostDevice(const Detector& detector, const Settings& settings, size_t threads, bool keepHits)
      : context_(makeContext(detector, settings,
                             [this](const void* bytes, size_t size) {
                               void* table = tables_.emplace_back().reserve(size);
                               return size == 0 ? table : std::memcpy(table, bytes, size);
                             })),
        layout_(context_, detector.pixel, keepHits),
        threads_(threads) {}

  [[nodiscard]] std::string description() const override {
    return std::to_string(threads_) + (threads_ == 1 ? " CPU thread" : " CPU threads");
  }
  [[nodiscard]] size_t streamCount() const override { return threads_; }
  [[nodiscard]] size_t maxBatch() const override { return 1; }
  [[nodiscard]] const Layout& layout() const override { return layout_; }
  [[nodiscard]] View<const char*> stageNames() const override { return Stages::kNames; }

  Buffers makeBuffers() override {
    Buffers buffers;
    buffers.push_back(std::make_unique<HostBuffer<Team>>(context_, layout_));
    return buffers;
  }

  void withLargeBuffer(const std::function<void(BatchBuffer&)>& use) override { use(*makeBuffers().front()); }

 private:
  std::list<HostMemory> tables_;
  Context context_;
  Layout layout_;
  size_t threads_;
};

}  // namespace hairtrigger
