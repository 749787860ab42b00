// Host work in queue order: through the driver where it has host calls, else on the queue's worker behind a gate.
#pragma once

#include "core/queue/submission.h"

namespace pka {

struct HostFunction {
  pkaHostFunction_t function;
  void* userData;
};

void launchHostFunction(const HostFunction& call, Queue& queue);

// Runs a step of pka's own in queue order, on a device whose plugin has gates. It may call the driver, and what it
// throws is reported by the queue's next wait.
void enqueueHostStep(Submission& submission, std::function<void()> step);

// Makes the queue wait for an event that its driver knows nothing of.
void enqueueHostWait(Submission& submission, std::shared_ptr<Fence> fence);

}  // namespace pka
