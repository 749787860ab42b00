// The packets of a compute queue, in HSA's format (AQL): kernel launches and barriers.
#pragma once

#include "amd_simulator/driver/queues.h"

namespace pka::amd_simulator {

// Waits for the queue's next packet and runs it to its end.
void runComputePacket(const Queue& queue);

}  // namespace pka::amd_simulator
