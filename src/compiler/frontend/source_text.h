// A source that is given as text, with the names of the template instances that are wanted of it.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include "compiler/driver/request.h"

namespace llvm {
class Module;
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace pka::compiler {

// Adds a file that holds the request's text, followed by code that takes the address of each of its names.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> withSourceText(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                               const Request& request);

// Takes that code out of the parsed source, and returns the symbol that each name stands for.
Arguments takeSymbolsOfNames(llvm::Module& module, const Arguments& names);

}  // namespace pka::compiler
