// On a GPU the lanes of a warp run in step, and after a branch they come together again. Kernels count on that when
// they call __activemask, when they share `volatile` memory with no __syncwarp, and when one lane sets a flag after a
// fence, for what all have written. A target that runs one lane after another gets the same results if each lane stops
// at those places, and the lanes at the earliest place always go on first.
//
// So the places are numbered in the order in which a warp would pass them. The top of a loop comes after its body, so
// that no lane starts the next round early.
//
// A loop may also wait for another thread, which may be stopped at a later place. Every so often, such a loop lets all
// others go first.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

constexpr unsigned kAfterAllOthers = ~0U;
// More than the 32 rounds that the lanes of one warp can need to take turns at something.
constexpr unsigned kRoundsBetweenYields = 64;

bool isActiveMask(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == "__pka_active_mask";
}

bool isSharedVolatile(const llvm::Instruction& instruction) {
  const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr && instruction.isVolatile() &&
         !llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(address));
}

bool countsOnWarp(const llvm::Instruction& instruction) {
  return isActiveMask(instruction) || isSharedVolatile(instruction) || releasesWrites(instruction);
}

// Unoptimised code keeps its variables in memory.
bool readsVariable(const llvm::Value& value) {
  const auto* load = llvm::dyn_cast<llvm::LoadInst>(&value);
  return load != nullptr && llvm::isa<llvm::AllocaInst>(load->getPointerOperand());
}

bool mayBeZero(const llvm::Value& operand) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(&operand);
  return constant != nullptr ? constant->isNullValue() : readsVariable(operand);
}

// Whether this reads memory in order to see if another thread has changed it. Taking a ticket does not, and neither
// does a compare-and-swap that retries with the value it has just seen.
bool isPoll(const llvm::Instruction& instruction) {
  if (const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    return update->getOperation() != llvm::AtomicRMWInst::Add || mayBeZero(*update->getValOperand());
  }
  if (const auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    return !llvm::isa<llvm::PHINode>(swap->getCompareOperand());
  }
  return llvm::isa<llvm::LoadInst>(instruction) && (instruction.isAtomic() || isSharedVolatile(instruction));
}

// In a loop that waits, such a poll claims something for its thread. Adding zero only reads.
bool takesLock(const llvm::Instruction& instruction) {
  const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  if (update != nullptr && mayBeZero(*update->getValOperand())) return false;
  return isPoll(instruction) && !llvm::isa<llvm::LoadInst>(instruction);
}

// Whether leaving the loop depends on a poll inside it.
bool mayWait(const llvm::Loop& loop, const FunctionSet& polling) {
  llvm::SmallVector<llvm::BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  llvm::SmallPtrSet<const llvm::Value*, 32> seen;
  llvm::SmallVector<const llvm::Instruction*> pending;
  const auto follow = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction != nullptr && loop.contains(instruction) && seen.insert(value).second)
      pending.push_back(instruction);
  };
  const auto followBranchInto = [&](const llvm::BasicBlock* block) {
    for (const llvm::BasicBlock* before : llvm::predecessors(block)) follow(before->getTerminator());
  };
  for (const llvm::BasicBlock* block : exiting) follow(block->getTerminator());
  while (!pending.empty()) {
    const llvm::Instruction& instruction = *pending.pop_back_val();
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (isPoll(instruction) || (call != nullptr && polling.contains(call->getCalledFunction()))) return true;
    llvm::for_each(instruction.operands(), follow);
    // A flag such as `done` depends on the branches that decide whether it is set. After a `continue`, those lead
    // straight to the loop's top.
    const bool mergesRounds = llvm::isa<llvm::PHINode>(instruction) && loop.getLoopLatch() == nullptr;
    if (mergesRounds || (instruction.getParent() != loop.getHeader() && !llvm::isa<llvm::LoadInst>(instruction))) {
      followBranchInto(instruction.getParent());
    }
    // A function that the loop calls may set a variable too.
    if (readsVariable(instruction)) {
      for (const llvm::User* user : instruction.getOperand(0)->users()) {
        if (llvm::isa<llvm::StoreInst, llvm::CallInst>(user)) follow(user);
      }
    }
  }
  return false;
}

class Placer {
 public:
  Placer(llvm::Function& function, const FunctionSet& polling, unsigned& points)
      : function_(function), dominators_(function), loops_(dominators_), polling_(polling), points_(points) {
    llvm::append_range(order_, llvm::ReversePostOrderTraversal<llvm::Function*>(&function));
  }

  void run() {
    placeIn(nullptr);
    for (const auto& [header, point] : waitingLoops_) yieldNowAndThen(*header, point);
  }

 private:
  static llvm::Value* meet(llvm::Instruction& before, llvm::Value* point) {
    llvm::IRBuilder<> builder(&before);
    return callByName(builder, "__pka_meet", builder.getInt32Ty(), {point});
  }

  llvm::ConstantInt* nextPoint() {
    return llvm::ConstantInt::get(llvm::Type::getInt32Ty(function_.getContext()), ++points_);
  }

  // A lane that holds a lock of its own has nobody to meet, and all others would spin for as long as it was stopped.
  [[nodiscard]] bool followsOwnLock(const llvm::BasicBlock& block) const {
    return llvm::any_of(locks_, [&](const llvm::BasicBlock* lock) { return dominators_.dominates(lock, &block); });
  }

