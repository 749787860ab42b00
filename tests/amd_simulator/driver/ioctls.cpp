#include "amd_simulator/driver/ioctls.h"

#include <cerrno>

#include "amd_simulator/driver/events.h"
#include "amd_simulator/driver/memory.h"
#include "amd_simulator/driver/queues.h"

namespace pka::amd_simulator {
namespace {

int getVersion(kfd_ioctl_get_version_args& call) {
  call = {.major_version = 1, .minor_version = 13};
  return 0;
}

int getClocks(kfd_ioctl_get_clock_counters_args& call) {
  call.gpu_clock_counter = realTimeTicks();
  call.cpu_clock_counter = call.system_clock_counter = nanoseconds();
  call.system_clock_freq = 1'000'000'000;
  return 0;
}

int getApertures(kfd_ioctl_get_process_apertures_new_args& call) {
  call.num_of_nodes = gpus().size();
  auto* apertures = reinterpret_cast<kfd_process_device_apertures*>(call.kfd_process_device_apertures_ptr);
  if (apertures == nullptr) return 0;
  for (const Gpu& gpu : gpus()) {
    apertures[gpu.index] = {.lds_base = kLdsWindow,
                            .lds_limit = kLdsWindow + kWindowLimit,
                            .scratch_base = kScratchWindow,
                            .scratch_limit = kScratchWindow + kWindowLimit,
                            .gpuvm_base = 0x1000000,
                            .gpuvm_limit = lowBits(47),
                            .gpu_id = gpu.driverId()};
  }
  return 0;
}

// A GPU does not retry an access that faults.
int setXnackMode(kfd_ioctl_set_xnack_mode_args& call) {
  if (call.xnack_enabled > 0) return EPERM;
  call.xnack_enabled = 0;
  return 0;
}

template <typename Call>
int pass(int (*handler)(Call&), void* arguments) {
  return handler(*static_cast<Call*>(arguments));
}

}  // namespace

int driverCall(unsigned long request, void* arguments) {
  // The rest of a request is the size of its arguments, which grows between versions.
  switch (_IOC_NR(request)) {
      // clang-format off
    case _IOC_NR(AMDKFD_IOC_GET_VERSION): return pass(getVersion, arguments);
    case _IOC_NR(AMDKFD_IOC_GET_CLOCK_COUNTERS): return pass(getClocks, arguments);
    case _IOC_NR(AMDKFD_IOC_GET_PROCESS_APERTURES_NEW): return pass(getApertures, arguments);
    case _IOC_NR(AMDKFD_IOC_SET_XNACK_MODE): return pass(setXnackMode, arguments);
    case _IOC_NR(AMDKFD_IOC_ALLOC_MEMORY_OF_GPU): return pass(allocateMemory, arguments);
    case _IOC_NR(AMDKFD_IOC_FREE_MEMORY_OF_GPU): return pass(freeMemory, arguments);
    case _IOC_NR(AMDKFD_IOC_MAP_MEMORY_TO_GPU): return pass(mapMemory, arguments);
    case _IOC_NR(AMDKFD_IOC_UNMAP_MEMORY_FROM_GPU): return pass(unmapMemory, arguments);
    case _IOC_NR(AMDKFD_IOC_AVAILABLE_MEMORY): return pass(availableMemory, arguments);
    case _IOC_NR(AMDKFD_IOC_SVM): return pass(shareHostMemory, arguments);
    case _IOC_NR(AMDKFD_IOC_CREATE_EVENT): return pass(createEvent, arguments);
    case _IOC_NR(AMDKFD_IOC_DESTROY_EVENT): return pass(destroyEvent, arguments);
    case _IOC_NR(AMDKFD_IOC_SET_EVENT): return pass(setEvent, arguments);
    case _IOC_NR(AMDKFD_IOC_RESET_EVENT): return pass(resetEvent, arguments);
    case _IOC_NR(AMDKFD_IOC_WAIT_EVENTS): return pass(waitForEvents, arguments);
    case _IOC_NR(AMDKFD_IOC_CREATE_QUEUE): return pass(createQueue, arguments);
    case _IOC_NR(AMDKFD_IOC_DESTROY_QUEUE): return pass(destroyQueue, arguments);
    // clang-format on

    // Settings of what is not modelled.
    case _IOC_NR(AMDKFD_IOC_ACQUIRE_VM):
    case _IOC_NR(AMDKFD_IOC_ALLOC_QUEUE_GWS):
    case _IOC_NR(AMDKFD_IOC_SET_CU_MASK):
    case _IOC_NR(AMDKFD_IOC_SET_MEMORY_POLICY):
    case _IOC_NR(AMDKFD_IOC_SET_SCRATCH_BACKING_VA):
    case _IOC_NR(AMDKFD_IOC_SET_TRAP_HANDLER):
    case _IOC_NR(AMDKFD_IOC_UPDATE_QUEUE):
      return 0;
    default:
      return EINVAL;
  }
}

}  // namespace pka::amd_simulator
