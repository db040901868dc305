// How a subcommand starts a recording: it overwrites nothing unasked.
#pragma once

#include "config/config.hpp"
#include "protocol/recording.hpp"

namespace hairtrigger {

inline constexpr const char* kForceHelp = "Overwrite the recording if it exists";

inline void checkNewRecording(const std::filesystem::path& path, bool force) {
  if (!force && exists(path)) throw ConfigError(path.string() + " exists; --force overwrites it");
}

inline RecordingWriter newRecording(const std::filesystem::path& path, std::string_view detector, bool force) {
  checkNewRecording(path, force);
  return {path, detector, force ? IfExists::replace : IfExists::refuse};
}

}  // namespace hairtrigger
