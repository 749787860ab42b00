// Runs clang on one source, as NVPTX device code or as host code.
#pragma once

#include <memory>

#include "compiler/driver/request.h"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace pka::compiler {

// Returns unoptimised IR for the request's first input. Device code has a line for each instruction, and each kernel's
// parameters attached. clang prints its diagnostics to stderr; after an error, the result is null.
std::unique_ptr<llvm::Module> parse(const Request& request, llvm::LLVMContext& context, Reply& reply);

}  // namespace pka::compiler
