// A file that gets its name only once it is whole, so that a command that fails harms no earlier one.
#pragma once

#include <unistd.h>

#include <utility>

#include "protocol/output_file.hpp"

namespace hairtrigger {

/// Names the place to write to. Unless it is committed, the destructor removes what is there.
class Draft {
 public:
  /// Devices, pipes and the standard output are written in place.
  Draft(const std::filesystem::path& file, IfExists ifExists) : path_(file), ifExists_(ifExists) {
    if (file == kStandardOutput) return;
    spare(file, ifExists);
    if (exists(file) && !is_regular_file(file)) return;
    target_ = is_symlink(file) ? weakly_canonical(file) : file;
    path_ = target_.string() + "." + std::to_string(getpid()) + ".partial";
  }

  Draft(Draft&& other) noexcept
      : path_(std::move(other.path_)), target_(std::exchange(other.target_, {})), ifExists_(other.ifExists_) {}

  ~Draft() {
    std::error_code ignored;
    if (!target_.empty()) remove(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Once all is written and flushed. If it throws, the draft stays on disk.
  void commit() {
    const std::filesystem::path target = std::exchange(target_, {});
    if (target.empty()) return;
    spare(target, ifExists_);
    if (exists(target)) permissions(path_, status(target).permissions());
    rename(path_, target);
  }

 private:
  std::filesystem::path path_, target_;
  IfExists ifExists_;
};

}  // namespace hairtrigger
