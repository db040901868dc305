#include "daemon/store.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <map>
#include <utility>

#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;

constexpr size_t kFramingBytes = 256;  // more than a file's header, a record's and a topic
constexpr size_t kFilesWhenRotating = 16;

std::string freshName() {
  const auto now = std::chrono::system_clock::now();
  return fmt::format("{:%Y%m%dT%H%M%S}.{:06}Z-{}.rec", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch() / std::chrono::microseconds(1) % 1'000'000, getpid());
}

}  // namespace

bool Store::keep(std::string_view topic, const Buffer& message, std::string_view detector) {
  const std::scoped_lock lock(mutex_);
  if (!retry_.allow() && failing_) return false;
  try {
    makeRoom(message.bytes.size() + kFramingBytes);
    write(topic, message, detector);
    failing_ = false;
  } catch (const std::runtime_error& error) {
    if (log_.allow()) logError(fmt::format("'{}' messages are not being kept on disk: {}", topic, error.what()));
    failing_ = true;
    abandonFile();
  }
  return !failing_;
}

void Store::makeRoom(size_t bytes) {
  if (!recount_.allow() && used_ + bytes <= capacity_) {
    used_ += bytes;
    return;
  }
  create_directories(folder_);
  std::map<fs::path, size_t> files;  // oldest first
  used_ = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    std::error_code gone;
    const size_t size = entry.file_size(gone);
    if (!gone && entry.path().extension() == ".rec") used_ += files[entry.path()] = size;
  }
  for (const auto& [file, size] : files) {
    if (whenFull_ == WhenFull::refuse || used_ + bytes <= capacity_) break;
    remove(file);
    used_ -= size;
  }
  if (used_ + bytes > capacity_) throw std::runtime_error(folder_.string() + " is full; move its files away");
  used_ += bytes;
}

void Store::write(std::string_view topic, const Buffer& message, std::string_view detector) {
  const bool goesOn = writer_ && detector == detector_ && exists(file_) &&
                      (whenFull_ == WhenFull::refuse || file_size(file_) < capacity_ / kFilesWhenRotating);
  if (!goesOn) {
    create_directories(folder_);
    file_ = folder_ / freshName();
    detector_ = detector;
    blank_ = true;
    writer_.emplace(file_, detector, IfExists::refuse);
    if (whenFull_ == WhenFull::refuse) logWarning(fmt::format("keeping '{}' messages in {}", topic, file_.string()));
  }
  writer_->write(topic, message, std::chrono::system_clock::now().time_since_epoch());
  blank_ = false;
}

/// A torn message would swallow those written after it.
void Store::abandonFile() {
  writer_.reset();
  std::error_code ignored;
  if (std::exchange(blank_, false)) remove(file_, ignored);
}

}  // namespace hairtrigger
