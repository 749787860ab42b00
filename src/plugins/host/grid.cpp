// Runs a grid on the CPU. A block starts as a plain loop over its threads. Only when a thread has to wait, as at a
// barrier, do the remaining threads get fibers.
#include <boost/context/detail/fcontext.hpp>
#include <csetjmp>
#include <cstdio>
#include <utility>

#include "plugins/host/block_state.h"
#include "plugins/host/engine.h"
#include "plugins/host/fiber_stacks.h"
#include "plugins/host/pool.h"
#include "support/error.h"

namespace pka::host {
namespace {

// This uses Boost's low-level context switch. Boost's fiber class would unwind the stacks of abandoned threads, and a
// kernel's frames cannot be unwound.
using boost::context::detail::fcontext_t;
using boost::context::detail::transfer_t;
using dialect::HostCall;

class BlockRunner;

struct Call : HostCall {
  BlockRunner* runner;
};

class BlockRunner {
 public:
  void run(const Launch& launch, std::uint64_t firstBlock, std::uint64_t endBlock) {
    kernel_ = launch.kernel;
    const auto [gridX, gridY, gridZ] = launch.grid;
    const auto [x, y, z] = launch.block;
    block_ = {{&kServices, launch.params, {gridX, gridY, gridZ}, {x, y, z}, {}, {}, {x, y, z}}, this};
    threadCount_ = x * y * z;
    // A kernel's fault returns here by longjmp. An exception could not unwind through a kernel from loadPrivately.
    if (setjmp(afterFault_) != 0) throwFault();
    runBlocks(firstBlock, endBlock);
    stacks_.reset();
  }

 private:
  [[gnu::noinline]] void runBlocks(std::uint64_t firstBlock, std::uint64_t endBlock) {
    std::uint32_t* index = block_.blockIdx;
    split(firstBlock, block_.gridDim, index);
    for (std::uint64_t block = firstBlock; block < endBlock; ++block) {
      loopThread_ = BlockState::kNobody;
      kernel_->entry(&block_);
      if (loopThread_ != BlockState::kNobody) finishBlock();
      for (int axis = 0; axis < 3 && ++index[axis] == block_.gridDim[axis]; ++axis) index[axis] = 0;
    }
  }

  template <typename Linear>
  static void split(Linear linear, const std::uint32_t* extent, std::uint32_t* index) {
    index[0] = linear < extent[0] ? linear : linear % extent[0];
    index[1] = linear < extent[0] ? 0 : linear / extent[0] % extent[1];
    index[2] = linear < extent[0] ? 0 : linear / extent[0] / extent[1];
  }

  // Each function in kServices calls this first. The first such call in a block switches it from the plain loop to
  // fibers.
  static BlockRunner& enter(const HostCall* call, std::uint32_t thread) {
    BlockRunner& self = *static_cast<const Call*>(call)->runner;
    if (self.loopThread_ == BlockState::kNobody) {
      self.loopThread_ = thread;
      self.unstarted_ = thread + 1;
      self.state_.reset(thread, self.threadCount_);
    }
    return self;
  }

  static std::uint32_t barrier(const HostCall* call, std::uint32_t thread, std::uint32_t vote) {
    BlockRunner& self = enter(call, thread);
    self.state_.arriveAtBarrier(vote != 0);
    self.yield(thread);
    return self.state_.barrierResult();
  }

  static dialect::HostExchange exchange(const HostCall* call, std::uint32_t thread, std::uint32_t mask,
                                        std::uint64_t value, std::uint32_t sourceLane) {
    BlockRunner& self = enter(call, thread);
    self.state_.arriveAtExchange(thread, mask, value, sourceLane);
    self.yield(thread);
    return self.state_.exchangeResult(thread);
  }

  static std::uint32_t converge(const HostCall* call, std::uint32_t thread, std::uint32_t site) {
    BlockRunner& self = enter(call, thread);
    self.state_.arriveAtSite(thread, site);
    self.yield(thread);
    return self.state_.exchangeResult(thread).lanes;
  }

  static void trap(const HostCall* call, std::uint32_t thread, const char* reason) {
    BlockRunner& self = enter(call, thread);
    self.switchTo(self.recordFault(thread, reason), thread);
  }

