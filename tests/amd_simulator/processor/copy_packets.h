// The packets of a copy engine (SDMA).
#pragma once

#include "amd_simulator/driver/queues.h"

namespace pka::amd_simulator {

// Waits for the queue's next packet and runs it to its end.
void runCopyPacket(const Queue& queue);

}  // namespace pka::amd_simulator
