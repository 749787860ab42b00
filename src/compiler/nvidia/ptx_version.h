#pragma once

#include <llvm/IR/Module.h>

namespace pka::compiler {

// The version of PTX that the module's source needs, such as 81 for 8.1. It is 0 if any will do.
int ptxVersionNeededBy(llvm::Module& module);

}  // namespace pka::compiler
