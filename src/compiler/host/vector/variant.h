// A kernel is compiled to vector code several times: for each instruction set, and for each shape of block.
#pragma once

#include <pka/kernel/host_abi.h>

#include "compiler/ir/compilation.h"

namespace pka::compiler::host {

// A primitive of vector code. It returns the start of the warp's frame, which holds the lanes' local arrays.
inline constexpr const char* kWarpMemory = "__pka_warp_memory";

inline constexpr std::int64_t kCacheLine = 64;

struct Variant {
  dialect::HostInstructionSet instructionSet;
  dialect::HostBlockShape shape;

  // How many of a warp's lanes have the same threadIdx.y.
  [[nodiscard]] unsigned rowLanes() const {
    if (shape == dialect::HostBlockShape::RowsOf16) return 16;
    return shape == dialect::HostBlockShape::RowsOf8 ? 8 : kWarpSize;
  }
  [[nodiscard]] bool hasFullWarps() const {
    return shape != dialect::HostBlockShape::OneRow && shape != dialect::HostBlockShape::Any;
  }

  [[nodiscard]] bool isAvx512() const { return instructionSet == dialect::HostInstructionSet::Avx512; }
  [[nodiscard]] bool isAvx2() const { return instructionSet == dialect::HostInstructionSet::Avx2; }
  [[nodiscard]] bool isNeon() const { return instructionSet == dialect::HostInstructionSet::Neon; }
  [[nodiscard]] unsigned registerBytes() const { return isAvx512() ? 64 : isAvx2() ? 32 : 16; }
  // Whether there are instructions for these, on elements of so many bytes.
  [[nodiscard]] bool hasMaskedMoves(std::uint64_t bytes) const { return isAvx512() || (isAvx2() && bytes >= 4); }
  [[nodiscard]] bool hasGather(std::uint64_t bytes) const { return (isAvx512() || isAvx2()) && bytes >= 4; }
  [[nodiscard]] bool hasScatter(std::uint64_t bytes) const { return isAvx512() && bytes >= 4; }
};

}  // namespace pka::compiler::host
