// The entry is a nest of loops around the code of one warp:
//
//   for each team of blocks (see schedule.h)
//     for each round, until all warps have finished
//       for each row of threads, for each block of the team, for each warp in that row
//         go on from where the warp stopped, until it yields, reaches a barrier, or ends
//
// So a barrier does not wait for threads that have exited. After a round in which any warp has yielded, those at a
// barrier stay there. Most kernels neither yield nor have barriers, and take one round.
#include "compiler/host/vector/vector_entry.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/host/vector/primitives.h"
#include "compiler/host/vector/schedule.h"
#include "compiler/host/vector/suspend.h"
#include "compiler/host/vector/widen_control_flow.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using dialect::HostCall;
using llvm::BasicBlock;
using llvm::Value;

// Where a warp goes on. After these come the barriers, and then the yields.
enum Place : std::uint32_t { kStart, kFinished, kFirstBarrier };

constexpr unsigned kLargestCopiedKernel = 1000;
constexpr std::uint32_t kThreadsInTeam = 4096;
// A prefetch arrives in about the time that this many threads take over one round of a short loop.
constexpr std::uint32_t kThreadsAhead = 1024;

class EntryBuilder {
 public:
  EntryBuilder(llvm::Function& kernel, const Variant& variant, const BlockOrder& order, const Divergence& divergence,
               std::uint64_t localBytes)
      : kernel_(kernel),
        order_(order),
        entry_(*createEntry(kernel, "")),
        builder_(&entry_.front(), variant, divergence, warp_),
        team_(planSchedule(order, divergence)),
        suspends_(llvm::any_of(llvm::instructions(kernel),
                               [](const llvm::Instruction& at) { return isBarrier(at) || calleeName(at) == kYield; })),
        placeOffset_(llvm::alignTo(localBytes, sizeof(Place))) {}

  VectorEntry build() {
    readCall();
    Value* endBlock = loadNumber(builder_, warp_.call, offsetof(HostCall, endBlockX));
    Value* teamSize = blocksInTeam();
    count(warp_.blockIdx[0], endBlock, teamSize, [&](Value* first) {
      runTeam(first,
              builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, builder_.CreateAdd(first, teamSize), endBlock));
    });
    builder_.CreateRetVoid();

