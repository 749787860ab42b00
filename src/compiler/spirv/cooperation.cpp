// OpenCL promises less than CUDA: all threads of a block must reach the same barrier, and none may have returned.
// Drivers for CPUs give even less. PoCL miscompiles many valid barriers, and their sub-groups are not CUDA's warps.
//
// So a kernel that waits becomes two. The kernel itself, for GPUs, has sub-groups for warps, and becomes a state
// machine only if some threads may miss a barrier. Its twin, for CPUs, is always a state machine, and uses no
// sub-groups.
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/passes/state_machine.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"
#include "compiler/spirv/uniformity.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

constexpr StringLiteral kPrefix = "__pka_";

bool isWarpFunction(const Instruction& instruction) {
  return is_contained({"__pka_shuffle", "__pka_ballot", "__pka_sync_warp", "__pka_meet"}, calleeName(instruction));
}

// Calls __pka_<variant>_x before a call of __pka_x, with the same arguments.
CallInst* callVariant(CallInst& call, StringRef variant, Type* result) {
  IRBuilder<> builder(&call);
  return callByName(builder, Twine(kPrefix) + variant + "_" + calleeName(call).drop_front(kPrefix.size()), result,
                    SmallVector<Value*>(call.args()));
}

// A thread that cannot go on must still let the others pass their barriers.
void exitWhereUnreachable(Function& kernel) {
  removeUnreachableBlocks(kernel);
  for (UnreachableInst* end : instructionsOf<UnreachableInst>(kernel)) {
    IRBuilder<>(end).CreateRetVoid();
    end->eraseFromParent();
  }
}

void useSubGroups(Function& kernel) {
  kernel.addFnAttr(kUsesSubGroups);
  for (CallInst* call : instructionsOf<CallInst>(kernel)) {
    if (calleeName(*call) == "__pka_meet" && call->use_empty()) {
      call->eraseFromParent();  // a sub-group runs in step
    } else if (isWarpFunction(*call) || calleeName(*call) == "__pka_thread_index") {
      CallInst* replacement = callVariant(*call, "sub_group", call->getType());
      call->replaceAllUsesWith(replacement);
      call->eraseFromParent();
    }
  }
}

void emulateWarps(Function& twin) {
  const std::vector<CallInst*> waits =
      callsIn(twin, [](const Instruction& call) { return isBarrier(call) || isWarpFunction(call); });
  for (CallInst* wait : waits) {
    IRBuilder<> after(wait->getNextNode());
    callVariant(*wait, "request", after.getVoidTy());
    if (!wait->use_empty()) wait->replaceAllUsesWith(callByName(after, "__pka_answer", wait->getType(), {}));
  }
  makeStateMachine(twin, waits, "__pka_step_with_warps", StateIn::Memory);
}

void joinBarriers(Function& kernel, StateIn state) {
  makeStateMachine(kernel, callsIn(kernel, isBarrier), "__pka_step", state);
}

}  // namespace

void adaptCooperation(Compilation& compilation) {
  for (Function* kernel : kernelsOf(compilation.module)) {
    exitWhereUnreachable(*kernel);
    const bool hasWarps = any_of(instructions(*kernel), isWarpFunction);
    if (!hasWarps && none_of(instructions(*kernel), isBarrier)) continue;

    ValueToValueMapTy copies;
    Function* twin = CloneFunction(kernel, copies);
    twin->setName(Twine(image::kTwinPrefix) + kernel->getName());
    if (hasWarps) {
      emulateWarps(*twin);
      useSubGroups(*kernel);
    } else {
      joinBarriers(*twin, StateIn::Memory);
    }
    if (!hasUniformBarriers(*kernel)) joinBarriers(*kernel, StateIn::Registers);
  }
}

}  // namespace pka::compiler::spirv
