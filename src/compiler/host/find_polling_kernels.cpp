// A loop that waits for another thread would hang a warp that runs in lock step, and it needs blocks to start in order.
// placeMeetingPoints has found such loops, and made them call __pka_meet with the highest point there is.
#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {

void findPollingKernels(HostCompilation& compilation) {
  const FunctionSet polling = functionsThatReach(compilation.module, [](const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->getCalledOperand()->getName() != "__pka_meet") return false;
    const auto* point = llvm::dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    return point == nullptr || point->isMinusOne();
  });
  for (auto [kernel, code] : llvm::zip_equal(compilation.kernels, compilation.code)) {
    if (polling.contains(compilation.module.getFunction(kernel.symbol))) code.flags |= dialect::kHostPolls;
  }
}

}  // namespace pka::compiler::host
