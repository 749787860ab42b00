// PoCL adds barriers of its own to a loop that all threads seem to run alike, and then miscompiles them as it does
// others. So a kernel's loops are put behind a test that every thread passes, though PoCL cannot tell.
#include <llvm/Analysis/CFG.h>

#include "compiler/passes/state_machine.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void guardLoops(Compilation& compilation) {
  for (Function* kernel : kernelsOf(compilation.module)) {
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> loops;
    FindFunctionBackedges(*kernel, loops);
    // Where there is a barrier, PoCL runs a state machine, which has such a test already.
    if (kernel->hasFnAttribute(kUsesSubGroups) || any_of(instructions(*kernel), isBarrier)) continue;
    if (loops.empty() && !kernel->hasFnAttribute(kReports)) continue;
    BasicBlock* body = &kernel->getEntryBlock();
    BasicBlock* end = BasicBlock::Create(kernel->getContext(), "", kernel);
    IRBuilder<>(end).CreateRetVoid();
    IRBuilder<> builder(BasicBlock::Create(kernel->getContext(), "", kernel, body));
    builder.CreateCondBr(trueForEachThread(builder), body, end);
  }
}

}  // namespace pka::compiler::spirv