  static constexpr dialect::HostServices kServices{barrier, exchange, converge, trap};

  // Returns the thread to switch to. That is the one that ran the plain loop, since only its stack leads back to `run`.
  std::uint32_t recordFault(std::uint32_t thread, const char* reason) {
    faultThread_ = thread;
    std::snprintf(faultReason_.data(), faultReason_.size(), "%s", reason);
    return loopThread_;
  }

  [[noreturn]] void throwFault() {
    std::array<std::uint32_t, 3> thread{};
    split(std::exchange(faultThread_, BlockState::kNobody), block_.blockDim, thread.data());
    if (stacks_) stacks_->giveAllBack();
    stacks_.reset();
    fail(PKA_ERROR_DEVICE_LOST, kernel_->displayName(), ": thread (", join(thread, ", "), ") of block (",
         join(block_.blockIdx, ", "), ") ", faultReason_.data());
  }

  // Threads that have a stack come first, so that a warp can finish and pass its stacks on.
  std::uint32_t chooseNext(std::uint32_t current) {
    if (const std::uint32_t ready = state_.takeReady(); ready != BlockState::kNobody) return ready;
    if (unstarted_ < threadCount_) return startFiber();
    if (state_.liveThreads() == 0) return loopThread_;
    state_.releaseSites();
    if (const std::uint32_t ready = state_.takeReady(); ready != BlockState::kNobody) return ready;
    return recordFault(current,
                       "was the last that could run: the others wait at a __syncthreads and at warp functions whose "
                       "masks name threads that never arrive");
  }

  std::uint32_t startFiber() {
    const std::uint32_t thread = unstarted_++;
    if (!stacks_) stacks_ = borrowStacks(threadCount_);
    tops_[thread] = stacks_->take();
    contexts_[thread] = boost::context::detail::make_fcontext(tops_[thread], dialect::kHostStackBytes, runFiber);
    return thread;
  }

  void switchTo(std::uint32_t next, std::uint32_t current) {
    if (next != current) {
      suspending_ = current;
      const transfer_t from = boost::context::detail::jump_fcontext(contexts_[next], this);
      contexts_[suspending_] = from.fctx;
    }
    if (faultThread_ != BlockState::kNobody) std::longjmp(afterFault_, 1);
  }

  void yield(std::uint32_t thread) { switchTo(chooseNext(thread), thread); }

  static void runFiber(transfer_t from) {
    auto& self = *static_cast<BlockRunner*>(from.data);
    self.contexts_[self.suspending_] = from.fctx;
    const std::uint32_t thread = self.unstarted_ - 1;
    Call call = self.block_;
    split(thread, call.blockDim, call.firstThread);
    for (int axis = 0; axis < 3; ++axis) call.endThread[axis] = call.firstThread[axis] + 1;
    self.kernel_->entry(&call);

    self.state_.exit(thread);
    // Choose the next thread before giving back the stack, or a new fiber could get the stack that this one is still
    // on.
    const std::uint32_t next = self.chooseNext(thread);
    self.stacks_->giveBack(self.tops_[thread]);
    self.switchTo(next, thread);
  }

  void finishBlock() {
    state_.exit(loopThread_);
    yield(loopThread_);
  }

  const Kernel* kernel_ = nullptr;
  Call block_{};
  std::uint32_t threadCount_ = 0;
  // The thread at which the plain loop stopped; it stays on the system thread's stack.
  std::uint32_t loopThread_ = BlockState::kNobody;
  std::uint32_t unstarted_ = 0;
  std::uint32_t suspending_ = 0;
  std::uint32_t faultThread_ = BlockState::kNobody;
  std::array<char, 512> faultReason_{};
  BlockState state_{};
  std::jmp_buf afterFault_{};
  BorrowedStacks stacks_;
  std::array<fcontext_t, kMaxThreadsPerBlock> contexts_{};
  std::array<std::byte*, kMaxThreadsPerBlock> tops_{};
};

thread_local BlockRunner runner;

}  // namespace

void runGrid(const Launch& launch) {
  reserveStacks(launch.block[0] * launch.block[1] * launch.block[2]);
  parallelFor(std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2],
              [&launch](std::uint64_t begin, std::uint64_t end) { runner.run(launch, begin, end); });
}

}  // namespace pka::host
