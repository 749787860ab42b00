// The blocks have threads of their own, since the pool's workers may be busy with another queue's launch. Cooperative
// launches take turns at those threads: two that each held some of them would wait for ever.
#include "plugins/host/all_at_once.h"

#include <list>

#include "plugins/host/first_failure.h"
#include "plugins/host/spin.h"
#include "support/thread.h"

namespace pka::host {
namespace {

class GridBarrier {
 public:
  explicit GridBarrier(std::uint64_t blocks) : running_(blocks), missing_(blocks) {}

  bool wait() {
    const std::uint64_t round = arrive(false);
    released_.waitUntil([&] { return round_ != round || hasFailed(); });
    return !hasFailed();
  }

  void leave() { arrive(true); }

  // Call it in a handler. The first exception counts.
  void fail() {
    failure_.keepCurrent();
    released_.ring();
  }

  [[nodiscard]] bool hasFailed() const { return failure_.hasHappened(); }

  void throwIfFailed() const { failure_.throwIfAny(); }

 private:
  // Returns the round in which the block has arrived.
  std::uint64_t arrive(bool leaves) {
    const std::uint64_t round = round_;
    if (leaves) --running_;
    if (--missing_ == 0) {
      missing_ = running_.load();
      ++round_;
      released_.ring();
    }
    return round;
  }

  std::atomic<std::uint64_t> running_;
  std::atomic<std::uint64_t> missing_;  // in this round
  std::atomic<std::uint64_t> round_ = 0;
  FirstFailure failure_;
  Bell released_;
};

class OneBlock final : public Ranges {
 public:
  OneBlock(std::uint64_t block, const GridBarrier& barrier) : range_({block, block + 1}), barrier_(barrier) {}
  std::optional<Range> take() noexcept override { return range_.take(); }
  bool keepWaiting() noexcept override { return !barrier_.hasFailed(); }

 private:
  OneRange range_;
  const GridBarrier& barrier_;
};

struct Grid {
  void runBlock(std::uint64_t block) noexcept {
    try {
      OneBlock range(block, barrier);
      work(range, [this] { return barrier.wait(); });
      barrier.leave();
    } catch (...) {
      barrier.fail();
    }
  }

  const std::function<void(Ranges&, const WaitForGrid&)>& work;
  GridBarrier barrier;
};

struct BlockThread {
  std::atomic<Grid*> grid = nullptr;  // null while the thread is idle
  Bell changed;
};

struct BlockThreads {
  std::mutex turn;
  std::mutex mutex;  // guards the list
  std::list<BlockThread> all;
};

// Never destroyed, since the process may exit with work in flight.
BlockThreads& blockThreads() {
  static auto* const instance = new BlockThreads;
  return *instance;
}

[[noreturn]] void serveBlock(BlockThread& self, std::uint64_t block) {
  for (;;) {
    self.changed.waitUntil([&] { return self.grid != nullptr; });
    self.grid.load()->runBlock(block);
    self.grid = nullptr;
    self.changed.ring();
  }
}

}  // namespace

void reserveThreads(std::uint64_t count) {
  BlockThreads& threads = blockThreads();
  const std::lock_guard lock(threads.mutex);
  for (std::uint64_t block = threads.all.size() + 1; block < count; ++block) {
    std::list<BlockThread> added(1);
    startThread("pka-block", [&self = added.front(), block] { serveBlock(self, block); }).detach();
    threads.all.splice(threads.all.end(), added);
  }
}

void runAllAtOnce(std::uint64_t count, const std::function<void(Ranges&, const WaitForGrid&)>& work) {
  BlockThreads& threads = blockThreads();
  const std::lock_guard turn(threads.turn);
  Grid grid{work, GridBarrier(count)};
  const auto forEachThread = [&](const auto& visit) {
    std::unique_lock lock(threads.mutex);
    auto thread = threads.all.begin();
    for (std::uint64_t block = 1; block < count; ++block, ++thread) {
      lock.unlock();
      visit(*thread);
      lock.lock();
    }
  };
  forEachThread([&](BlockThread& thread) {
    thread.grid = &grid;
    thread.changed.ring();
  });
  grid.runBlock(0);
  forEachThread([](BlockThread& thread) { thread.changed.waitUntil([&] { return thread.grid == nullptr; }); });
  grid.barrier.throwIfFailed();
}

}  // namespace pka::host
