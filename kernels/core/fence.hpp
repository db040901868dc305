// Arrays share one allocation, so ASan must be told where each ends. Only the build with the fuzzers does that.
#pragma once

#include <cstddef>

#ifdef HAIRTRIGGER_FUZZ
#include <sanitizer/asan_interface.h>
#endif

namespace hairtrigger {

#ifdef HAIRTRIGGER_FUZZ
inline constexpr std::size_t kFenceBytes = 128;

/// Of the `reserved` bytes, only the first `used` may be touched.
inline void fence(void* start, std::size_t used, std::size_t reserved) {
  ASAN_UNPOISON_MEMORY_REGION(start, used);
  ASAN_POISON_MEMORY_REGION(static_cast<std::byte*>(start) + used, reserved - used);
}
#else
inline constexpr std::size_t kFenceBytes = 0;
inline void fence(void* /*start*/, std::size_t /*used*/, std::size_t /*reserved*/) {}
#endif

}  // namespace hairtrigger
