// Lays out arrays in one block of memory, which may be a device's: nothing here touches it.
#pragma once

#include "kernels/core/types.hpp"

namespace hairtrigger {

class Arena {
 public:
  static constexpr size_t kAlignment = 128;

  /// Without a block, an arena only measures.
  HOST_DEVICE explicit Arena(void* block = nullptr) : start_(reinterpret_cast<uintptr_t>(block)) {}

  template <class T>
  HOST_DEVICE void take(T*& array, size_t count) {
    array = reinterpret_cast<T*>(start_ + used_);  // NOLINT(performance-no-int-to-ptr): the block may be null
    used_ += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
  }

  [[nodiscard]] HOST_DEVICE size_t used() const { return used_; }

 private:
  uintptr_t start_;
  size_t used_ = 0;
};

}  // namespace hairtrigger
