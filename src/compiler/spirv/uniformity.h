// Finds out whether a kernel's barriers are already as OpenCL requires them.
#pragma once

namespace llvm {
class Function;
}

namespace pka::compiler::spirv {

// Whether all threads of a block are sure to reach the same barriers. When in doubt, it is false.
bool hasUniformBarriers(llvm::Function& kernel);

}  // namespace pka::compiler::spirv
