// The bytes of one message, wherever they live.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

namespace hairtrigger {

/// Copies share the bytes, which stay in place for as long as any copy lives.
struct Buffer {
  std::span<std::uint8_t> bytes;
  std::shared_ptr<void> owner;

  /// Uninitialised, and aligned for any scalar.
  static Buffer allocate(std::size_t size) {
    void* memory = ::operator new(size);
    return {{static_cast<std::uint8_t*>(memory), size}, {memory, [](void* block) { ::operator delete(block); }}};
  }

  static Buffer copyOf(std::span<const std::uint8_t> original) {
    Buffer copy = allocate(original.size());
    std::ranges::copy(original, copy.bytes.begin());
    return copy;
  }
};

}  // namespace hairtrigger
