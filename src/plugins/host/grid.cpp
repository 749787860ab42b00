// Runs a grid on the CPU. Vector code runs whole blocks by itself. With scalar code, a block starts as a plain loop
// over its threads, and only when a thread has to wait, as at a barrier, do the remaining threads get fibers.
#include <boost/context/detail/fcontext.hpp>
#include <csetjmp>
#include <cstdio>
#include <utility>

#include "plugins/host/block_state.h"
#include "plugins/host/engine.h"
#include "plugins/host/fiber_stacks.h"
#include "plugins/host/polling_blocks.h"
#include "plugins/host/reserved_pool.h"
#include "plugins/host/vector_code.h"
#include "plugins/host/workspace.h"
#include "support/error.h"

namespace pka::host {
namespace {

// This uses Boost's low-level context switch. Boost's fiber class would unwind the stacks of abandoned threads, and a
// kernel's frames cannot be unwound.
using boost::context::detail::fcontext_t;
using boost::context::detail::transfer_t;
using dialect::HostCall;

using Reason = std::array<char, 512>;

constexpr const char* kOtherBlockFailed = "waited for a block that has failed";

class BlockRunner;

struct Call : HostCall {
  BlockRunner* runner;
};

// What a launch runs, and the sizes of the things that each of its system threads borrows. Zero means none.
struct Plan : Cut {
  explicit Plan(const Launch& requested) : Cut(cutForVectors(requested)), threads(threadsPerBlock(launch)) {
    const std::uint32_t flags = launch.kernel->flags;
    const std::uint64_t frames = std::max(frameBytesOf(code), frameBytesOf(lastCode));
    if (frames != 0 || (flags & dialect::kHostUsesSharedMemory) != 0) workspaceBytes = workspaceBytesFor(frames);
    if ((flags & dialect::kHostReadsGridWidth) != 0) order = Order::AnyInLongRanges;
    if (code != nullptr) return;
    if ((flags & dialect::kHostNeedsFibers) != 0) stacks = stacksFor(threads);
    order = Order::Ascending;
    polls = (flags & dialect::kHostPolls) != 0;
  }

  [[nodiscard]] std::uint64_t frameBytesOf(const dialect::HostVectorCode* vectors) const {
    return vectors != nullptr ? vectors->frameBytes * warpsIn(launch.block, vectors->shape) : 0;
  }

  void reserveMemory() const {
    if (workspaceBytes != 0) reservedPool<Workspace>().reserve(workspaceBytes);
    if (stacks != 0) reservedPool<FiberStacks>().reserve(stacks);
    if (!launch.isCooperative) return;
    if (workspaceBytes != 0) reservedPool<Workspace>().reserveTogether(workspaceBytes, blocksIn(launch));
    if (stacks != 0) reservedPool<FiberStacks>().reserveTogether(stacks, blocksIn(launch));
    reserveThreads(blocksIn(launch));
  }

  std::uint32_t threads;
  std::uint64_t workspaceBytes = 0;
  std::uint32_t stacks = 0;
  Order order = Order::Any;
  bool polls = false;
};

class BlockRunner {
 public:
  void run(const Plan& plan, Ranges& blocks, const WaitForGrid* waitForGrid) {
    const Launch& launch = plan.launch;
    kernel_ = launch.kernel;
    const auto [gridX, gridY, gridZ] = launch.grid;
    const auto [x, y, z] = launch.block;
    block_ = {{&kServices, launch.params, {gridX, gridY, gridZ}, {x, y, z}, {}, {}, {x, y, z}}, this};
    block_.checker = launch.checker;
    block_.isCooperative = launch.isCooperative ? 1 : 0;
    waitForGrid_ = waitForGrid;
    blocks_ = &blocks;
    threadCount_ = plan.threads;
    if (plan.workspaceBytes != 0) {
      workspace_ = reservedPool<Workspace>().borrow(plan.workspaceBytes);
      block_.shared = workspace_->shared();
      block_.frames = workspace_->frames();
    }
    // Once a block has started, others may spin for it, and would never return the stacks that it lacks.
    if (plan.polls && plan.stacks != 0) stacks_ = reservedPool<FiberStacks>().borrow(plan.stacks);
    // A kernel's fault returns here by longjmp. An exception could not unwind through a kernel from loadPrivately.
    if (setjmp(afterFault_) != 0) throwFault();
    runRanges(plan, blocks);
    returnMemory();
  }

 private:
  [[gnu::noinline]] void runRanges(const Plan& plan, Ranges& blocks) {
    while (const std::optional<Range> range = blocks.take()) {
      split(range->begin, block_.gridDim, block_.blockIdx);
      for (std::uint64_t left = range->end - range->begin; left != 0;) {
        left -= plan.code != nullptr ? runVectorBlocks(plan, left) : runScalarBlock();
        std::uint32_t* index = block_.blockIdx;
        for (int axis = 0; axis < 3 && ++index[axis] == block_.gridDim[axis]; ++axis) index[axis] = 0;
      }
    }
  }

  // Each of these two returns how many blocks it ran, and leaves `blockIdx` at the last of them.
  std::uint32_t runVectorBlocks(const Cut& cut, std::uint64_t most) {
    const std::uint32_t wholeBlocks = block_.gridDim[0] - (cut.lastWidth != 0 ? 1 : 0) - block_.blockIdx[0];
    const auto count = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(wholeBlocks, 1, most));
    const dialect::HostVectorCode* code = wholeBlocks != 0 ? cut.code : cut.lastCode;
    block_.endThread[0] = wholeBlocks != 0 ? block_.blockDim[0] : cut.lastWidth;
    block_.endBlockX = block_.blockIdx[0] + count;
    loopThread_ = BlockState::kNobody;
    (code != nullptr ? code->entry : kernel_->scalarEntry)(&block_);
    block_.blockIdx[0] = block_.endBlockX - 1;
    return count;
  }

