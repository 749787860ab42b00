// A fiber's stack has a fixed size, so a function with huge local arrays would crash every launch.
#include "compiler/host/passes.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "support/text.h"

namespace pka::compiler::host {

void limitStackFrames(Compilation& compilation) {
  constexpr std::uint64_t kLargestFrame = std::uint64_t{dialect::kHostStackBytes} / 4 * 3;
  for (llvm::Function& function : compilation.module) {
    std::uint64_t bytes = 0;
    for (const llvm::AllocaInst* variable : instructionsOf<llvm::AllocaInst>(function)) {
      if (const auto size = variable->getAllocationSize(function.getDataLayout())) bytes += *size;
    }
    if (bytes <= kLargestFrame) continue;
    refuse(function, concat(sourceName(function), " has a stack frame of ", bytes, " bytes, and the host's limit is ",
                            kLargestFrame, "; keep large arrays in a buffer"));
  }
}

}  // namespace pka::compiler::host
