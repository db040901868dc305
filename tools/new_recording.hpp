// How a subcommand starts a recording: it overwrites nothing unasked.
#pragma once

#include "config/config.hpp"
#include "protocol/draft.hpp"
#include "protocol/recording.hpp"

namespace hairtrigger {

inline constexpr const char* kForceHelp = "Overwrite the recording if it exists";

inline IfExists checkNewRecording(const std::filesystem::path& path, bool force) {
  if (path == kStandardOutput) {
    if (isatty(STDOUT_FILENO) != 0) throw ConfigError("a recording is not text; redirect the output, or name a file");
  } else if (!force && exists(path)) {
    throw ConfigError(path.string() + " exists; --force overwrites it");
  }
  return force ? IfExists::replace : IfExists::refuse;
}

/// It takes its name when it is finished.
class NewRecording : private Draft, public RecordingWriter {
 public:
  NewRecording(const std::filesystem::path& file, std::string_view detector, bool force)
      : Draft(file, checkNewRecording(file, force)), RecordingWriter(path(), detector, IfExists::replace) {}

  void finish() { commit(); }
};

}  // namespace hairtrigger
