// Runs the blocks of a launch, and decides which wave runs when.
#pragma once

#include "amd_simulator/driver/queues.h"
#include "amd_simulator/processor/launch.h"

namespace pka::amd_simulator {

// Throws Trap, MemoryFault or QueueDestroyed if the kernel does not reach its end.
void runGrid(const Launch& launch, const Queue& queue);

}  // namespace pka::amd_simulator
