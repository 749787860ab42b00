// Writes SPIR-V straight from LLVM IR. LLVM's own back end writes invalid code for everyday kernels, drops the
// addresses in initial values, and needs time that is quadratic in the number of variables.
#pragma once

#include <cstdint>
#include <vector>

namespace llvm {
class Module;
}

namespace pka::compiler::spirv {

// The module must have been through the passes of passes.h. The result has been validated.
std::vector<std::uint32_t> writeModule(llvm::Module& module);

}  // namespace pka::compiler::spirv
