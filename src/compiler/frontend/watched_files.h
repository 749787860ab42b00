// clang reaches every file through this layer, which notes what it looked for and what it found.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

namespace pka::compiler {

// The real files. Each look at one is added to filesSeenByThisProcess().
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> watchedFiles();

}  // namespace pka::compiler
