// Since Volta, threads may meet at a barrier or a `_sync` call from different arms of a branch. A wavefront runs one
// arm after the other, so it would pass the barrier twice, or shuffle with lanes that are not there. And since a
// wavefront may be two warps, that holds even if each warp takes the branch as a whole.
//
// A kernel that has such a branch becomes a state machine, in which all of a wavefront's lanes gather in one place
// whenever each has come to its next wait. Other kernels are left alone.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>

#include "compiler/amd/passes.h"
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/state_machine.h"

namespace pka::compiler {
namespace {

llvm::StringRef calleeOf(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr ? call->getCalledOperand()->getName() : "";
}

bool isWait(const llvm::Instruction& instruction) {
  return llvm::is_contained({"__pka_barrier", "__pka_shuffle", "__pka_ballot", "__pka_sync_warp"},
                            calleeOf(instruction));
}

// Returns the kernels that wait.
std::vector<llvm::Function*> inlineWaits(Compilation& compilation) {
  const FunctionSet waiting = functionsThatReach(compilation.module, isWait);
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& function : compilation.module) {
    if (!waiting.contains(&function)) continue;
    if (isKernel(function)) {
      kernels.push_back(&function);
    } else if (!function.hasFnAttribute(llvm::Attribute::NoInline)) {
      function.addFnAttr(llvm::Attribute::AlwaysInline);
    }
  }
  if (!kernels.empty()) runLlvmPasses(compilation, "always-inline,function(sroa,instsimplify)");
  return kernels;
}

// The branches whose condition is computed from the thread's index.
std::vector<const llvm::Instruction*> branchesByThread(llvm::Function& kernel, const FunctionSet& readingIndex) {
  llvm::SetVector<const llvm::Instruction*> varying;
  for (const llvm::CallInst* call : instructionsOf<llvm::CallInst>(kernel)) {
    if (readingIndex.contains(call->getCalledFunction())) varying.insert(call);
  }
  std::vector<const llvm::Instruction*> branches;
  for (std::size_t i = 0; i < varying.size(); ++i) {
    if (varying[i]->isTerminator()) branches.push_back(varying[i]);
    for (const llvm::User* user : varying[i]->users()) varying.insert(llvm::cast<llvm::Instruction>(user));
  }
  return branches;
}

// The lanes that the waits in one arm of a branch name in constant masks, and in the next bit, whether it has a
// barrier.
std::uint64_t partnersIn(const llvm::BasicBlock* arm, const llvm::DominatorTree& dominators) {
  if (arm->getUniquePredecessor() == nullptr) return 0;
  llvm::SmallVector<llvm::BasicBlock*> blocks;
  dominators.getDescendants(const_cast<llvm::BasicBlock*>(arm), blocks);
  std::uint64_t partners = 0;
  for (const llvm::BasicBlock* block : blocks) {
    for (const llvm::Instruction& wait : llvm::make_filter_range(*block, isWait)) {
      if (calleeOf(wait) == "__pka_barrier") {
        partners |= std::uint64_t{1} << kWarpSize;
      } else if (const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(wait.getOperand(0))) {
        partners |= mask->getZExtValue();
      }
    }
  }
  return partners;
}

bool waitsAcrossBranch(llvm::Function& kernel, const FunctionSet& readingIndex) {
  const llvm::DominatorTree dominators(kernel);
  return llvm::any_of(branchesByThread(kernel, readingIndex), [&](const llvm::Instruction* branch) {
    std::uint64_t earlier = 0;
    const llvm::SmallPtrSet<const llvm::BasicBlock*, 4> arms(llvm::from_range, llvm::successors(branch));
    return llvm::any_of(arms, [&](const llvm::BasicBlock* arm) {
      const std::uint64_t partners = partnersIn(arm, dominators);
      return (std::exchange(earlier, earlier | partners) & partners) != 0;
    });
  });
}

// Each thread notes what it waits for in a Request of library/amd_steps.h, where it also finds the answer.
void gatherWaits(llvm::Function& kernel) {
  llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
  llvm::Value* request = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt32Ty(), 4));
  builder.CreateMemSet(request, builder.getInt8(0), 16, llvm::Align(4));
  std::vector<llvm::CallInst*> waits = instructionsOf<llvm::CallInst>(kernel);
  std::erase_if(waits, [](const llvm::CallInst* call) { return !isWait(*call); });
  for (llvm::CallInst* wait : waits) {
    builder.SetInsertPoint(wait);
    llvm::SmallVector<llvm::Value*> arguments{request};
    llvm::append_range(arguments, wait->args());
    callByName(builder, calleeOf(*wait) + "_request", builder.getVoidTy(), arguments);
    builder.SetInsertPoint(wait->getNextNode());
    if (!wait->use_empty()) wait->replaceAllUsesWith(callByName(builder, "__pka_answer", wait->getType(), {request}));
  }
  makeStateMachine(kernel, waits, "__pka_step", StateIn::Registers, {request});
}

}  // namespace

void pairWaitsAcrossBranches(Compilation& compilation) {
  const std::vector<llvm::Function*> kernels = inlineWaits(compilation);
  const FunctionSet readingIndex = functionsThatReach(compilation.module, [](const llvm::Instruction& at) {
    return calleeOf(at).starts_with("llvm.amdgcn.workitem.id") || calleeOf(at).starts_with("llvm.amdgcn.mbcnt");
  });
  bool changed = false;
  for (llvm::Function* kernel : kernels) {
    if (!waitsAcrossBranch(*kernel, readingIndex)) continue;
    gatherWaits(*kernel);
    changed = true;
  }
  if (changed) linkDeviceLibrary(compilation);
}

}  // namespace pka::compiler
