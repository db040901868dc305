// A file being written, whose errors name the file and the cause.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <memory>
#include <system_error>

namespace hairtrigger {

inline constexpr std::string_view kRecordingMagic = "HTRGFILE";

enum class IfExists : uint8_t { refuse, replaceUnlessRecording, replace };

/// As the name of an output.
inline constexpr std::string_view kStandardOutput = "-";

/// Throws std::invalid_argument if the file is there and may not be replaced.
inline void spare(const std::filesystem::path& path, IfExists ifExists) {
  if (ifExists == IfExists::replace || !exists(path)) return;
  if (ifExists == IfExists::refuse) throw std::invalid_argument(path.string() + " exists");
  std::string start(kRecordingMagic.size(), '\0');
  if (is_regular_file(path)) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start == kRecordingMagic)
    throw std::invalid_argument(path.string() + " is a recording, and would be overwritten");
}

class OutputFile {
 public:
  OutputFile(const std::filesystem::path& path, IfExists ifExists) : path_(path) {
    if (ifExists == IfExists::replaceUnlessRecording) spare(path, ifExists);
    const char* mode = ifExists == IfExists::refuse ? "wbx" : "wb";
    file_.reset(path == kStandardOutput ? fdopen(dup(STDOUT_FILENO), "wb") : std::fopen(path.c_str(), mode));
    check(file_ != nullptr);
  }

  void write(const void* bytes, size_t size) { check(size == 0 || std::fwrite(bytes, size, 1, file_.get()) == 1); }
  void write(std::string_view text) { write(text.data(), text.size()); }
  void seek(int origin) { check(std::fseek(file_.get(), 0, origin) == 0); }

  /// Call this last: the destructor cannot report a full disk.
  void flush() { check(std::fflush(file_.get()) == 0); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  void check(bool ok) const {
    if (ok) return;
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), "cannot write " + path_.string());
  }

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, &std::fclose};
};

}  // namespace hairtrigger
