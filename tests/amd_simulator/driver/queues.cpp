#include "amd_simulator/driver/queues.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "amd_simulator/driver/events.h"
#include "amd_simulator/driver/memory.h"
#include "amd_simulator/processor/compute_packets.h"
#include "amd_simulator/processor/copy_packets.h"

namespace pka::amd_simulator {
namespace {

void serve(const Queue& queue, void (*runPacket)(const Queue&)) {
  try {
    for (;;) runPacket(queue);
  } catch (const MemoryFault& fault) {
    std::fprintf(stderr, "AMD simulator: GPU %u has nothing at %s\n", queue.gpu.index, hex(fault.address).c_str());
    reportMemoryFault(queue.gpu, fault.address);
  } catch (const QueueDestroyed&) {
    return;
  }
}

class RunningQueue {
 public:
  explicit RunningQueue(const kfd_ioctl_create_queue_args& call)
      : queue_{gpuWithDriverId(call.gpu_id), call.ring_base_address, call.ring_size, call.read_pointer_address,
               call.write_pointer_address},
        thread_(serve, std::cref(queue_),
                call.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL ? runComputePacket : runCopyPacket) {}
  ~RunningQueue() {
    queue_.destroyed = true;
    thread_.join();
  }

 private:
  Queue queue_;
  std::thread thread_;
};

struct Queues {
  std::mutex mutex;
  std::map<u32, std::unique_ptr<RunningQueue>> byId;
};

Queues& queues() {
  static auto& state = *new Queues;
  return state;
}

}  // namespace

int createQueue(kfd_ioctl_create_queue_args& call) {
  const std::lock_guard lock(queues().mutex);
  call.queue_id = 0;
  while (queues().byId.contains(call.queue_id)) ++call.queue_id;
  call.doorbell_offset = sizeof(u64) * call.queue_id;
  queues().byId[call.queue_id] = std::make_unique<RunningQueue>(call);
  return 0;
}

int destroyQueue(kfd_ioctl_destroy_queue_args& call) {
  const std::lock_guard lock(queues().mutex);
  return queues().byId.erase(call.queue_id) != 0 ? 0 : EINVAL;
}

void Queue::waitUntil(const std::function<bool()>& condition) const {
  constexpr u32 kLongestMicroseconds = 2000;
  for (u32 pause = 16; !condition(); pause = std::min(pause + pause / 16, kLongestMicroseconds)) {
    throwIfDestroyed();
    usleep(pause);
  }
}

u64 Queue::waitForPacket() const {
  const u64 position = shared<u64>(readPositionAddress);
  waitUntil([&] { return shared<u64>(writePositionAddress) > position; });
  return position;
}

}  // namespace pka::amd_simulator
