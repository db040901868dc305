// Puts what several threads make back in order, in bounded memory.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>

namespace hairtrigger {

template <class Item>
class InOrder {
 public:
  /// `write` gets items 0, 1, 2, ..., one at a time, on the threads that put.
  InOrder(std::uint64_t window, std::function<void(const Item&)> write) : window_(window), write_(std::move(write)) {}

  /// Waits if the item is a window ahead of the writing. Each thread must put its own items in rising order.
  void put(std::uint64_t index, Item item) {
    std::unique_lock lock(mutex_);
    advanced_.wait(lock, [&] { return cancelled_ || index < next_ + window_; });
    if (cancelled_) return;
    held_.emplace(index, std::move(item));
    // While one thread writes item next_, the others cannot find it, and go back to work.
    while (const auto node = held_.extract(next_)) {
      lock.unlock();
      write_(node.mapped());
      lock.lock();
      ++next_;
      advanced_.notify_all();
    }
  }

  void cancel() {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    advanced_.notify_all();
  }

 private:
  std::uint64_t window_;
  std::function<void(const Item&)> write_;
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<std::uint64_t, Item> held_;
  std::uint64_t next_ = 0;
  bool cancelled_ = false;
};

}  // namespace hairtrigger
