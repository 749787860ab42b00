// Runs host code in queue order. If the driver has host calls, it runs the code. Otherwise the queue's worker thread
// does, while a gate (see pka/plugin.h) holds back the queue's later work.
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

// Makes the queue wait for an event that the queue's driver cannot wait for itself, such as another backend's.
void enqueueHostWait(Submission& submission, std::shared_ptr<Fence> fence);

}  // namespace pka
