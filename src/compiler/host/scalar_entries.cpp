// The scalar engine runs one thread after another. A kernel's entry unpacks the arguments, and loops over the threads
// that the plugin names. If one of them waits, the plugin starts the others on fibers, and the loop ends after it.
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/host/call_block.h"
#include "compiler/host/debug_variables.h"
#include "compiler/host/passes.h"
#include "compiler/host/thread_state.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using dialect::HostCall;
using llvm::Value;

FunctionSet functionsThatCall(llvm::Module& module, std::initializer_list<llvm::StringRef> names) {
  return functionsThatReach(module,
                            [&](const llvm::Instruction& at) { return llvm::is_contained(names, calleeName(at)); });
}

// Whether code outside this function may run before it returns. The C library may call back, as qsort does.
bool runsOtherFunctions(llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    return (call != nullptr && call->isIndirectCall()) ||
           llvm::any_of(instruction.operand_values(), [](const Value* operand) {
             const auto* other = llvm::dyn_cast<llvm::Function>(operand);
             return other != nullptr && !other->isDeclaration();
           });
  });
}

class EntryBuilder {
 public:
  explicit EntryBuilder(llvm::Function& kernel)
      : kernel_(kernel), entry_(*createEntry(kernel, kernel.getName() + ".scalar")), builder_(&entry_.front()) {}

  llvm::Function* build(bool inlines, bool needsStackTop) {
    const bool publishes = !inlines || runsOtherFunctions(kernel_);
    fillState(needsStackTop);
    if (publishes)
      builder_.CreateStore(state_, builder_.CreateThreadLocalAddress(&currentThread(*kernel_.getParent())));
    arguments_ = unpackArguments(builder_, call(), kernel_);
    done_ = newBlock();
    loopOver(2);
    builder_.CreateBr(done_);
    llvm::ReturnInst::Create(entry_.getContext(), done_);

    if (llvm::InlineFunctionInfo unused; inlines) llvm::InlineFunction(*run_, unused);
    lowerPrimitives(entry_, state_, publishes);
    return &entry_;
  }

 private:
  Value* call() { return entry_.getArg(0); }
  llvm::BasicBlock* newBlock() { return llvm::BasicBlock::Create(entry_.getContext(), "", &entry_); }
  void store(Value* value, std::size_t field) { builder_.CreateStore(value, fieldAddress(builder_, state_, field)); }

  void fillState(bool needsStackTop) {
    state_ =
        builder_.CreateAlloca(llvm::ArrayType::get(builder_.getInt64Ty(), sizeof(ThreadState) / sizeof(std::uint64_t)));
    for (unsigned axis = 0; axis < 3; ++axis) {
      const auto copy = [&](std::size_t from, std::size_t to) {
        store(loadNumber(builder_, call(), from, axis), to + axis * sizeof(std::uint32_t));
      };
      copy(offsetof(HostCall, blockIdx), offsetof(ThreadState, blockIdx));
      copy(offsetof(HostCall, blockDim), offsetof(ThreadState, blockDim));
      copy(offsetof(HostCall, gridDim), offsetof(ThreadState, gridDim));
      first_[axis] = loadNumber(builder_, call(), offsetof(HostCall, firstThread), axis);
      end_[axis] = loadNumber(builder_, call(), offsetof(HostCall, endThread), axis);
    }
    store(call(), offsetof(ThreadState, call));
    store(loadPointer(builder_, call(), offsetof(HostCall, shared)), offsetof(ThreadState, shared));
    store(builder_.getInt32(0), offsetof(ThreadState, hasWaited));
    if (needsStackTop) {
      // On AArch64 the return address is not at the top of a frame.
      const bool isArm = entry_.getParent()->getTargetTriple().isAArch64();
      const llvm::Intrinsic::ID top = isArm ? llvm::Intrinsic::sponentry : llvm::Intrinsic::addressofreturnaddress;
      store(builder_.CreateIntrinsic(builder_.getPtrTy(), top, {}), offsetof(ThreadState, stackTop));
    }
  }

  void loopOver(unsigned axis) {
    llvm::BasicBlock* before = builder_.GetInsertBlock();
    llvm::BasicBlock* top = newBlock();
    builder_.CreateBr(top);
    builder_.SetInsertPoint(top);
    llvm::PHINode* index = builder_.CreatePHI(builder_.getInt32Ty(), 2);
    store(index, offsetof(ThreadState, threadIdx) + axis * sizeof(std::uint32_t));
    if (axis == 0) {
      runThread();
    } else {
      loopOver(axis - 1);
    }
    Value* next = builder_.CreateAdd(index, builder_.getInt32(1), "", true, true);
    index->addIncoming(first_[axis], before);
    index->addIncoming(next, builder_.GetInsertBlock());
    continueUnless(builder_.CreateICmpULT(next, end_[axis]), top);
  }

  void runThread() {
    run_ = builder_.CreateCall(&kernel_, arguments_);
    continueUnless(builder_.CreateIsNotNull(loadNumber(builder_, state_, offsetof(ThreadState, hasWaited))), done_);
  }

  void continueUnless(Value* condition, llvm::BasicBlock* target) {
    llvm::BasicBlock* next = newBlock();
    builder_.CreateCondBr(condition, target, next);
    builder_.SetInsertPoint(next);
  }

  llvm::Function& kernel_;
  llvm::Function& entry_;
  llvm::IRBuilder<> builder_;
  Value* state_ = nullptr;
  std::array<Value*, 3> first_{};
  std::array<Value*, 3> end_{};
  std::vector<Value*> arguments_;
  llvm::BasicBlock* done_ = nullptr;
  llvm::CallInst* run_ = nullptr;
};

// Reading an index is about to become reading memory.
void forgetMemoryEffects(llvm::Function& function) {
  function.removeFnAttr(llvm::Attribute::Memory);
  function.removeFnAttr(llvm::Attribute::Speculatable);
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(function)) {
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration()) call->removeFnAttr(llvm::Attribute::Memory);
  }
}

}  // namespace

void addScalarEntries(HostCompilation& compilation) {
  llvm::Module& module = compilation.module;
  const FunctionSet waiting = functionsThatCall(module, {"__pka_barrier", "__pka_barrier_count", "__pka_shuffle",
                                                         "__pka_ballot", "__pka_sync_warp", "__pka_meet"});
  const FunctionSet sharing = functionsThatCall(module, {kSharedMemory});
  const FunctionSet testingStack = functionsThatCall(module, {"__pka_is_private"});
  const bool isDebug = compilation.request.settings.debug;
  const bool inlines = compilation.processor.optimise;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) forgetMemoryEffects(function);
  }
  for (auto [described, code] : llvm::zip_equal(compilation.kernels, compilation.code)) {
    llvm::Function& kernel = *module.getFunction(described.symbol);
    if (waiting.contains(&kernel)) code.flags |= dialect::kHostNeedsFibers;
    if (sharing.contains(&kernel)) code.flags |= dialect::kHostUsesSharedMemory;
    kernel.setCallingConv(llvm::CallingConv::C);
    kernel.setLinkage(llvm::GlobalValue::InternalLinkage);
    code.scalarEntry = EntryBuilder(kernel).build(inlines, testingStack.contains(&kernel));
    if (kernel.use_empty()) kernel.eraseFromParent();
  }
  for (llvm::Function& function : module) lowerPrimitives(function, nullptr, true);
  if (isDebug) describeThreadToDebugger(module);
}

}  // namespace pka::compiler::host
