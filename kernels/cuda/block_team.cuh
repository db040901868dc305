// A team as a thread block. core/team.hpp says what each operation promises.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "kernels/core/team.hpp"

namespace hairtrigger {

template <uint32_t Threads>
class BlockTeam {
 public:
  using Real = float;

  /// This block is team `index` of the `count` that work on its event.
  __device__ BlockTeam(uint32_t index, uint32_t count) : index_(index), count_(count), nextTask_(index) {}

  template <class Body>
  __device__ __forceinline__ void forEach(uint32_t count, Body body) {
#pragma unroll 1
    for (uint32_t i = threadIdx.x; i < count; i += Threads) body(i);
    __syncthreads();
  }

  template <class Body>
  __device__ __forceinline__ void forShare(uint32_t count, Body body) {
#pragma unroll 1
    for (uint32_t i = index_ * Threads + threadIdx.x; i < count; i += count_ * Threads) body(i);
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

  __device__ uint32_t agree(const uint32_t& value) {
    const uint32_t seen = value;
    __syncthreads();
    return seen;
  }

  __device__ uint32_t scan(uint32_t* counts, uint32_t size) {
    using Scan = cub::BlockScan<uint32_t, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
    constexpr uint32_t kEach = 4;
    __shared__ typename Scan::TempStorage storage;
    uint32_t total = 0;
    for (uint32_t tile = 0; tile <= size; tile += Threads * kEach) {
      const uint32_t first = tile + threadIdx.x * kEach;
      uint32_t own[kEach];
      for (uint32_t i = 0; i < kEach; ++i) own[i] = first + i < size ? counts[first + i] : 0;
      uint32_t sum = 0;
      Scan(storage).ExclusiveSum(own, own, sum);
      for (uint32_t i = 0; i < kEach; ++i) {
        if (first + i <= size) counts[first + i] = total + own[i];
      }
      total += sum;
      __syncthreads();
    }
    return total;
  }

  template <class T>
  __device__ void addUp(T& total, uint32_t amount) {
    using Reduce = cub::WarpReduce<uint32_t>;
    __shared__ typename Reduce::TempStorage storage[Threads / 32];
    const uint32_t sum = Reduce(storage[threadIdx.x / 32]).Sum(amount);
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

  __device__ static uint32_t exchange(uint32_t& target, uint32_t value) { return atomicExch(&target, value); }
  __device__ static uint32_t replaceIf(uint32_t& target, uint32_t expected, uint32_t value) {
    return atomicCAS(&target, expected, value);
  }
  __device__ static void lower(uint32_t& target, uint32_t value) { atomicMin(&target, value); }
  __device__ static void lower(uint64_t& target, uint64_t value) { atomicMin(wide(target), value); }
  __device__ static void raise(uint32_t& target, uint32_t value) { atomicMax(&target, value); }
  __device__ static void setBits(uint32_t& target, uint32_t bits) { atomicOr(&target, bits); }

  template <class T>
  __device__ static T peek(const T& target) {
    return *static_cast<const volatile T*>(&target);
  }

 private:
  __device__ static unsigned long long* wide(uint64_t& value) { return reinterpret_cast<unsigned long long*>(&value); }

  uint32_t index_, count_, nextTask_;
};

}  // namespace hairtrigger
