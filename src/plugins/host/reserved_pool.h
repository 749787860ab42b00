// Lends the memory that a system thread needs while it runs blocks, so that the amount grows with the cores and not
// with the queues. Items are kept in reserve, so a launch that has been accepted cannot fail half-way.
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

  // Makes sure that from now on there is always an item of at least this size.
  void reserve(Size size) {
    if (size <= reservedSize_.load(std::memory_order_acquire)) return;
    const std::lock_guard lock(mutex_);
    if (size <= reservedSize_) return;
    add(size, 1);
  }

  // The same for `count` items, which the blocks of a cooperative launch hold at once.
  void reserveTogether(Size size, std::size_t count) {
    const std::lock_guard lock(mutex_);
    if (size <= togetherSize_ && count <= togetherCount_) return;
    size = std::max(size, togetherSize_);
    count = std::max(count, togetherCount_);
    mostIdle_ = std::max(mostIdle_, count);
    add(size, count);
    togetherSize_ = size;
    togetherCount_ = count;
  }

  // Call `reserve` first. If no new item can be made, this waits for another thread to return one.
  Borrowed<Item> borrow(Size size) noexcept {
    std::unique_lock lock(mutex_);
    for (;; returned_.wait(lock)) {
      // Prefer the item that this thread used last, which is likely still in its core's cache.
      const auto preference = [&](const Idle& idle) {
        return std::pair(idle.item->size() >= size, idle.lastUser == std::this_thread::get_id());
      };
      if (const auto best = std::ranges::max_element(idle_, {}, preference);
          best != idle_.end() && preference(*best).first) {
        Borrowed<Item> item(best->item.release());
        idle_.erase(best);
        return item;
      }
      try {
        return Borrowed<Item>(new Item(size));
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the reserved item is out, and will come back
      }
    }
  }

  void takeBack(Item* item) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.push_back({std::unique_ptr<Item>(item), std::this_thread::get_id()});
    keepAtMost(mostIdle_);
    returned_.notify_all();
  }

  void releaseSpare() noexcept {
    const std::lock_guard lock(mutex_);
    keepAtMost(togetherCount_);
  }

 private:
  struct Idle {
    std::unique_ptr<Item> item;
    std::thread::id lastUser;
  };

  void add(Size size, std::size_t count) {
    keepAtMost(togetherCount_);
    idle_.reserve(mostIdle_ + count + 1);  // so that takeBack never allocates
    for (; count != 0; --count) idle_.push_back({std::make_unique<Item>(size), {}});
    keepAtMost(mostIdle_);
    reservedSize_ = std::max(reservedSize_.load(), size);
    returned_.notify_all();
  }

  // The smallest items are dropped first, so those that are reserved always remain.
  void keepAtMost(std::size_t count) {
    while (idle_.size() > count) {
      idle_.erase(std::ranges::min_element(idle_, {}, [](const Idle& idle) { return idle.item->size(); }));
    }
  }

  std::size_t mostIdle_ = machine().cores;
  std::atomic<Size> reservedSize_ = 0;
  Size togetherSize_ = 0;
  std::size_t togetherCount_ = 1;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Idle> idle_;
};

}  // namespace pka::host
