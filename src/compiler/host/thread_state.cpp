// The primitives of scalar code: an index is a field of the thread's state, and a wait is a call of the plugin.
#include "compiler/host/thread_state.h"

#include "compiler/host/call_block.h"
#include "compiler/host/check/check.h"
#include "compiler/host/passes.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

using dialect::HostServices;
using llvm::Value;

class Lowering {
 public:
  Lowering(llvm::CallInst& call, Value* state, bool publishes)
      : call_(call), state_(state), publishes_(publishes), builder_(&call) {}

  Value* lower(llvm::StringRef name) {
    if (name == "__pka_thread_index") return index(offsetof(ThreadState, threadIdx));
    if (name == "__pka_block_index") return index(offsetof(ThreadState, blockIdx));
    if (name == "__pka_block_size") return index(offsetof(ThreadState, blockDim));
    if (name == "__pka_grid_size") return index(offsetof(ThreadState, gridDim));
    if (name == "__pka_lane") return builder_.CreateAnd(linearIndex(), kWarpSize - 1);
    if (name == kSharedMemory) return loadPointer(builder_, state_, offsetof(ThreadState, shared));
    if (name == "__pka_is_private") return isOnStack(argument(0));
    if (name == "__pka_barrier") return barrier(builder_.getFalse());
    if (name == "__pka_barrier_count") return barrier(argument(0));
    if (name == "__pka_shuffle") return exchange(argument(1), argument(2), 0);
    if (name == "__pka_ballot") return exchange(argument(1), builder_.getInt32(0), 1);
    if (name == "__pka_sync_warp") return exchange(builder_.getFalse(), builder_.getInt32(0), 0);
    if (name == "__pka_meet") return wait(offsetof(HostServices, converge), builder_.getInt32Ty(), {argument(0)});
    if (name == "__pka_launch_is_cooperative") return isCooperative(builder_, hostCall());
    if (name == "__pka_wait_for_grid") return waitForGrid(builder_, hostCall(), linearIndex());
    if (name == kCheck)
      return callChecker(builder_, call_, hostCall(), linearIndex(), builder_.getInt32(1), std::identity());
    if (!isFault(name)) refuse(call_, concat("a kernel uses ", name.str(), ", which the host does not have"));
    reportFault(builder_, name, hostCall(), linearIndex(), llvm::SmallVector<Value*>(call_.args()));
    return nullptr;
  }

 private:
  Value* argument(unsigned position) { return call_.getArgOperand(position); }
  Value* hostCall() { return loadPointer(builder_, state_, offsetof(ThreadState, call)); }

  Value* index(std::size_t field) {
    Value* axes = fieldAddress(builder_, state_, field);
    return builder_.CreateLoad(builder_.getInt32Ty(),
                               builder_.CreateInBoundsGEP(builder_.getInt32Ty(), axes, argument(0)));
  }

  Value* linearIndex() {
    Value* linear = loadNumber(builder_, state_, offsetof(ThreadState, threadIdx), 2);
    for (const unsigned axis : {1, 0}) {
      linear = builder_.CreateMul(linear, loadNumber(builder_, state_, offsetof(ThreadState, blockDim), axis));
      linear = builder_.CreateAdd(linear, loadNumber(builder_, state_, offsetof(ThreadState, threadIdx), axis));
    }
    return linear;
  }

  Value* isOnStack(Value* pointer) {
    // Otherwise variables could lie below the stack pointer.
    call_.getFunction()->addFnAttr(llvm::Attribute::NoRedZone);
    Value* isAbove = builder_.CreateICmpUGE(pointer, builder_.CreateStackSave());
    Value* top = loadPointer(builder_, state_, offsetof(ThreadState, stackTop));
    return builder_.CreateAnd(isAbove, builder_.CreateICmpULT(pointer, top));
  }

  Value* wait(std::size_t service, llvm::Type* type, llvm::ArrayRef<Value*> arguments) {
    Value* call = hostCall();
    Value* result = callService(builder_, service, type, call, linearIndex(), arguments);
    builder_.CreateStore(builder_.getInt32(1), fieldAddress(builder_, state_, offsetof(ThreadState, hasWaited)));
    if (publishes_) builder_.CreateStore(state_, builder_.CreateThreadLocalAddress(&currentThread(*call_.getModule())));
    return result;
  }

  Value* barrier(Value* vote) {
    return wait(offsetof(HostServices, barrier), builder_.getInt32Ty(),
                {builder_.CreateZExt(vote, builder_.getInt32Ty())});
  }

  // A HostExchange comes back in two registers. The first starts with `value`, and the second with `ballot`.
  Value* exchange(Value* value, Value* lane, unsigned wanted) {
    llvm::Type* word = builder_.getInt64Ty();
    Value* pair = wait(offsetof(HostServices, exchange), llvm::StructType::get(word, word),
                       {argument(0), builder_.CreateZExt(value, word), lane});
    return builder_.CreateTrunc(builder_.CreateExtractValue(pair, wanted), builder_.getInt32Ty());
  }

  llvm::CallInst& call_;
  Value* state_;
  bool publishes_;
  llvm::IRBuilder<> builder_;
};

}  // namespace

llvm::GlobalVariable& currentThread(llvm::Module& module) {
  constexpr const char* kName = "__pka_current_thread";
  if (llvm::GlobalVariable* known = module.getNamedGlobal(kName)) return *known;
  auto* pointer = llvm::PointerType::getUnqual(module.getContext());
  return *new llvm::GlobalVariable(module, pointer, false, llvm::GlobalValue::InternalLinkage,
                                   llvm::Constant::getNullValue(pointer), kName, nullptr,
                                   llvm::GlobalValue::LocalDynamicTLSModel);
}

void lowerPrimitives(llvm::Function& function, Value* state, bool publishes) {
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(function)) {
    const llvm::StringRef name = calleeName(*call);
    if (!name.starts_with("__pka_") || !call->getCalledFunction()->isDeclaration()) continue;
    if (state == nullptr) {
      llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
      builder.SetCurrentDebugLocation({});
      state = loadPointer(builder, builder.CreateThreadLocalAddress(&currentThread(*function.getParent())), 0);
    }
    replaceInstruction(*call, Lowering(*call, state, publishes).lower(name));
  }
}

}  // namespace pka::compiler::host
