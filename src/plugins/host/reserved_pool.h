// Lends the memory that a system thread needs while it runs blocks, so that the amount grows with the cores and not
// with the queues. One item is always kept in reserve, so a launch that has been accepted cannot fail half-way.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "plugins/host/machine.h"

namespace pka::host {

// An Item is made from its size, which it returns from size(). Its constructor throws if memory is short.
template <typename Item>
class ReservedPool;

// Never destroyed, since the process may exit with work in flight.
template <typename Item>
ReservedPool<Item>& reservedPool() {
  static auto* const instance = new ReservedPool<Item>;
  return *instance;
}

template <typename Item>
struct ReturnToPool {
  void operator()(Item* item) const noexcept { reservedPool<Item>().takeBack(item); }
};
template <typename Item>
using Borrowed = std::unique_ptr<Item, ReturnToPool<Item>>;

template <typename Item>
class ReservedPool {
 public:
  using Size = decltype(std::declval<Item>().size());

  ReservedPool() { idle_.reserve(mostIdle_ + 1); }

  // Makes sure that from now on there is always an item of at least this size.
  void reserve(Size size) {
    if (size <= reservedSize_.load(std::memory_order_acquire)) return;
    const std::lock_guard lock(mutex_);
    if (size <= reservedSize_) return;
    keepAtMost(1);
    idle_.push_back({std::make_unique<Item>(size), {}});
    keepAtMost(mostIdle_);
    reservedSize_ = size;
    returned_.notify_all();
  }

  // Call `reserve` first. If no new item can be made, this waits for another thread to return one.
  Borrowed<Item> borrow(Size size) noexcept {
    std::unique_lock lock(mutex_);
    for (;; returned_.wait(lock)) {
      try {
        return takeOrMake(size);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the reserved item is out, and will come back
      }
    }
  }

  // Throws instead of waiting.
  Borrowed<Item> borrowNow(Size size) {
    const std::lock_guard lock(mutex_);
    return takeOrMake(size);
  }

  void takeBack(Item* item) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.push_back({std::unique_ptr<Item>(item), std::this_thread::get_id()});
    keepAtMost(mostIdle_);
    returned_.notify_all();
  }

  void releaseSpare() noexcept {
    const std::lock_guard lock(mutex_);
    keepAtMost(1);
  }

 private:
  struct Idle {
    std::unique_ptr<Item> item;
    std::thread::id lastUser;
  };

  // Prefers the item that this thread used last, which is likely still in its core's cache.
  Borrowed<Item> takeOrMake(Size size) {
    const auto preference = [&](const Idle& idle) {
      return std::pair(idle.item->size() >= size, idle.lastUser == std::this_thread::get_id());
    };
    const auto best = std::ranges::max_element(idle_, {}, preference);
    if (best == idle_.end() || !preference(*best).first) return Borrowed<Item>(new Item(size));
    Borrowed<Item> item(best->item.release());
    idle_.erase(best);
    return item;
  }

  // The smallest items are dropped first, so one of the reserved size always remains.
  void keepAtMost(std::size_t count) {
    while (idle_.size() > count) {
      idle_.erase(std::ranges::min_element(idle_, {}, [](const Idle& idle) { return idle.item->size(); }));
    }
  }

  const std::size_t mostIdle_ = machine().cores;
  std::atomic<Size> reservedSize_ = 0;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Idle> idle_;
};

}  // namespace pka::host
