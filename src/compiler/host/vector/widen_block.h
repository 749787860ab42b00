// Widens the instructions between a block's phis and its branch.
#pragma once

#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {

void widenBlock(WarpBuilder& builder, llvm::BasicBlock& block);

}  // namespace pka::compiler::host
