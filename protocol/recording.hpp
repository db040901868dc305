// Recordings: a header, then messages, each with its topic, arrival time and checksum. See docs/protocol.md.
#pragma once

#include "protocol/input.hpp"
#include "protocol/output_file.hpp"

namespace hairtrigger {

/// By its first bytes, of which it needs this many to know one whose magic number is damaged.
inline constexpr size_t kTellingBytes = 132;
bool looksLikeRecording(std::string_view start);

std::unique_ptr<Reader> openRecording(const std::filesystem::path& path, const DamageHandler& onDamage);

/// Each message is with the operating system by the time that write returns. Failures throw std::system_error.
class RecordingWriter {
 public:
  RecordingWriter(const std::filesystem::path& path, std::string_view detector, IfExists ifExists);

  /// Rewrites the header, for a writer that learns the detector from its first message. A pipe has no way back.
  void setDetector(std::string_view detector);

  void write(std::string_view topic, const Buffer& message, std::chrono::nanoseconds arrival = {});

 private:
  void writeHeader(std::string_view detector);

  OutputFile file_;
  uint64_t messages_ = 0;
};

}  // namespace hairtrigger
