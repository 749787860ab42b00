// The ways in which a warp can load or store. widen_accesses.cpp chooses among them. Each returns a vector for each
// load.
#pragma once

#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {

// One or more loads, or stores, of one type, at constant distances from one pointer.
struct Access {
  llvm::Value* pointer;  // in the kernel
  llvm::Type* type;
  std::int64_t bytes;
  llvm::SmallVector<std::int64_t, 4> distances;  // in bytes
  Values stored;                                 // a vector for each distance; empty for loads
  bool isShared;

  [[nodiscard]] bool isStore() const { return !stored.empty(); }
};

// Whether the addresses of this pattern are close enough together for accessStretches.
bool formsStretches(const WarpBuilder& builder, const Access& access, const Pattern& pattern);
// Moves whole stretches of memory, and rearranges them in registers. The addresses are `bases` plus the offsets.
Values accessStretches(WarpBuilder& builder, const Access& access, const Pattern& pattern, const Values& bases);

// Gathers or scatters, for any addresses.
Values accessScattered(WarpBuilder& builder, const Access& access);
// The same, but if the addresses look as if they may be adjacent or equal, it first checks whether they are.
Values accessVarying(WarpBuilder& builder, const Access& access);

}  // namespace pka::compiler::host
