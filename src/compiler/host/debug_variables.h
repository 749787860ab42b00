// Lets a debugger print threadIdx and its kin, and shared memory. None of them is an ordinary variable, so each is
// described as a path that starts at the thread-local pointer to the running thread's state.
#pragma once

#include <cstdint>

namespace llvm {
class GlobalVariable;
class Module;
}  // namespace llvm

namespace pka::compiler::host {

// Does nothing if the variable has no debug information.
void describeSharedVariable(llvm::GlobalVariable& variable, std::int64_t offset);

void describeThreadToDebugger(llvm::Module& module);

}  // namespace pka::compiler::host
