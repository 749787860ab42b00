// Each variant of a kernel takes about as long to compile as its scalar code, and longer for narrower vectors. So a
// small kernel gets all that could be of use, and a large one only those that matter most.
#pragma once

#include "compiler/host/processor.h"
#include "compiler/host/vector/variant.h"

namespace llvm {
class Function;
}

namespace pka::compiler::host {

// Best first. Empty if pka makes no vector code for the processor.
std::vector<Variant> variantsFor(const Processor& processor);

// `flags` are the kernel's dialect::HostKernelFlags.
bool deserves(const llvm::Function& kernel, std::uint32_t flags, const Variant& variant);

}  // namespace pka::compiler::host
