// PTX reads and writes up to 16 bytes at once, but only at an address that is aligned for them. So local arrays get
// that alignment, as they do from nvcc.
#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {

void alignLocalArrays(Compilation& compilation) {
  constexpr std::uint64_t kWidestAccess = 16;
  for (llvm::AllocaInst* variable : instructionsOf<llvm::AllocaInst>(compilation.module)) {
    const std::optional<llvm::TypeSize> bytes = variable->getAllocationSize(compilation.module.getDataLayout());
    if (bytes && *bytes >= kWidestAccess)
      variable->setAlignment(std::max(variable->getAlign(), llvm::Align(kWidestAccess)));
  }
}

}  // namespace pka::compiler
