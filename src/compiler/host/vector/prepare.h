// Passes that bring the code of one thread into the form that is widened. Each has a file of its own.
#pragma once

#include "compiler/host/vector/variant.h"

namespace llvm {
class Function;
class MemIntrinsic;
}  // namespace llvm

namespace pka::compiler::host {

// Returns whether the result is right only for grids of at most 2^31 threads along x.
bool assumeSmallGrid(llvm::Function& kernel);

// Replaces the commonest math functions in these kernels by those of library/math/lanewise.h.
void inlineMath(Compilation& compilation, const Variant& variant, const std::vector<llvm::Function*>& kernels);

// Moves the local arrays into the warp's frame, and returns how many bytes they take there.
std::uint64_t placeLocalArrays(llvm::Function& kernel);

// Replaces a memcpy, memmove or memset by loads and stores of `unit` bytes, if `canExpand` allows it.
bool canExpand(const llvm::MemIntrinsic& call, std::uint64_t unit);
void expand(llvm::MemIntrinsic& call, std::uint64_t unit);
void expandCopies(llvm::Function& kernel);

void continueAfterFaults(llvm::Function& kernel);

}  // namespace pka::compiler::host
