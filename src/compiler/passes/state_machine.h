// Turns a kernel into a loop in which all threads, even those that have exited, call one function together.
#pragma once

#include "compiler/ir/functions.h"

namespace pka::compiler {

// Where a thread's values stay while it waits. A CPU would copy all of its registers out and back in at every wait.
enum class StateIn { Registers, Memory };

// In each round, a thread runs until it is about to execute one of `waits`, or to return. Then all threads call `step`,
// a function of the device library, whose Verdict says who goes on. Its arguments are whether the thread has exited,
// the number of the round, and `locals`, which must be allocas. The calls in `waits` are removed.
void makeStateMachine(llvm::Function& kernel, llvm::ArrayRef<llvm::CallInst*> waits, llvm::StringRef step,
                      StateIn state, llvm::ArrayRef<llvm::Value*> locals = {});

// A condition that is true, but that PoCL cannot prove to be the same for all threads. spirv/guard_loops.cpp says why
// that matters. Compilers for GPUs fold it.
llvm::Value* trueForEachThread(llvm::IRBuilderBase& builder);

}  // namespace pka::compiler
