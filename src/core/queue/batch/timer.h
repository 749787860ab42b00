// One thread for all batched queues, which sees to it that held launches start even if the program makes no further
// call. It looks at a queue at short intervals while the queue is batching, so that holding a launch need not wake it.
#pragma once

#include <memory>

namespace pka {

class Batcher;

namespace timer {

// Watches the batcher until its `tryStopBeingWatched` returns true. Starts the thread on first need.
void watch(std::shared_ptr<Batcher> batcher);

}  // namespace timer
}  // namespace pka
