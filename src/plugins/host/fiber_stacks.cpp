#include "plugins/host/fiber_stacks.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "plugins/host/machine.h"
#include "support/error.h"

namespace pka::host {
namespace {

// Each guard page splits a mapping, and Linux allows a process about 65,000 mappings. Once this budget is spent,
// further stacks get no guard page.
std::atomic<int> guardsLeft = 8192;

std::size_t pageBytes() { return static_cast<std::size_t>(getpagesize()); }
std::size_t bytesPerStack() { return dialect::kHostStackBytes + 3 * pageBytes(); }

// One thread of a block runs on the system thread's own stack. Rounding up keeps the number of different set sizes
// small.
std::uint32_t stacksFor(std::uint32_t threadsPerBlock) { return std::bit_ceil(threadsPerBlock) - 1; }

class StackPool {
 public:
  StackPool() { idle_.reserve(mostIdle_ + 1); }

  void reserve(std::uint32_t count) {
    if (count <= reservedCount_.load(std::memory_order_acquire)) return;
    const std::lock_guard lock(mutex_);
    if (count <= reservedCount_) return;
    keepAtMost(1);
    idle_.push_back({std::make_unique<FiberStacks>(count), {}});
    keepAtMost(mostIdle_);
    reservedCount_ = count;
    returned_.notify_all();
  }

  FiberStacks* borrow(std::uint32_t count) noexcept {
    std::unique_lock lock(mutex_);
    for (;; returned_.wait(lock)) {
      // Prefer the set that this thread used last, which is likely still in its core's cache.
      const auto preference = [&](const Idle& idle) {
        return std::pair(idle.stacks->count() >= count, idle.lastUser == std::this_thread::get_id());
      };
      if (const auto best = std::ranges::max_element(idle_, {}, preference);
          best != idle_.end() && preference(*best).first) {
        FiberStacks* stacks = best->stacks.release();
        idle_.erase(best);
        return stacks;
      }
      try {
        return new FiberStacks(count);
      } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the reserved set is out, and will come back
      }
    }
  }

  void takeBack(FiberStacks* stacks) noexcept {
    const std::lock_guard lock(mutex_);
    idle_.push_back({std::unique_ptr<FiberStacks>(stacks), std::this_thread::get_id()});
    keepAtMost(mostIdle_);
    returned_.notify_all();
  }

  void releaseSpare() noexcept {
    const std::lock_guard lock(mutex_);
    keepAtMost(1);
  }

 private:
  struct Idle {
    std::unique_ptr<FiberStacks> stacks;
    std::thread::id lastUser;
  };

  // The smallest sets are dropped first, so a set of the reserved size always remains.
  void keepAtMost(std::size_t sets) {
    while (idle_.size() > sets) {
      idle_.erase(std::ranges::min_element(idle_, {}, [](const Idle& idle) { return idle.stacks->count(); }));
    }
  }

  const std::size_t mostIdle_ = machine().cores;
  std::atomic<std::uint32_t> reservedCount_ = 0;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Idle> idle_;
};

// Never destroyed, since the process may exit with work in flight.
StackPool& stackPool() {
  static auto* const instance = new StackPool;
  return *instance;
}

}  // namespace

FiberStacks::FiberStacks(std::uint32_t count)
    : count_(count),
      mapping_(static_cast<std::byte*>(mmap(nullptr, count * bytesPerStack(), PROT_READ | PROT_WRITE,
                                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0))) {
  if (mapping_ == MAP_FAILED) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "a block of up to ", count + 1, " threads needs ", count * bytesPerStack(),
         " bytes of address space for its stacks, and the process has less left; raise `ulimit -v`, or use smaller "
         "blocks");
  }
  // Huge pages would make the unused depths of the stacks resident.
  madvise(mapping_, count * bytesPerStack(), MADV_NOHUGEPAGE);
}

FiberStacks::~FiberStacks() {
  munmap(mapping_, count_ * bytesPerStack());
  guardsLeft += guards_;
}

// The tops are staggered. At equal offsets in their pages, they would all compete for the same few cache sets.
std::byte* FiberStacks::topOf(std::uint32_t index) const {
  return mapping_ + (index + 1) * bytesPerStack() - index * 320 % 4096;
}

std::byte* FiberStacks::take() noexcept {
  if (freeCount_ != 0) return free_[--freeCount_];
  if (guardsLeft-- > 0 && mprotect(mapping_ + everTaken_ * bytesPerStack(), pageBytes(), PROT_NONE) == 0) {
    ++guards_;
  } else {
    ++guardsLeft;
  }
  return topOf(everTaken_++);
}

void FiberStacks::giveAllBack() noexcept {
  for (freeCount_ = 0; freeCount_ < everTaken_; ++freeCount_) free_[freeCount_] = topOf(freeCount_);
}

void reserveStacks(std::uint32_t threadsPerBlock) { stackPool().reserve(stacksFor(threadsPerBlock)); }

void ReturnStacks::operator()(FiberStacks* stacks) const noexcept { stackPool().takeBack(stacks); }

BorrowedStacks borrowStacks(std::uint32_t threadsPerBlock) noexcept {
  return BorrowedStacks(stackPool().borrow(stacksFor(threadsPerBlock)));
}

void releaseSpareStacks() noexcept { stackPool().releaseSpare(); }

}  // namespace pka::host
