// A folder of recordings that stays below a set size.
#pragma once

#include <map>
#include <mutex>

#include "monitoring/rate_limit.hpp"
#include "protocol/recording.hpp"

namespace hairtrigger {

/// Files are named by the time of their first message, and by its tag. An operator may move or delete any, at any time.
class Store {
 public:
  enum class WhenFull : bool { refuse, deleteOldest };

  Store(std::filesystem::path folder, size_t capacity, WhenFull whenFull)
      : folder_(std::move(folder)), capacity_(capacity), whenFull_(whenFull) {}

  /// False if the message could not be kept; the log then says why. Any thread may call. A tag
  /// starts with a hyphen, and has files of its own.
  bool keep(std::string_view topic, const Buffer& message, std::string_view detector, const std::string& tag = {});

  /// What the folder holds, as of at most a second ago, and all that was kept since.
  std::map<std::string, size_t> bytesByTag();

  [[nodiscard]] size_t capacity() const { return capacity_; }

 private:
  struct File {
    std::optional<RecordingWriter> writer;
    std::filesystem::path path;
    std::string detector;
    bool blank = false;  ///< it has no whole message
  };

  /// Returns the size of each file, oldest first.
  std::map<std::filesystem::path, size_t> recount();
  [[nodiscard]] size_t used() const;
  void makeRoom(size_t bytes);
  void write(std::string_view topic, const Buffer& message, std::string_view detector, const std::string& tag);
  void abandonFile(const std::string& tag);

  std::filesystem::path folder_;
  size_t capacity_;
  WhenFull whenFull_;

  std::mutex mutex_;
  std::map<std::string, File> open_;  ///< by tag
  std::map<std::string, size_t> bytesByTag_;
  RateLimit recount_{std::chrono::seconds(1)};
  RateLimit retry_{std::chrono::seconds(1)};
  bool failing_ = false;
  RateLimit log_{std::chrono::seconds(60)};
};

}  // namespace hairtrigger
