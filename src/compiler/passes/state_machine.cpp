// Each wait ends its block. The values that are live there are kept in variables that all waits share, so that a
// thread's state is about as large as the most that one wait needs. A value stays in one variable. It is stored at the
// first wait after it is made, and loaded only where it is used, so the code does not grow with waits times values.
#include "compiler/passes/state_machine.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/ir/compilation.h"
#include "compiler/library/verdict.h"

namespace pka::compiler {
namespace {

using namespace llvm;

using Blocks = SetVector<BasicBlock*>;

// The blocks at whose start the value is live, if each block for which `reloads` is true gets it anew.
Blocks liveBlocks(Instruction& value, function_ref<bool(BasicBlock*)> reloads) {
  Blocks blocks;
  const auto add = [&](BasicBlock* block) {
    if (block != value.getParent()) blocks.insert(block);
  };
  for (const Use& use : value.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    add(isa<PHINode>(user) ? cast<PHINode>(user)->getIncomingBlock(use) : user->getParent());
  }
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    if (!reloads(blocks[i])) for_each(predecessors(blocks[i]), add);
  }
  return blocks;
}

class StateMachine {
 public:
  StateMachine(Function& kernel, ArrayRef<CallInst*> waits, StateIn state)
      : kernel_(kernel),
        entry_(kernel.getEntryBlock()),
        builder_(kernel.getContext()),
        isVolatile_(state == StateIn::Memory) {
    start_ = entry_.splitBasicBlock(entry_.begin());
    for (AllocaInst* variable : instructionsOf<AllocaInst>(kernel))
      variable->moveBefore(entry_.getTerminator()->getIterator());
    for (CallInst* wait : waits) {
      resumes_.try_emplace(wait->getParent()->splitBasicBlock(wait));
      wait->eraseFromParent();
    }
    for (Instruction* value : instructionsOf(kernel)) {
      if (!isa<AllocaInst>(value)) carryAcrossWaits(*value);
    }
  }

  void connect(StringRef stepFunction, ArrayRef<Value*> locals) {
    const std::vector<ReturnInst*> exits = instructionsOf<ReturnInst>(kernel_);
    Type* number = builder_.getInt32Ty();
    ConstantInt* nowhere = builder_.getInt32(0);
    ConstantInt* atStart = builder_.getInt32(1);
    AllocaInst* next = newVariable(number);
    AllocaInst* rounds = newVariable(number);
    BasicBlock* dispatch = newBlock();
    BasicBlock* step = newBlock();
    BasicBlock* end = newBlock();

    builder_.SetInsertPoint(dispatch);
    PHINode* place = builder_.CreatePHI(number, 2);
    SwitchInst* choice = builder_.CreateSwitch(place, step);
    choice->addCase(atStart, start_);
    for (BasicBlock* resume : make_first_range(resumes_)) {
      ConstantInt* index = builder_.getInt32(choice->getNumCases() + 1);
      leave(*resume->getSinglePredecessor()->getTerminator(), *next, index, *step);
      choice->addCase(index, resume);
    }
    for (ReturnInst* exit : exits) leave(*exit, *next, nowhere, *step);
    leave(*entry_.getTerminator(), *rounds, builder_.getInt32(0), *dispatch);
    place->addIncoming(atStart, &entry_);

    builder_.SetInsertPoint(step);
    Value* wanted = builder_.CreateLoad(number, next);
    Value* round = builder_.CreateLoad(number, rounds);
    builder_.CreateStore(builder_.CreateAdd(round, builder_.getInt32(1)), rounds);
    SmallVector<Value*> arguments{builder_.CreateICmpEQ(wanted, nowhere), round};
    append_range(arguments, locals);
    Value* verdict = callByName(builder_, stepFunction, number, arguments);
    const auto is = [&](Verdict expected) {
      return builder_.CreateICmpEQ(verdict, builder_.getInt32(static_cast<unsigned>(expected)));
    };
    Value* goesOn = trueForEachThread(builder_);
    goesOn = builder_.CreateAnd(is(Verdict::GoOn), goesOn);
    place->addIncoming(builder_.CreateSelect(goesOn, wanted, nowhere), step);
    builder_.CreateCondBr(is(Verdict::AllHaveExited), end, dispatch);
    builder_.SetInsertPoint(end);
    builder_.CreateRetVoid();
  }

