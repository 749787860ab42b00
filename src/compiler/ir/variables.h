#pragma once

#include "compiler/ir/compilation.h"

namespace llvm {
class GlobalVariable;
}

namespace pka::compiler {

// Replaces a variable with one in kGlobal. The old one's users must reach it through a generic pointer.
void moveToGlobalMemory(llvm::GlobalVariable& variable);

}  // namespace pka::compiler
