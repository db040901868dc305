// A queue between threads whose limit is in bytes.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

namespace hairtrigger {

template <class Item>
class ByteQueue {
 public:
  explicit ByteQueue(std::size_t budget) : budget_(budget) {}

  /// Waits while the queue is at its budget, so one item may overshoot it. False, and the item is dropped, if closed.
  bool push(Item item, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    room_.wait(lock, [&] { return closed_ || bytes_ < budget_; });
    if (closed_) return false;
    bytes_ += entries_.emplace_back(std::move(item), bytes + sizeof(Item)).second;
    lock.unlock();
    filled_.notify_one();
    return true;
  }

  /// Appends up to `most` items. With `wait`, it blocks until there is one or the queue is closed.
  void pop(std::vector<Item>& items, std::size_t most, bool wait) {
    std::unique_lock lock(mutex_);
    if (wait) filled_.wait(lock, [&] { return closed_ || !entries_.empty(); });
    const bool wasFull = bytes_ >= budget_;
    for (; most > 0 && !entries_.empty(); --most) {
      items.push_back(std::move(entries_.front().first));
      bytes_ -= entries_.front().second;
      entries_.pop_front();
    }
    lock.unlock();
    if (wasFull) room_.notify_all();
  }

  /// What is queued can still be popped.
  void close() { shut(false); }

  /// Closes the queue and drops what is in it.
  void cancel() { shut(true); }

 private:
  void shut(bool drop) {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    if (drop) entries_.clear();
    room_.notify_all();
    filled_.notify_all();
  }

  std::size_t budget_;
  std::mutex mutex_;
  std::condition_variable room_, filled_;
  std::deque<std::pair<Item, std::size_t>> entries_;
  std::size_t bytes_ = 0;
  bool closed_ = false;
};

}  // namespace hairtrigger
