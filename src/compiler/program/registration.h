// How a program tells the CUDA runtime library about its device code.
#pragma once

#include <llvm/IR/Module.h>

namespace pka::compiler {

// Adds the bundle to the module, and returns the record by which the runtime finds it.
llvm::GlobalVariable* embedBundle(llvm::Module& module, llvm::StringRef bundle);

// Makes the program register the module's kernels and variables when it starts. `record` comes from embedBundle, in
// this module or in another.
void registerDeviceCode(llvm::Module& module, llvm::Constant& record);

}  // namespace pka::compiler
