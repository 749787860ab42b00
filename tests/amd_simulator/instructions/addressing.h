// Where in memory each lane of a load, a store or an atomic instruction points.
#pragma once

#include "amd_simulator/instructions/operand.h"

namespace pka::amd_simulator {

struct Address {
  enum Space { kGlobal, kFlat, kLds, kScratch, kScratchBuffer };

  Space space;
  Operand perLane;
  Operand uniform;
  u64 offset;
  Operand descriptor;  // of a buffer

  // Throws MemoryFault or KernelError unless all the bytes exist.
  u8* resolve(Wave& wave, u32 lane, u32 bytes) const;
};

}  // namespace pka::amd_simulator
