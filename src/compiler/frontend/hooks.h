// The places where pka steps into clang's work. Each has a file of its own.
#pragma once

#include <string>

#include "compiler/driver/request.h"

namespace clang {
class CodeGenerator;
class CompilerInstance;
class Preprocessor;
class Sema;
}  // namespace clang

namespace llvm {
class Module;
}

namespace pka::compiler {

// Hides the user's macros while a header under `ownHeaders` is read.
void shieldHeadersFromMacros(clang::Preprocessor& preprocessor, const std::string& ownHeaders);

// Whether this is the include folder of NVIDIA's CUDA toolkit.
bool isToolkitFolder(const std::string& folder);
// Makes it an error to include one of the toolkit's headers.
void refuseToolkitHeaders(clang::Preprocessor& preprocessor);

// Lets a name that ordinary lookup does not find come from the namespace pka::fallback.
void provideFallbackNames(clang::Sema& sema);

// Ends the `#pragma clang attribute` with which pka/kernel.h hands every declaration to declarations.cpp.
void endDeclarationHookWithSource(clang::Sema& sema);

// Attaches each kernel's parameters, as its source declares them, to its function.
void recordParameters(llvm::Module& module, clang::CodeGenerator& generator, clang::CompilerInstance& instance);

void keepTablesOutOfConstantMemory(llvm::Module& module, clang::CodeGenerator& generator);

// clang's command line for the request.
Arguments clangArguments(const Request& request);

}  // namespace pka::compiler
