// SPIR-V has no barrier for a whole grid that all drivers take. So a kernel that needs one gets one more parameter, the
// counter at which its blocks meet. The plugin sets it for a cooperative launch, and it is null for any other.
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

void addGridCounter(Compilation& compilation) {
  for (llvm::Function* kernel : kernelsOf(compilation.module)) {
    const std::vector<llvm::CallInst*> uses =
        callsIn(*kernel, [](const llvm::Instruction& at) { return calleeName(at) == "__pka_grid_counter"; });
    if (uses.empty()) continue;
    llvm::Argument* counter = addPointerParameter(*kernel, kGridCounter);
    for (llvm::CallInst* use : uses) replaceInstruction(*use, counter);
  }
}

}  // namespace pka::compiler::spirv
