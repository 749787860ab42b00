// Many kernels use their blocks only to number their threads. The plugin can run those in blocks of the width that
// suits vector code, whether the launch asks for 1, 10 or 1,000 threads in a row.
#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace pka::compiler::host {

// Returns those of dialect::kHostIgnoresBlockWidth and dialect::kHostReadsGridWidth that hold.
std::uint32_t describeUseOfBlocks(const llvm::Function& kernel);

}  // namespace pka::compiler::host
