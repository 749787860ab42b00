// Which of a kernel's vector codes this CPU and a launch can use.
#pragma once

#include <pka/kernel/host_abi.h>

#include <array>
#include <cstdint>

#include "plugins/host/engine.h"

namespace pka::host {

// The blocks in which a launch's threads really run. If the kernel cannot tell, they are one warp wide.
struct Cut {
  Launch launch;
  const dialect::HostVectorCode* code = nullptr;  // null for the scalar entry
  // If this is not zero, the last block along x has only this many threads in a row, and its own code.
  std::uint32_t lastWidth = 0;
  const dialect::HostVectorCode* lastCode = nullptr;
};

Cut cutForVectors(const Launch& launch);

// The widest that the CPU has and that PKA_HOST_ISA allows. Throws PKA_ERROR_INVALID_VALUE for a bad value.
dialect::HostInstructionSet widestInstructionSet();

// The number of warps into which code for this shape divides the block.
std::uint32_t warpsIn(const std::array<std::uint32_t, 3>& block, dialect::HostBlockShape shape);

}  // namespace pka::host
