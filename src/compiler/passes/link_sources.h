#pragma once

#include <memory>

#include "compiler/driver/request.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace pka::compiler {

// Links the bitcode files of a build's sources into one module.
std::unique_ptr<llvm::Module> linkSources(const Arguments& files, llvm::LLVMContext& context);

}  // namespace pka::compiler
