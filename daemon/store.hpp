// A folder of recordings that stays below a set size.
#pragma once

#include <mutex>

#include "monitoring/rate_limit.hpp"
#include "protocol/recording.hpp"

namespace hairtrigger {

/// Files are named by the time of their first message. An operator may move or delete any, at any time.
class Store {
 public:
  enum class WhenFull : bool { refuse, deleteOldest };

  Store(std::filesystem::path folder, size_t capacity, WhenFull whenFull)
      : folder_(std::move(folder)), capacity_(capacity), whenFull_(whenFull) {}

  /// False if the message could not be kept; the log then says why. Any thread may call.
  bool keep(std::string_view topic, const Buffer& message, std::string_view detector);

 private:
  void makeRoom(size_t bytes);
  void write(std::string_view topic, const Buffer& message, std::string_view detector);
  void abandonFile();

  std::filesystem::path folder_;
  size_t capacity_;
  WhenFull whenFull_;

  std::mutex mutex_;
  std::optional<RecordingWriter> writer_;
  std::filesystem::path file_;
  std::string detector_;  ///< of the file
  bool blank_ = false;    ///< the file has no whole message
  size_t used_ = 0;       ///< by the whole folder
  RateLimit recount_{std::chrono::seconds(1)};
  RateLimit retry_{std::chrono::seconds(1)};
  bool failing_ = false;
  RateLimit log_{std::chrono::seconds(60)};
};

}  // namespace hairtrigger
