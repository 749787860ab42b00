// A warp runs as one vector of 32 lanes, with a mask for those that are active. The parts, in the order in which they
// run:
//
//   use_of_blocks.h        finds the kernels that may run in blocks of another width
//   choose_variants.h      picks the instruction sets and shapes of block to compile for
//   compile_variant.h      lists the passes for one of those, of which prepare.h has the first
//   prefetch.h             asks early for the memory that the CPU would not foresee
//   divergence.h           finds which values differ between lanes, and how, and guess.h how they nearly always do
//   lock_step.h            decides whether the kernel may run like this
//   widen_control_flow.h   turns branches into masks, and widen_block.h and warp_builder.h instructions into vectors
//   vector_entry.h         loops over blocks and warps, and suspend.h lets the warps take turns at barriers
#pragma once

#include <future>

#include "compiler/host/vector/compile_variant.h"

namespace pka::compiler::host {

class VectorEngine {
 public:
  // Takes a copy of the module, which must hold the optimised code of one thread, and starts a thread for each variant.
  // The module's variables get symbols, through which the other objects refer to them.
  explicit VectorEngine(HostCompilation& compilation);

  // Waits for the threads, completes HostCompilation::code, and returns the paths of the object files.
  Arguments finish(HostCompilation& compilation);

 private:
  std::string bitcode_;
  std::vector<std::future<VariantJob>> jobs_;
};

}  // namespace pka::compiler::host
