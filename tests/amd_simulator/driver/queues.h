// The driver's queues. Each has a thread, which plays the part of the GPU that reads the queue's ring of packets.
#pragma once

#include <linux/kfd_ioctl.h>

#include <atomic>
#include <functional>

#include "amd_simulator/machine.h"

namespace pka::amd_simulator {

int createQueue(kfd_ioctl_create_queue_args& call);
int destroyQueue(kfd_ioctl_destroy_queue_args& call);

// For memory that the runtime's threads use at the same time.
template <typename T>
std::atomic_ref<T> shared(u64 address) {
  return std::atomic_ref<T>(*reinterpret_cast<T*>(address));
}

struct QueueDestroyed {};

struct Queue {
  const Gpu& gpu;
  u64 ring;
  u64 ringBytes;
  u64 readPositionAddress;
  u64 writePositionAddress;
  std::atomic<bool> destroyed = false;

  void throwIfDestroyed() const {
    if (destroyed) throw QueueDestroyed{};
  }
  // Polls, since nothing tells a thread that another has written to memory. Throws QueueDestroyed.
  void waitUntil(const std::function<bool()>& condition) const;
  // Waits until the ring holds a packet, and returns its position.
  u64 waitForPacket() const;
};

}  // namespace pka::amd_simulator
