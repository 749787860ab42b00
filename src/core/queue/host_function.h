// Runs host code in queue order. The queue's worker thread runs it, while the queue's later work stays in its backlog.
// A queue that other libraries can see holds nothing back, and waits in the driver: at a host call or at a gate (see
// pka/plugin.h). So does the queue of a driver whose host calls hold up no other queue.
#pragma once

#include "core/queue/submission.h"

namespace pka {

struct HostFunction {
  pkaHostFunction_t function;
  void* userData;
};

void launchHostFunction(const HostFunction& call, Queue& queue);

// Runs a function of pka's own in queue order. The device's plugin must have gates. The function may call the driver,
// and the queue's next wait reports any Error that it throws.
void enqueueHostStep(Submission& submission, std::function<void()> step);

// Makes the queue wait for an event that its driver cannot wait for, such as another backend's. `wait` blocks until the
// event is complete.
void enqueueHostWait(Submission& submission, std::function<void()> wait);

// Holds the queue's later work back until the driver has been given the record of a fence of the same backend. The
// queue must be one that may hold work.
void holdUntilRecorded(Submission& submission, std::shared_ptr<Fence> fence);

}  // namespace pka
