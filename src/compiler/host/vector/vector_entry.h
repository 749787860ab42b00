// The function that the plugin calls to run blocks as vectors.
#pragma once

#include "compiler/host/vector/divergence.h"

namespace pka::compiler::host {

struct VectorEntry {
  llvm::Function* function;
  std::uint64_t frameBytes;
};

// The first `localBytes` of each warp's frame hold its local arrays.
VectorEntry buildVectorEntry(llvm::Function& kernel, const Variant& variant, const BlockOrder& order,
                             const Divergence& divergence, std::uint64_t localBytes);

}  // namespace pka::compiler::host
