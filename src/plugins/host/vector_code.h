// Which of a kernel's vector codes this CPU and a launch can use.
#pragma once

#include <pka/kernel/host_abi.h>

#include <array>
#include <cstdint>

namespace pka::host {

// The widest that the CPU has and that PKA_HOST_ISA allows. Throws PKA_ERROR_INVALID_VALUE for a bad value.
dialect::HostInstructionSet widestInstructionSet();

// The number of warps into which code for this shape divides the block.
std::uint32_t warpsIn(const std::array<std::uint32_t, 3>& block, dialect::HostBlockShape shape);

}  // namespace pka::host