  void placeIn(llvm::BasicBlock& block, bool isInWaitingLoop) {
    bool isInStep = false;  // the lanes have met, and none has written since
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      if (isActiveMask(instruction)) {
        replaceInstruction(instruction, meet(instruction, nextPoint()));
        isInStep = true;
      } else if (isSharedVolatile(instruction)) {
        const bool isStore = llvm::isa<llvm::StoreInst>(instruction);
        if (isStore || !isInStep) meet(instruction, nextPoint());
        if (isStore) meet(*instruction.getNextNode(), nextPoint());
        isInStep = true;
      } else if (instruction.mayWriteToMemory()) {
        if (isInWaitingLoop && takesLock(instruction)) locks_.push_back(&block);
        if (releasesWrites(instruction) && !isInStep && !followsOwnLock(block)) meet(instruction, nextPoint());
        isInStep = false;
      }
    }
  }

  // `loop` is null for the whole function.
  void placeIn(const llvm::Loop* loop) {
    const bool waits = loop != nullptr && mayWait(*loop, polling_);
    const unsigned before = points_;
    for (llvm::BasicBlock* block : order_) {
      const llvm::Loop* inner = loops_.getLoopFor(block);
      if (inner == loop) {
        placeIn(*block, waits);
      } else if (inner != nullptr && inner->getParentLoop() == loop && inner->getHeader() == block) {
        placeIn(inner);
      }
    }
    if (waits) {
      waitingLoops_.emplace_back(loop->getHeader(), points_ != before ? nextPoint() : nullptr);
      ++points_;  // the loops around this one hold a meeting point
    } else if (loop != nullptr && points_ != before) {
      meet(*loop->getHeader()->getFirstInsertionPt(), nextPoint());
    }
  }

  // `point` is for the other rounds, and is null if the lanes need not meet in those.
  void yieldNowAndThen(llvm::BasicBlock& header, llvm::Value* point) {
    llvm::IRBuilder<> builder(&header.front());
    llvm::PHINode* round = builder.CreatePHI(builder.getInt32Ty(), 2);
    builder.SetInsertPoint(header.getFirstInsertionPt());
    llvm::Value* next = builder.CreateAdd(round, builder.getInt32(1));
    for (llvm::BasicBlock* before : llvm::predecessors(&header)) {
      const llvm::Loop* loop = loops_.getLoopFor(&header);
      round->addIncoming(loop->contains(before) ? next : builder.getInt32(0), before);
    }
    // A loop that does nothing in step has no reason to go on spinning, once it is clear that it waits.
    llvm::Value* isTime = point != nullptr ? builder.CreateIsNull(builder.CreateAnd(next, kRoundsBetweenYields - 1))
                                           : builder.CreateICmpUGE(next, builder.getInt32(kRoundsBetweenYields));
    llvm::Value* last = builder.getInt32(kAfterAllOthers);
    if (point != nullptr) {
      meet(*builder.GetInsertPoint(), builder.CreateSelect(isTime, last, point));
    } else {
      meet(*llvm::SplitBlockAndInsertIfThen(isTime, builder.GetInsertPoint(), false, nullptr, nullptr, &loops_), last);
    }
  }

  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  const FunctionSet& polling_;
  unsigned& points_;
  std::vector<llvm::BasicBlock*> order_;
  std::vector<const llvm::BasicBlock*> locks_;  // the blocks so far that take one
  std::vector<std::pair<llvm::BasicBlock*, llvm::Value*>> waitingLoops_;
};

// A place in a function stands for one place in the kernel only once the function is inlined.
void inlineFunctionsThatMeet(Compilation& compilation) {
  const FunctionSet meeting = functionsThatReach(compilation.module, countsOnWarp);
  if (meeting.empty()) return;
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(compilation.module)) {
    llvm::Function* callee = call->getCalledFunction();
    if (!meeting.contains(callee)) continue;
    call->removeFnAttr(llvm::Attribute::NoInline);
    callee->removeFnAttr(llvm::Attribute::OptimizeNone);
    callee->removeFnAttr(llvm::Attribute::NoInline);
    callee->addFnAttr(llvm::Attribute::AlwaysInline);
  }
  runLlvmPasses(compilation, "always-inline");
}

}  // namespace

void placeMeetingPoints(Compilation& compilation) {
  inlineFunctionsThatMeet(compilation);
  const FunctionSet polling = functionsThatReach(compilation.module, isPoll);
  unsigned points = 0;
  for (llvm::Function& function : compilation.module) {
    if (function.isDeclaration()) continue;
    if (polling.contains(&function) || llvm::any_of(llvm::instructions(function), countsOnWarp)) {
      Placer(function, polling, points).run();
    }
  }
  // What LLVM had worked out about these functions no longer holds.
  const FunctionSet meeting = functionsThatReach(compilation.module, [](const llvm::Instruction& at) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&at);
    return call != nullptr && call->getCalledOperand()->getName() == "__pka_meet";
  });
  for (llvm::Function& function : compilation.module) {
    if (!meeting.contains(&function)) continue;
    function.setConvergent();
    function.removeFnAttr(llvm::Attribute::Memory);
    function.removeFnAttr(llvm::Attribute::NoSync);
  }
}

}  // namespace pka::compiler
