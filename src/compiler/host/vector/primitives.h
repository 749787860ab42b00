// Recognises calls of the primitives.
#pragma once

#include <optional>

#include "compiler/host/call_block.h"

namespace pka::compiler::host {

inline bool isBarrier(const llvm::Instruction& instruction) {
  return calleeName(instruction).starts_with("__pka_barrier");
}

// A shuffle, a vote or __syncwarp. Its first argument is the mask of the lanes that take part.
inline bool isWarpFunction(const llvm::Instruction& instruction) {
  const llvm::StringRef name = calleeName(instruction);
  return name == "__pka_shuffle" || name == "__pka_ballot" || name == "__pka_sync_warp";
}

inline bool isWait(const llvm::Instruction& instruction) {
  return isBarrier(instruction) || isWarpFunction(instruction);
}

// Whether the result depends on which threads form a warp.
inline bool observesWarp(const llvm::Instruction& instruction) {
  return isWarpFunction(instruction) || calleeName(instruction) == "__pka_meet" ||
         calleeName(instruction) == "__pka_lane";
}

// The axis, if this is a call of the primitive for an index or a size.
inline std::optional<std::uint64_t> axisOf(const llvm::Instruction& instruction, llvm::StringRef primitive) {
  if (calleeName(instruction) != primitive) return std::nullopt;
  return llvm::cast<llvm::ConstantInt>(instruction.getOperand(0))->getZExtValue();
}

}  // namespace pka::compiler::host
