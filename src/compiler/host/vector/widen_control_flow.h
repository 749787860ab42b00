// Turns a kernel's branches and loops into code for a warp.
#pragma once

#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {

// Appends the whole kernel, for the lanes of the builder's mask. It returns the variables that it has used in place of
// phis, which the caller promotes once the function is complete.
std::vector<llvm::AllocaInst*> widenControlFlow(WarpBuilder& builder, const BlockOrder& order);

}  // namespace pka::compiler::host
