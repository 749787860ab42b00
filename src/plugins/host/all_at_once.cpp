// The blocks get threads of their own. The pool's workers may be busy with another queue's launch, and two cooperative
// launches that each held some of them would wait for ever.
#include "plugins/host/all_at_once.h"

#include <vector>

#include "plugins/host/spin.h"
#include "support/thread.h"

namespace pka::host {
namespace {

class GridBarrier {
 public:
  explicit GridBarrier(std::uint64_t blocks) : running_(blocks), missing_(blocks) {}

  bool wait() {
    const std::uint64_t round = arrive(false);
    released_.waitUntil([&] { return round_ != round || hasFailed_; });
    return !hasFailed_;
  }

  void leave() { arrive(true); }

  // Call it in a handler. The first exception counts.
  void fail() {
    if (!hasFailed_.exchange(true)) error_ = std::current_exception();
    released_.ring();
  }

  void throwIfFailed() const {
    if (error_) std::rethrow_exception(error_);
  }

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
  std::atomic<bool> hasFailed_ = false;
  std::exception_ptr error_;
  Bell released_;
};

}  // namespace

void runAllAtOnce(std::uint64_t count, const std::function<void(Ranges&, const WaitForGrid&)>& work) {
  GridBarrier barrier(count);
  const WaitForGrid wait = [&barrier] { return barrier.wait(); };
  const auto runBlock = [&](std::uint64_t block) noexcept {
    try {
      OneRange range({block, block + 1});
      if (barrier.wait()) work(range, wait);
      barrier.leave();
    } catch (...) {
      barrier.fail();
    }
  };
  std::vector<std::thread> threads;
  try {
    threads.reserve(count);
    for (std::uint64_t block = 1; block < count; ++block) {
      threads.push_back(startThread("pka-block", [&runBlock, block] { runBlock(block); }));
    }
  } catch (...) {
    barrier.fail();
  }
  runBlock(0);
  for (std::thread& thread : threads) thread.join();
  barrier.throwIfFailed();
}

}  // namespace pka::host
