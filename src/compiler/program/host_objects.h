// The object files that `pka cc` writes: host code, with the device code that it launches.
#pragma once

#include "compiler/driver/request.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace pka::compiler {

// The steps of the same names in driver/request.h. `module` is the source's host code.
void compileHostCode(const Request& request, llvm::Module& module);
void embedLinkedCode(const Request& request, llvm::LLVMContext& context);

}  // namespace pka::compiler
