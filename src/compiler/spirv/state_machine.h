// Turns a kernel into a loop in which all threads of a block, even those that have exited, call one function together.
#pragma once

#include "compiler/ir/functions.h"

namespace pka::compiler::spirv {

// In each round, a thread runs until it is about to execute one of `waits`, or to return. Then all threads call `step`,
// a function of library/spirv_steps.h, which says who goes on. The calls in `waits` are removed.
void makeStateMachine(llvm::Function& kernel, llvm::ArrayRef<llvm::CallInst*> waits, llvm::StringRef step);

}  // namespace pka::compiler::spirv