    BasicBlock* body = builder_.newBlock();
    dispatch_->addCase(builder_.getInt32(kStart), body);
    builder_.SetInsertPoint(body);
    builder_.mask = lanesInBlock();
    builder_.mayCopyCode = kernel_.getInstructionCount() <= kLargestCopiedKernel;
    const std::vector<llvm::AllocaInst*> variables = widenControlFlow(builder_, order_);
    stopAt(kFinished);
    promote(variables);
    if (!suspends_) return {&entry_, placeOffset_};
    return {&entry_, addSuspensions(*body) * (team_ == Team::FewBlocks ? kLargestTeam : 1)};
  }

 private:
  Value* number(std::uint32_t value) { return builder_.getInt32(value); }
  Value* read(llvm::AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }
  llvm::AllocaInst* newVariable(Value* initial) {
    llvm::AllocaInst* variable = builder_.newVariable(initial->getType());
    builder_.CreateStore(initial, variable);
    return variable;
  }

  // `body` returns whether to repeat.
  void repeat(llvm::function_ref<Value*()> body) {
    BasicBlock* top = builder_.newBlock();
    builder_.CreateBr(top);
    builder_.SetInsertPoint(top);
    Value* repeats = body();
    BasicBlock* after = builder_.newBlock();
    builder_.CreateCondBr(repeats, top, after);
    builder_.SetInsertPoint(after);
  }

  void count(Value* first, Value* end, Value* step, llvm::function_ref<void(Value*)> body) {
    llvm::AllocaInst* counter = newVariable(first);
    repeat([&] {
      Value* index = read(counter);
      body(index);
      Value* next = builder_.CreateNUWAdd(index, step);
      builder_.CreateStore(next, counter);
      return builder_.CreateICmpULT(next, end);
    });
  }

  [[nodiscard]] unsigned rowLanes() const { return builder_.variant.rowLanes(); }

  void readCall() {
    Value* call = warp_.call = entry_.getArg(0);
    for (const auto [parameter, value] : llvm::zip_equal(kernel_.args(), unpackArguments(builder_, call, kernel_))) {
      builder_.setBases(&parameter, {value});
    }
    for (unsigned axis = 0; axis < 3; ++axis) {
      warp_.blockIdx.at(axis) = loadNumber(builder_, call, offsetof(HostCall, blockIdx), axis);
      warp_.blockDim.at(axis) = loadNumber(builder_, call, offsetof(HostCall, blockDim), axis);
      warp_.gridDim.at(axis) = loadNumber(builder_, call, offsetof(HostCall, gridDim), axis);
    }
    if (rowLanes() != kWarpSize) warp_.blockDim[0] = number(rowLanes());
    rowEnd_ =
        builder_.variant.hasFullWarps() ? warp_.blockDim[0] : loadNumber(builder_, call, offsetof(HostCall, endThread));
    warp_.shared = loadPointer(builder_, call, offsetof(HostCall, shared));
    frames_ = loadPointer(builder_, call, offsetof(HostCall, frames));
  }

  // How many groups of this many blocks it takes to have `threads` threads.
  Value* timesIn(std::uint32_t threads, Value* blocks) {
    for (Value* extent : warp_.blockDim) blocks = builder_.CreateMul(blocks, extent);
    return builder_.CreateAdd(builder_.CreateUDiv(number(threads - 1), blocks), number(1));
  }

  Value* blocksInTeam() {
    if (team_ != Team::FewBlocks) return number(team_ == Team::OneBlock ? 1 : INT32_MAX);
    return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, number(kLargestTeam),
                                          timesIn(kThreadsInTeam, number(1)));
  }

  void runTeam(Value* firstBlock, Value* endBlock) {
    Value* blocks = team_ == Team::FewBlocks ? builder_.CreateSub(endBlock, firstBlock) : number(1);
    warp_.roundsAhead = timesIn(kThreadsAhead, blocks);
    isFirstRound_ = newVariable(builder_.getTrue());
    anyHasYielded_ = newVariable(builder_.getFalse());
    anyIsAtBarrier_ = newVariable(builder_.getFalse());
    llvm::AllocaInst* votes = newVariable(number(0));
    warp_.votes = votes;
    repeat([&]() -> Value* {
      isBarrierClosed_ = read(anyHasYielded_);
      warp_.previousVotes = read(votes);
      builder_.CreateStore(builder_.CreateSelect(isBarrierClosed_, warp_.previousVotes, number(0)), votes);
      builder_.CreateStore(builder_.CreateAnd(isBarrierClosed_, read(anyIsAtBarrier_)), anyIsAtBarrier_);
      builder_.CreateStore(builder_.getFalse(), anyHasYielded_);
      runRound(firstBlock, endBlock);
      builder_.CreateStore(builder_.getFalse(), isFirstRound_);
      return suspends_ ? builder_.CreateOr(read(anyHasYielded_), read(anyIsAtBarrier_)) : builder_.getFalse();
    });
  }

  void runRound(Value* firstBlock, Value* endBlock) {
    frame_ = newVariable(frames_);
    const auto forEachWarp = [&](Value* block) {
      warp_.blockIdx[0] = block;
      if (rowLanes() != kWarpSize) return runWarp(number(0));
      count(number(0), rowEnd_, number(kWarpSize), [&](Value* x) { runWarp(x); });
    };
    count(number(0), warp_.blockDim[2], number(1), [&](Value* z) {
      count(number(0), warp_.blockDim[1], number(kWarpSize / rowLanes()), [&](Value* y) {
        warp_.threadIdx[1] = y;
        warp_.threadIdx[2] = z;
        if (team_ == Team::OneBlock) return forEachWarp(firstBlock);
        count(firstBlock, endBlock, number(1), forEachWarp);
      });
    });
  }

  // The warp's code is added later, as cases of the switch.
  void runWarp(Value* x) {
    warp_.threadIdx[0] = x;
    warp_.frame = read(frame_);
    Value* place = number(kStart);
    if (suspends_) {
      place = builder_.CreateSelect(read(isFirstRound_), place, loadNumber(builder_, warp_.frame, placeOffset_));
      isBeforeYields_ = llvm::cast<llvm::Instruction>(builder_.CreateICmpULT(place, number(0)));
      place = builder_.CreateSelect(builder_.CreateAnd(isBarrierClosed_, isBeforeYields_), number(kFinished), place);
    }
    warpEnd_ = builder_.newBlock();
    dispatch_ = builder_.CreateSwitch(place, warpEnd_);
    builder_.SetInsertPoint(warpEnd_);
    // Warps that are never suspended can all use one frame.
    nextFrame_ = llvm::cast<llvm::Instruction>(builder_.CreatePtrAdd(warp_.frame, builder_.getInt64(0)));
    builder_.CreateStore(nextFrame_, frame_);
  }

  void stopAt(std::uint32_t place) {
    if (suspends_) builder_.CreateStore(number(place), fieldAddress(builder_, warp_.frame, placeOffset_));
    builder_.CreateBr(warpEnd_);
  }

  Value* lanesInBlock() {
    if (builder_.variant.hasFullWarps()) return builder_.allLanes();
    Value* left = builder_.CreateSub(rowEnd_, warp_.threadIdx[0]);
    return builder_.CreateICmpULT(builder_.laneNumbers(builder_.getInt32Ty()), builder_.splat(left));
  }

  void promote(const std::vector<llvm::AllocaInst*>& variables) {
    llvm::EliminateUnreachableBlocks(entry_);
    llvm::DominatorTree dominators(entry_);
    llvm::PromoteMemToReg(variables, dominators);
    if (!suspends_) return;
    // A value that a loop computes is then stored once, after the loop.
    const llvm::LoopInfo loops(dominators);
    for (llvm::Loop* loop : loops) llvm::formLCSSARecursively(*loop, dominators, &loops, nullptr);
  }

  // Returns the size of a frame.
  std::uint64_t addSuspensions(BasicBlock& body) {
    std::vector<llvm::CallInst*> stops;
    const auto addCallsOf = [&](const char* marker) {
      const auto isMarker = [&](const llvm::CallInst* call) { return calleeName(*call) == marker; };
      llvm::copy_if(instructionsOf<llvm::CallInst>(entry_), std::back_inserter(stops), isMarker);
    };
    addCallsOf(kSuspend);
    const std::uint32_t firstYield = kFirstBarrier + stops.size();
    isBeforeYields_->setOperand(1, number(firstYield));
    addCallsOf(kYield);

    std::uint32_t place = kFirstBarrier;
    const auto connect = [&](const Suspension& suspension) {
      suspension.suspends->getTerminator()->eraseFromParent();
      builder_.SetInsertPoint(suspension.suspends);
      builder_.CreateStore(builder_.getTrue(), place < firstYield ? anyIsAtBarrier_ : anyHasYielded_);
      stopAt(place);
      dispatch_->addCase(builder_.getInt32(place++), suspension.resumes);
    };
    const std::uint64_t used = suspendAtBarriers(body, stops, warp_.frame, placeOffset_ + sizeof(Place), connect);
    // With an odd number of lines, the warps' frames do not compete for the same sets of the cache.
    const std::uint64_t bytes = (llvm::divideCeil(used, kCacheLine) | 1) * kCacheLine;
    nextFrame_->setOperand(1, builder_.getInt64(bytes));
    return bytes;
  }

  llvm::Function& kernel_;
  const BlockOrder& order_;
  llvm::Function& entry_;
  WarpContext warp_{};
  WarpBuilder builder_;
  const Team team_;
  const bool suspends_;
  const std::uint64_t placeOffset_;
  Value* rowEnd_ = nullptr;
  Value* frames_ = nullptr;
  Value* isBarrierClosed_ = nullptr;
  llvm::AllocaInst* isFirstRound_ = nullptr;
  llvm::AllocaInst* anyHasYielded_ = nullptr;
  llvm::AllocaInst* anyIsAtBarrier_ = nullptr;
  llvm::AllocaInst* frame_ = nullptr;
  llvm::SwitchInst* dispatch_ = nullptr;
  BasicBlock* warpEnd_ = nullptr;
  // These two get their constants once the warp's code is known.
  llvm::Instruction* isBeforeYields_ = nullptr;
  llvm::Instruction* nextFrame_ = nullptr;
};

}  // namespace

VectorEntry buildVectorEntry(llvm::Function& kernel, const Variant& variant, const BlockOrder& order,
                             const Divergence& divergence, std::uint64_t localBytes) {
  return EntryBuilder(kernel, variant, order, divergence, localBytes).build();
}

}  // namespace pka::compiler::host
