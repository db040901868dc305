#include "tools/child_process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace hairtrigger {
namespace {

constexpr int kCannotRun = 127, kSignalled = 128;  // as in a shell

bool redirect(int descriptor, const std::filesystem::path& file) {
  return file.empty() || dup2(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), descriptor) >= 0;
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> arguments, const std::filesystem::path& output,
                           const std::filesystem::path& errors) {
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  id_ = fork();  // posix_spawn cannot tie the child's life to ours
  if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start " + arguments.front());
  if (id_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (redirect(STDOUT_FILENO, output) && redirect(STDERR_FILENO, errors)) execv(argv.front(), argv.data());
  _exit(kCannotRun);
}

ChildProcess::~ChildProcess() {
  signal(SIGKILL);
  reap(0);
}

void ChildProcess::signal(int number) const {
  if (!status_) kill(id_, number);
}

bool ChildProcess::running() {
  reap(WNOHANG);
  return !status_;
}

int ChildProcess::wait() {
  reap(0);
  return status_.value_or(kCannotRun);
}

void ChildProcess::reap(int flags) {
  int status = 0;
  if (!status_ && waitpid(id_, &status, flags) == id_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : kSignalled + WTERMSIG(status);
  }
}

}  // namespace hairtrigger
