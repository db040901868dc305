// Lays out arrays in one block of memory, which may be a device's: nothing here touches it.
#pragma once

#include <utility>

#include "kernels/core/fence.hpp"
#include "kernels/core/types.hpp"

namespace hairtrigger {

template <size_t Alignment>
class AlignedArena {
 public:
  static constexpr size_t kAlignment = Alignment;

  /// Without a block, an arena only measures what is placed.
  HOST_DEVICE explicit AlignedArena(void* block = nullptr) : block_(static_cast<std::byte*>(block)) {}

  template <class T>
  HOST_DEVICE static constexpr size_t bytesFor(size_t count) {
    return (count * sizeof(T) + Alignment - 1) / Alignment * Alignment;
  }

  /// Needs a block. With a test for one, nvcc would no longer know which kind of memory the array is in.
  template <class T>
  HOST_DEVICE T* take(size_t count) {
    return reinterpret_cast<T*>(block_ + std::exchange(used_, used_ + bytesFor<T>(count)));
  }

  template <class... T>
  void place(size_t count, T*&... arrays) {
    (placeOne(count, arrays), ...);
  }

  template <class Columns>
  void placeColumns(size_t rows, Columns& columns) {
    forEachColumn([&](const char*, auto*& column) { place(rows, column); }, columns);
  }

  [[nodiscard]] size_t used() const { return used_; }

 private:
  template <class T>
  void placeOne(size_t count, T*& array) {
    const size_t reserved = bytesFor<T>(count) + kFenceBytes;
    if (block_ != nullptr) {
      array = reinterpret_cast<T*>(block_ + used_);
      fence(array, count * sizeof(T), reserved);
    }
    used_ += reserved;
  }

  std::byte* block_;
  size_t used_ = 0;
};

/// Each array starts on a cache line of the GPU.
using Arena = AlignedArena<128>;

}  // namespace hairtrigger
