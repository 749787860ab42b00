// The places where pka steps into clang's work. Each has a file of its own.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <functional>
#include <memory>
#include <string>

#include "compiler/driver/request.h"

namespace clang {
class ASTConsumer;
class CodeGenerator;
class CompilerInstance;
class DiagnosticConsumer;
class DiagnosticsEngine;
class Preprocessor;
class Sema;
class Token;
class VarDecl;
}  // namespace clang

namespace llvm {
class Module;
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace pka::compiler {

// The real files, with launches such as `<< <1, 1>> >` spelled as clang wants them.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> filesWithLaunchesClosedUp();

// Prints diagnostics to stderr, except for some errors in code that nvcc accepts.
std::unique_ptr<clang::DiagnosticConsumer> makeForgivingPrinter(clang::CompilerInstance& instance);

// Tells clang which bodies of host functions it need not read.
std::unique_ptr<clang::ASTConsumer> makeHostCodeSkipper();

// Sees each token on its way from the preprocessor to the parser.
using TokenWatcher = std::function<void(const clang::Token&)>;
// Reports a brace that never closes. clang would skip such a body, and the kernels after it, without a word.
TokenWatcher makeBraceMatcher(clang::DiagnosticsEngine& diagnostics);
// Supplies the `template` that a call of a member template lacks.
TokenWatcher makeTemplateKeywordSupplier(clang::Sema& sema);

// Hides the user's macros while a header under `ownHeaders` is read.
void shieldHeadersFromMacros(clang::Preprocessor& preprocessor, const std::string& ownHeaders);

// Lets a macro's body be a `#pragma` directive.
void allowPragmasInMacros(clang::Preprocessor& preprocessor);

// The files, less those headers of NVIDIA's CUDA toolkit that pka has its own version of.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> hideReplacedHeaders(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files);
// Makes it an error to include one of the toolkit's headers, except those of its libraries for host code.
void refuseToolkitHeaders(clang::Preprocessor& preprocessor);

// Lets a name that ordinary lookup does not find come from the namespace pka::fallback.
void provideFallbackNames(clang::Sema& sema);

// Ends the `#pragma clang attribute` with which pka/kernel.h hands every declaration to declarations.cpp.
void endDeclarationHookWithSource(clang::Sema& sema);

// Attaches each kernel's parameters, as its source declares them, to its function.
void recordParameters(llvm::Module& module, clang::CodeGenerator& generator, clang::CompilerInstance& instance);

// Gives the attribute kFromDeviceLibrary to each function that host code calls and the device library defines.
void markLibraryFunctions(llvm::Module& module, clang::CodeGenerator& generator);

// Takes the place of clang's own handling of __shared__, which refuses more than nvcc.
void declareSharedVariable(clang::VarDecl& variable);
// The same for __managed__, which clang knows only in HIP.
void declareManagedVariable(clang::VarDecl& variable);
// Gives each variable the memory that nvcc would.
void placeVariables(llvm::Module& module, clang::CodeGenerator& generator);

// clang's command line for the request.
Arguments clangArguments(const Request& request);

}  // namespace pka::compiler
