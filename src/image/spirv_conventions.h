// What the compiler and the runtime agree on about the SPIR-V that `pka build` writes.
#pragma once

#include <cstddef>

namespace pka::image {

// `pka build` limits the threads of a SPIR-V kernel, so that together their local variables take no more than this.
inline constexpr std::size_t kMostLocalBytesOfSpirvBlock = std::size_t{48} << 20;

// A hidden kernel without parameters. If a module has it, one thread must run it before any other kernel.
inline constexpr const char* kSpirvInitialiser = "__pka_initialise";

}  // namespace pka::image
