// Real conditions and events, which are too large for the repository. Tests that need them skip without them.
#pragma once

#include <cstdlib>
#include <filesystem>

namespace hairtrigger {

/// A path under $HAIRTRIGGER_SHARED, or else under the folder `shared` beside the repository.
inline std::filesystem::path sharedPath(const std::filesystem::path& relative) {
  const char* chosen = std::getenv("HAIRTRIGGER_SHARED");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  return (chosen != nullptr ? chosen : HAIRTRIGGER_SOURCE_DIR "/../shared") / relative;
}

}  // namespace hairtrigger
