// Decides whether a kernel may run with the lanes of each warp in lock step. Each function returns the reason why it
// may not, in words that follow "because", or else nothing.
#pragma once

#include <string>

#include "compiler/host/vector/divergence.h"

namespace pka::compiler::host {

// What vector code cannot do for any shape of block.
std::string findUnsupportedCode(const llvm::Function& kernel);

// Places where lanes wait for other lanes of their warp that would not get to run.
std::string findUnsafeWait(const BlockOrder& order, const Divergence& divergence);

}  // namespace pka::compiler::host
