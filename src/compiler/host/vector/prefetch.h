// A CPU fetches memory ahead of time only along runs of adjacent addresses, and it starts afresh in each page. But a
// core gets only a short run from each round of a grid-stride loop. So such a loop asks for what a later round needs.
#pragma once

#include "compiler/host/call_block.h"
#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {

// Primitives of vector code. The first returns how many rounds ahead to prefetch, and the second returns the value that
// its 64-bit argument has in one lane.
inline constexpr const char* kRoundsAhead = "__pka_rounds_ahead";
inline constexpr const char* kInOneLane = "__pka_in_one_lane";

inline bool isPrefetch(const llvm::Value& value) { return calleeName(value).starts_with("llvm.prefetch"); }

// Works on the code of one thread, and adds no block.
void addPrefetches(const BlockOrder& order);

// Prefetches each cache line that the warp's addresses cover, if they are adjacent.
void widenPrefetch(WarpBuilder& builder, llvm::CallInst& prefetch);

}  // namespace pka::compiler::host
