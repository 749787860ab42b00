// Keeps PoCL's compiler from running while the process exits.
//
// PoCL compiles a kernel for each block shape, on a thread of its own, when the first such launch reaches the head of
// its queue. If the process exits meanwhile, LLVM's static objects are destroyed while that thread uses them, and it
// crashes. So each launch that may compile waits at a gate, which opens when the work before it has finished. At exit
// the gates are kept shut, and the process waits until the launches that have passed their gates start to run. It never
// waits for a kernel to end.
#pragma once

#include <functional>
#include <map>

#include "plugins/opencl/queue.h"

namespace pka::opencl {

// Call before the first launch. It works whichever thread ends the process.
void awaitPoclCompilesAtExit();

// Tracks which variants of one kernel PoCL has compiled. The kernel's lock guards it.
class PoclCompiles {
 public:
  // Calls `enqueue`, behind a gate if the launch may compile.
  Owned<cl_event> launch(Queue& queue, const NdRange& range, const std::function<Owned<cl_event>()>& enqueue);

 private:
  // PoCL compiles a variant for each combination of the block shape and whether the grid is small.
  using Variant = std::pair<std::array<std::size_t, 3>, bool>;
  struct FirstLaunch {
    cl_command_queue queue = nullptr;
    Owned<cl_event> command;  // null once the variant is known to be compiled
  };

  std::map<Variant, FirstLaunch> variants_;
};

}  // namespace pka::opencl
