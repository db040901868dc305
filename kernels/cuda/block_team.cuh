// A team as a thread block. core/team.hpp says what each operation promises.
#pragma once

#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "kernels/core/team.hpp"
#include "kernels/cuda/architecture.cuh"

namespace hairtrigger {

template <uint32_t Threads>
class BlockTeam {
 public:
  using Real = float;
  static constexpr size_t kMostSharedBytes = kCompiledFor.sharedBytes;

  /// This block is team `index` of the `count` that work on its event.
  __device__ BlockTeam(uint32_t index, uint32_t count) : index_(index), count_(count), nextTask_(index) {}

  __device__ uint32_t teams() const { return count_; }

  template <class Body>
  __device__ __forceinline__ void forEach(uint32_t count, Body body) {
    loop(threadIdx.x, Threads, count, body);
    __syncthreads();
  }

  template <class First, class... Later>
  __device__ __forceinline__ void forEachInSteps(uint32_t count, First first, Later... later) {
    forEach(count, [&](uint32_t i) { takeSteps(i, first(i), later...); });
  }

  template <class Body>
  __device__ __forceinline__ void forShare(uint32_t count, Body body) {
    // Warps are dealt to the teams in turn, so that a short loop spreads over many multiprocessors.
    loop((threadIdx.x / 32 * count_ + index_) * 32 + threadIdx.x % 32, count_ * Threads, count, body);
  }

  /// Successive calls deal on from where the last stopped.
  template <class Body>
  __device__ __forceinline__ void forTasks(uint32_t count, Body body) {
    for (; nextTask_ < count; nextTask_ += count_) body(nextTask_);
    nextTask_ -= count;
  }

  template <class Body>
  __device__ __forceinline__ void once(Body body) {
    if (threadIdx.x == 0) body();
    __syncthreads();
  }

  __device__ void wait() { __syncthreads(); }

  __device__ uint32_t agree(const uint32_t& value) {
    const uint32_t seen = value;
    __syncthreads();
    return seen;
  }

  __device__ __forceinline__ uint32_t scan(uint32_t* counts, uint32_t size) {
    return scan(
        size + 1, [=](uint32_t i) { return i < size ? counts[i] : 0; },
        [=](uint32_t i, uint32_t before) { counts[i] = before; });
  }

  template <class CountOf, class Store>
  __device__ __forceinline__ uint32_t scan(uint32_t size, CountOf countOf, Store store) {
    // An odd share keeps the threads on different banks of shared memory.
    const uint32_t share = (size + Threads - 1) / Threads | 1;
    const uint32_t first = threadIdx.x * share;
    const uint32_t end = min(first + share, size);
    uint32_t sum = 0;
#pragma unroll 1
    for (uint32_t i = first; i < end; ++i) sum += countOf(i);
    const uint32_t total = scanMembers(sum);
#pragma unroll 1
    for (uint32_t i = first; i < end; ++i) {
      const uint32_t count = countOf(i);
      store(i, sum);
      sum += count;
    }
    __syncthreads();
    return total;
  }

  template <class T, class Amount>
  __device__ void addUp(T& total, Amount amount) {
    using Reduce = cub::WarpReduce<Amount>;
    __shared__ typename Reduce::TempStorage storage[Threads / 32];
    const Amount sum = Reduce(storage[threadIdx.x / 32]).Sum(amount);
    if (threadIdx.x % 32 == 0 && sum != 0) add(total, T{sum});
  }

  __device__ static uint32_t add(uint32_t& target, uint32_t amount) { return atomicAdd(&target, amount); }
  __device__ static uint64_t add(uint64_t& target, uint64_t amount) { return atomicAdd(wide(target), amount); }

  /// One atomic operation serves all threads of the warp that get here together.
  __device__ static uint32_t append(uint32_t& count) {
    const uint32_t together = __activemask();
    const uint32_t before = __popc(together & ((1U << threadIdx.x % 32) - 1));
    const uint32_t first = before == 0 ? atomicAdd(&count, __popc(together)) : 0;
    return __shfl_sync(together, first, __ffs(together) - 1) + before;
  }

  __device__ static void appendIf(bool condition, uint32_t& count, uint32_t* list, uint32_t item) {
    if (condition) list[append(count)] = item;
  }
  __device__ static void pushIf(bool condition, uint32_t& head, uint32_t& link, uint32_t item) {
    if (condition) link = exchange(head, item);
  }
  __device__ static uint32_t exchange(uint32_t& target, uint32_t value) { return atomicExch(&target, value); }
  __device__ static uint32_t replaceIf(uint32_t& target, uint32_t expected, uint32_t value) {
    return atomicCAS(&target, expected, value);
  }
  __device__ static void lower(uint32_t& target, uint32_t value) { atomicMin(&target, value); }
  __device__ static void lower(uint64_t& target, uint64_t value) { atomicMin(wide(target), value); }
  __device__ static void raise(uint32_t& target, uint32_t value) { atomicMax(&target, value); }
  __device__ static uint32_t setBits(uint32_t& target, uint32_t bits) { return atomicOr(&target, bits); }

  __device__ static void poke(uint32_t& target, uint32_t value) { atomicExch(&target, value); }
  template <class T>
  __device__ static T peek(const T& target) {
    return *static_cast<const volatile T*>(&target);
  }

 private:
  /// Replaces each member's value by the sum of those before it, and returns the total. CUB's block scan, which has
  /// each thread add up the warps' totals alone, takes four times the instructions in a large block.
  __device__ static uint32_t scanMembers(uint32_t& value) {
    using Scan = cub::WarpScan<uint32_t>;
    __shared__ typename Scan::TempStorage storage[Threads / 32];
    __shared__ uint32_t warpTotals[Threads / 32];
    const uint32_t warp = threadIdx.x / 32;
    const uint32_t lane = threadIdx.x % 32;
    Scan scan(storage[warp]);
    uint32_t total = 0;
    scan.ExclusiveSum(value, value, total);
    if (lane == 0) warpTotals[warp] = total;
    __syncthreads();
    uint32_t before = 0;
    scan.ExclusiveSum(lane < Threads / 32 ? warpTotals[lane] : 0, before, total);
    value += scan.Broadcast(before, warp);
    return total;
  }

  /// A warp's threads meet after each item. Left alone they drift apart, and soon run a few at a time.
  template <class Body>
  __device__ __forceinline__ static void loop(uint32_t first, uint32_t stride, uint32_t count, Body body) {
#pragma unroll 1
    for (uint32_t i = first; i - threadIdx.x % 32 < count; i += stride) {
      if (i < count) body(i);
      __syncwarp();
    }
  }

  __device__ static unsigned long long* wide(uint64_t& value) { return reinterpret_cast<unsigned long long*>(&value); }

  uint32_t index_, count_, nextTask_;
};

}  // namespace hairtrigger
