#include "daemon/store.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include "monitoring/log.hpp"

namespace hairtrigger {
namespace {

namespace fs = std::filesystem;

constexpr size_t kFramingBytes = 256;  // more than a file's header, a record's and a topic
constexpr size_t kFilesWhenRotating = 16, kMaxOpenFiles = 64;

/// TIME-PID, then the tag.
std::string freshName(std::string_view tag) {
  const auto now = std::chrono::system_clock::now();
  return fmt::format("{:%Y%m%dT%H%M%S}.{:06}Z-{}{}.rec", fmt::gmtime(std::chrono::system_clock::to_time_t(now)),
                     now.time_since_epoch() / std::chrono::microseconds(1) % 1'000'000, getpid(), tag);
}

std::string tagOf(const fs::path& file) {
  const std::string name = file.stem();
  return name.substr(std::min(name.find('-', name.find('-') + 1), name.size()));
}

}  // namespace

bool Store::keep(std::string_view topic, const Buffer& message, std::string_view detector, const std::string& tag) {
  const std::scoped_lock lock(mutex_);
  if (!retry_.allow() && failing_) return false;
  try {
    const size_t bytes = message.bytes.size() + kFramingBytes;
    makeRoom(bytes);
    write(topic, message, detector, tag);
    bytesByTag_[tag] += bytes;
    failing_ = false;
  } catch (const std::runtime_error& error) {
    if (log_.allow()) logError(fmt::format("'{}' messages are not being kept on disk: {}", topic, error.what()));
    failing_ = true;
    abandonFile(tag);
  }
  return !failing_;
}

std::map<std::string, size_t> Store::bytesByTag() {
  const std::scoped_lock lock(mutex_);
  try {
    if (recount_.allow()) recount();
  } catch (const fs::filesystem_error&) {
    bytesByTag_.clear();  // keep meets the same fault, and reports it
  }
  return bytesByTag_;
}

std::map<fs::path, size_t> Store::recount() {
  create_directories(folder_);
  std::map<fs::path, size_t> files;
  bytesByTag_.clear();
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    std::error_code gone;
    const size_t size = entry.file_size(gone);
    if (!gone && entry.path().extension() == ".rec") bytesByTag_[tagOf(entry.path())] += files[entry.path()] = size;
  }
  return files;
}

size_t Store::used() const {
  size_t bytes = 0;
  for (const auto& [tag, size] : bytesByTag_) bytes += size;
  return bytes;
}

void Store::makeRoom(size_t bytes) {
  if (!recount_.allow() && used() + bytes <= capacity_) return;
  for (const auto& [file, size] : recount()) {
    if (whenFull_ == WhenFull::refuse || used() + bytes <= capacity_) break;
    remove(file);
    bytesByTag_[tagOf(file)] -= size;
  }
  if (used() + bytes > capacity_) throw std::runtime_error(folder_.string() + " is full; move its files away");
}

void Store::write(std::string_view topic, const Buffer& message, std::string_view detector, const std::string& tag) {
  if (open_.size() >= kMaxOpenFiles && !open_.contains(tag)) open_.clear();
  File& file = open_[tag];
  const bool goesOn = file.writer && detector == file.detector && exists(file.path) &&
                      (whenFull_ == WhenFull::refuse || file_size(file.path) < capacity_ / kFilesWhenRotating);
  if (!goesOn) {
    create_directories(folder_);
    file.path = folder_ / freshName(tag);
    file.detector = detector;
    file.blank = true;
    file.writer.emplace(file.path, detector, IfExists::refuse);
    if (whenFull_ == WhenFull::refuse)
      logWarning(fmt::format("keeping '{}' messages in {}", topic, file.path.string()));
  }
  file.writer->write(topic, message, std::chrono::system_clock::now().time_since_epoch());
  file.blank = false;
}

/// A torn message would swallow those written after it.
void Store::abandonFile(const std::string& tag) {
  const auto file = open_.extract(tag);
  std::error_code ignored;
  if (file && file.mapped().blank) remove(file.mapped().path, ignored);
}

}  // namespace hairtrigger
