// The front end's IR describes functions, fences and traps as a GPU needs them. This describes them for a CPU, and
// tells the optimiser what the primitives can return.
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

void describeFunction(llvm::Function& function, const Processor& processor) {
  function.setUWTableKind(llvm::UWTableKind::Async);
  // A large frame must not step over the guard page of a fiber's stack.
  function.addFnAttr("probe-stack", "inline-asm");
  // LLVM's estimates give NaN for 0 and infinity.
  function.addFnAttr("reciprocal-estimates", "none");
  if (!processor.tuning.empty()) function.addFnAttr("tune-cpu", processor.tuning);
  if (processor.optimise) function.removeFnAttr("frame-pointer");
}

void adaptInstruction(llvm::Instruction& instruction, const Processor& processor) {
  if (llvm::isa<llvm::FPMathOperator>(instruction)) {
    if (!processor.fuseMultiplyAdd) instruction.setHasAllowContract(false);
    // Only the user's own arithmetic allows contraction, and the device library's must stay as it is.
    if (processor.reorderFloats && instruction.hasAllowContract()) instruction.setHasAllowReassoc(true);
  }
  // A block runs on one core.
  auto* fence = llvm::dyn_cast<llvm::FenceInst>(&instruction);
  if (fence != nullptr && fence->getSyncScopeID() == fence->getContext().getOrInsertSyncScopeID("block")) {
    fence->setSyncScopeID(llvm::SyncScope::SingleThread);
  } else if (instruction.isAtomic()) {
    llvm::setAtomicSyncScopeID(&instruction, llvm::SyncScope::System);
  }
  const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (intrinsic != nullptr && intrinsic->getIntrinsicID() == llvm::Intrinsic::trap) {
    llvm::IRBuilder<> builder(&instruction);
    replaceInstruction(instruction, callByName(builder, "__pka_trap", builder.getVoidTy(), {}));
  }
}

void describeIndex(llvm::Module& module, const char* name, std::uint32_t least, std::uint32_t end) {
  llvm::Function* primitive = module.getFunction(name);
  if (primitive == nullptr) return;
  primitive->addRangeRetAttr(llvm::ConstantRange(llvm::APInt(32, least), llvm::APInt(32, end)));
  primitive->addRetAttr(llvm::Attribute::NoUndef);
}

// A call that returns the same all through a thread's life may move anywhere.
void letIndicesMove(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || !function.doesNotAccessMemory()) continue;
    function.setNotConvergent();
    if (function.getName().starts_with("__pka_")) function.setSpeculatable();
    for (llvm::CallInst* call : callsOf(module, function.getName())) call->setNotConvergent();
  }
}

}  // namespace

void adaptToCpu(HostCompilation& compilation) {
  llvm::Module& module = compilation.module;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) describeFunction(function, compilation.processor);
  }
  for (llvm::Instruction* instruction : instructionsOf(module)) adaptInstruction(*instruction, compilation.processor);
  describeIndex(module, "__pka_lane", 0, kWarpSize);
  describeIndex(module, "__pka_thread_index", 0, 1024);
  describeIndex(module, "__pka_block_size", 1, 1025);
  describeIndex(module, "__pka_block_index", 0, INT32_MAX);
  describeIndex(module, "__pka_grid_size", 1, INT32_MAX + 1U);
  letIndicesMove(module);
  module.setPICLevel(llvm::PICLevel::BigPIC);
}

}  // namespace pka::compiler::host
