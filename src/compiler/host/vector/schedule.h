// The order in which a core runs warps. A GPU runs them all at once, so kernels are written with no thought for it. But
// a CPU gets its full speed from memory only if it goes through long runs of adjacent addresses.
#pragma once

#include "compiler/host/vector/divergence.h"

namespace pka::compiler::host {

// A call of this lets the other warps catch up. It waits for nothing.
inline constexpr const char* kYield = "__pka_yield";

// How many adjacent blocks run together, one row of threads after another, as if they were one wide block.
enum class Team {
  OneBlock,
  FewBlocks,  // at most kLargestTeam, and fewer if they are large
  AllBlocks,
};

inline constexpr unsigned kLargestTeam = 16;

// Whether a phi of the loop's header is the index of a grid-stride loop.
bool stepsByGrid(const llvm::PHINode& index, const llvm::Loop& loop);

// Also adds the calls of kYield.
Team planSchedule(const BlockOrder& order, const Divergence& divergence);

}  // namespace pka::compiler::host
