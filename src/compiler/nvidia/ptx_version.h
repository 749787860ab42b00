#pragma once

#include <llvm/IR/Module.h>

namespace pka::compiler {

// The version of PTX that the module's `asm` statements need, such as 81 for 8.1. It is 0 if there are none.
int ptxVersionOfInlineCode(llvm::Module& module);

}  // namespace pka::compiler