  std::uint32_t runScalarBlock() {
    loopThread_ = BlockState::kNobody;
    kernel_->scalarEntry(&block_);
    if (loopThread_ != BlockState::kNobody) finishBlock();
    return 1;
  }

  void returnMemory() {
    stacks_.reset();
    workspace_.reset();
  }

  template <typename Linear>
  static void split(Linear linear, const std::uint32_t* extent, std::uint32_t* index) {
    index[0] = linear < extent[0] ? linear : linear % extent[0];
    index[1] = linear < extent[0] ? 0 : linear / extent[0] % extent[1];
    index[2] = linear < extent[0] ? 0 : linear / extent[0] / extent[1];
  }

  // A service calls this before it lets another thread run. The first such call in a block switches it from the plain
  // loop to fibers.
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
    self.state_.arriveAtBarrier(thread, vote != 0);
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
    if (site == UINT32_MAX) self.isSpinning_ = true;
    self.state_.arriveAtSite(thread, site);
    self.yield(thread);
    return self.state_.exchangeResult(thread).lanes;
  }

  static void trap(const HostCall* call, std::uint32_t thread, const char* reason) {
    BlockRunner& self = enter(call, thread);
    self.switchTo(self.recordFault(thread, reason), thread);
  }

  static void failAssertion(const HostCall* call, std::uint32_t thread, const char* text, const char* file,
                            std::uint32_t line) {
    Reason reason;
    std::snprintf(reason.data(), reason.size(), "failed the assertion `%s` at %s:%u", text, file, line);
    trap(call, thread, reason.data());
  }

  static void waitForGrid(const HostCall* call, std::uint32_t thread) {
    const WaitForGrid* wait = static_cast<const Call*>(call)->runner->waitForGrid_;
    if (wait == nullptr) return trap(call, thread, "called grid.sync(), which needs a cooperative launch");
    if (!(*wait)()) trap(call, thread, kOtherBlockFailed);
  }

  static constexpr dialect::HostServices kServices{barrier, exchange, converge, trap, failAssertion, waitForGrid};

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
    returnMemory();
    fail(PKA_ERROR_DEVICE_LOST, kernel_->displayName(), ": thread (", join(thread, ", "), ") of block (",
         join(block_.blockIdx, ", "), ") ", faultReason_.data());
  }

  // Threads that have a stack come first, so that a warp can finish and pass its stacks on.
  std::uint32_t chooseNext(std::uint32_t current) {
    if (const std::uint32_t ready = state_.takeReady(); ready != BlockState::kNobody) return ready;
    if (unstarted_ < threadCount_) return startFiber();
    if (state_.liveThreads() == 0) return loopThread_;
    if (std::exchange(isSpinning_, false) && !blocks_->keepWaiting()) return recordFault(current, kOtherBlockFailed);
    state_.releaseSites();
    if (const std::uint32_t ready = state_.takeReady(); ready != BlockState::kNobody) return ready;
    return recordFault(current,
                       "was the last that could run: the others wait at a __syncthreads and at warp functions whose "
                       "masks name threads that never arrive");
  }

  std::uint32_t startFiber() {
    const std::uint32_t thread = unstarted_++;
    if (!stacks_) stacks_ = reservedPool<FiberStacks>().borrow(stacksFor(threadCount_));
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
    self.kernel_->scalarEntry(&call);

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
  const WaitForGrid* waitForGrid_ = nullptr;
  Ranges* blocks_ = nullptr;
  bool isSpinning_ = false;  // some thread is, since the last time that none could run
  std::uint32_t threadCount_ = 0;
  // The thread at which the plain loop stopped; it stays on the system thread's stack.
  std::uint32_t loopThread_ = BlockState::kNobody;
  std::uint32_t unstarted_ = 0;
  std::uint32_t suspending_ = 0;
  std::uint32_t faultThread_ = BlockState::kNobody;
  Reason faultReason_{};
  BlockState state_{};
  std::jmp_buf afterFault_{};
  Borrowed<Workspace> workspace_;
  Borrowed<FiberStacks> stacks_;
  std::array<fcontext_t, kMaxThreadsPerBlock> contexts_{};
  std::array<std::byte*, kMaxThreadsPerBlock> tops_{};
};

thread_local BlockRunner runner;

}  // namespace

void reserveMemory(const Launch& launch) { Plan(launch).reserveMemory(); }

void releaseSpareMemory() noexcept {
  reservedPool<Workspace>().releaseSpare();
  reservedPool<FiberStacks>().releaseSpare();
}

void runBlocks(const Launch& launch, Ranges& blocks, const WaitForGrid* waitForGrid) {
  runner.run(Plan(launch), blocks, waitForGrid);
}

void runGrid(const Launch& launch) {
  const Plan plan(launch);
  plan.reserveMemory();
  if (launch.isCooperative) {
    return runAllAtOnce(blocksIn(launch),
                        [&plan](Ranges& block, const WaitForGrid& wait) { runner.run(plan, block, &wait); });
  }
  const auto work = [&plan](Ranges& blocks) { runner.run(plan, blocks, nullptr); };
  if (plan.polls) return sharePollingBlocks(blocksIn(launch), plan.threads, work);
  shareWork(blocksIn(plan.launch), plan.order, work);
}

}  // namespace pka::host
