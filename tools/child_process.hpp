// Another program, which does not outlive this object or this process.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hairtrigger {

class ChildProcess {
 public:
  /// The first argument is the program's path. Its output and errors go to the files named, else where ours go.
  explicit ChildProcess(std::vector<std::string> arguments, const std::filesystem::path& output = {},
                        const std::filesystem::path& errors = {});
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess();

  [[nodiscard]] pid_t id() const { return id_; }
  void signal(int number) const;
  bool running();

  /// The exit status, or 128 plus the signal that ended it.
  int wait();

 private:
  void reap(int flags);

  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace hairtrigger
