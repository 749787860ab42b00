// The driver's allocations, and which GPU may reach which address. An address means the same on a GPU and on the host.
#pragma once

#include <linux/kfd_ioctl.h>

#include <array>

#include "amd_simulator/machine.h"

namespace pka::amd_simulator {

int allocateMemory(kfd_ioctl_alloc_memory_of_gpu_args& call);
int freeMemory(kfd_ioctl_free_memory_of_gpu_args& call);
int mapMemory(kfd_ioctl_map_memory_to_gpu_args& call);
int unmapMemory(kfd_ioctl_unmap_memory_from_gpu_args& call);
int availableMemory(kfd_ioctl_get_available_memory_args& call);
int shareHostMemory(kfd_ioctl_svm_args& call);

struct MemoryFault {
  u64 address;
};

// One GPU's view of memory, for the length of one command: it remembers the ranges that it has found mapped.
class AddressSpace {
 public:
  explicit AddressSpace(const Gpu& gpu) : gpu_(gpu) {}

  // Throws MemoryFault unless all the bytes are mapped.
  u8* at(u64 address, u64 bytes) {
    for (const Range& range : recent_) {
      if (address >= range.begin && address < range.end && bytes <= range.end - address) {
        return reinterpret_cast<u8*>(address);
      }
    }
    return lookUp(address, bytes);
  }

 private:
  struct Range {
    u64 begin, end;
  };
  u8* lookUp(u64 address, u64 bytes);

  const Gpu& gpu_;
  std::array<Range, 8> recent_{};
  u32 lookUps_ = 0;
};

}  // namespace pka::amd_simulator
