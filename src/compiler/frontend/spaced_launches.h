// Launches that an editor has reformatted.
#pragma once

#include <llvm/Support/MemoryBuffer.h>

namespace pka::compiler {

// Returns the text with launches such as `<< <1, 1>> >` spelled as clang wants them.
std::unique_ptr<llvm::MemoryBuffer> withLaunchesClosedUp(std::unique_ptr<llvm::MemoryBuffer> source);

}  // namespace pka::compiler
