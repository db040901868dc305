// Running tasks side by side, and sleeping in a way that can be interrupted.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <stop_token>
#include <vector>

namespace hairtrigger {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Task = std::function<void()>;

inline Clock::time_point after(Clock::time_point start, double seconds) {
  constexpr double kForever = 1e9;  // the clock overflows at 9e9
  return start + std::chrono::duration_cast<Clock::duration>(Seconds(std::min(seconds, kForever)));
}

/// Gives each task a thread and waits for all. If one throws, `cancel` must make the others return; the first
/// exception is then thrown again.
void runTasks(const std::vector<Task>& tasks, const Task& cancel);

/// Runs work(0) to work(count - 1) as tasks.
void runTasks(std::size_t count, const std::function<void(std::size_t)>& work, const Task& cancel);

/// False if a stop was requested.
bool sleepUntil(Clock::time_point time, const std::stop_token& stop);

}  // namespace hairtrigger