 private:
  BasicBlock* newBlock() { return BasicBlock::Create(kernel_.getContext(), "", &kernel_); }

  AllocaInst* newVariable(Type* type) { return IRBuilder<>(&entry_, entry_.begin()).CreateAlloca(type, kPrivate); }

  void leave(Instruction& terminator, AllocaInst& variable, Value* value, BasicBlock& target) {
    builder_.SetInsertPoint(&terminator);
    builder_.CreateStore(value, &variable);
    builder_.CreateBr(&target);
    terminator.eraseFromParent();
  }

  // A variable that none of the waits before these blocks uses yet.
  AllocaInst* takeVariable(Type* type, ArrayRef<BasicBlock*> resumes) {
    BitVector taken;
    for (BasicBlock* resume : resumes) taken |= resumes_[resume][type];
    taken.push_back(false);
    const unsigned index = taken.find_first_unset();
    for (BasicBlock* resume : resumes) {
      BitVector& own = resumes_[resume][type];
      own.resize(std::max(own.size(), index + 1));
      own.set(index);
    }
    AllocaInst*& variable = variables_[{type, index}];
    if (variable == nullptr) variable = newVariable(type);
    return variable;
  }

  void storeAtFirstWaits(Instruction& value, const Blocks& live, AllocaInst& variable) {
    Blocks reached;
    reached.insert(value.getParent());
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (BasicBlock* next : successors(reached[i])) {
        if (!live.contains(next)) continue;
        if (resumes_.contains(next)) {
          builder_.SetInsertPoint(reached[i]->getTerminator());
          builder_.CreateStore(&value, &variable, isVolatile_);
        } else {
          reached.insert(next);
        }
      }
    }
  }

  void carryAcrossWaits(Instruction& value) {
    const auto isResume = [this](BasicBlock* block) { return resumes_.contains(block); };
    const Blocks live = liveBlocks(value, [](BasicBlock*) { return false; });
    const SmallVector<BasicBlock*> crossed(make_filter_range(live, isResume));
    if (crossed.empty()) return;
    Type* type = value.getType();
    AllocaInst* variable = takeVariable(type, crossed);
    storeAtFirstWaits(value, live, *variable);
    SmallVector<LoadInst*> reloads;
    for (BasicBlock* block : liveBlocks(value, isResume)) {
      if (!isResume(block)) continue;
      builder_.SetInsertPoint(block->begin());
      reloads.push_back(builder_.CreateLoad(type, variable, isVolatile_));
    }
    SSAUpdater updater;
    updater.Initialize(type, "");
    updater.AddAvailableValue(value.getParent(), &value);
    for (LoadInst* reload : reloads) updater.AddAvailableValue(reload->getParent(), reload);
    for (Use* use : to_vector(make_pointer_range(value.uses()))) updater.RewriteUseAfterInsertions(*use);
  }

  Function& kernel_;
  BasicBlock& entry_;
  BasicBlock* start_ = nullptr;
  IRBuilder<> builder_;
  bool isVolatile_;
  // The block after each wait, and which variables of each type that wait has taken.
  MapVector<BasicBlock*, DenseMap<Type*, BitVector>> resumes_;
  DenseMap<std::pair<Type*, unsigned>, AllocaInst*> variables_;
};

}  // namespace

Value* trueForEachThread(IRBuilderBase& builder) {
  Value* index = callByName(builder, "__pka_thread_index", builder.getInt32Ty(), {builder.getInt32(0)});
  return builder.CreateICmpULT(index, builder.getInt32(1U << 20U));
}

void makeStateMachine(Function& kernel, ArrayRef<CallInst*> waits, StringRef step, StateIn state,
                      ArrayRef<Value*> locals) {
  StateMachine(kernel, waits, state).connect(step, locals);
}

}  // namespace pka::compiler
