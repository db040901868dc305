#include "daemon/threads.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace hairtrigger {

void runTasks(size_t count, const std::function<void(size_t)>& work, const Task& cancel) {
  std::once_flag failed;
  std::exception_ptr failure;
  const auto guarded = [&](const Task& task) {
    try {
      task();
    } catch (...) {
      std::call_once(failed, [&] {
        failure = std::current_exception();
        cancel();
      });
    }
  };
  std::vector<std::jthread> threads;
  guarded([&] {
    for (size_t i = 0; i < count; ++i) threads.emplace_back([&, i] { guarded([&] { work(i); }); });
  });
  threads.clear();
  if (failure) std::rethrow_exception(failure);
}

void runTasks(const std::vector<Task>& tasks, const Task& cancel) {
  runTasks(tasks.size(), [&](size_t i) { tasks[i](); }, cancel);
}

bool sleepUntil(Clock::time_point time, const std::stop_token& stop) {
  if (Clock::now() < time) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
  }
  return !stop.stop_requested();
}

}  // namespace hairtrigger
