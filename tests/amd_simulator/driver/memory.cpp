#include "amd_simulator/driver/memory.h"

#include <sys/mman.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <span>

namespace pka::amd_simulator {
namespace {

// A set of addresses.
class Ranges {
 public:
  void add(u64 begin, u64 end) {
    begin = std::min(begin, rangeAround(begin - 1).first);
    end = std::max(end, rangeAround(end).second);
    remove(begin, end);
    ends_[begin] = end;
  }

  void remove(u64 begin, u64 end) {
    if (const u64 rest = rangeAround(end).second; rest > end) ends_[end] = rest;
    if (const u64 first = rangeAround(begin).first; first < begin) ends_[first] = begin;
    ends_.erase(ends_.lower_bound(begin), ends_.lower_bound(end));
  }

  // If the address is not in the set, this ends before it begins.
  std::pair<u64, u64> rangeAround(u64 address) const {
    const auto next = ends_.upper_bound(address);
    if (next != ends_.begin() && address < std::prev(next)->second) return *std::prev(next);
    return {~u64{0}, 0};
  }

 private:
  std::map<u64, u64> ends_;
};

struct Allocation {
  u64 begin, end;
  u32 gpu;
  u64 deviceBytes;
};

struct Memory {
  std::mutex mutex;
  std::map<u64, Allocation> allocations;
  u64 lastHandle = 0;
  std::array<u64, kMaxGpus> used{};
  std::array<Ranges, kMaxGpus> mapped;
};

Memory& memory() {
  static auto& state = *new Memory;
  return state;
}

template <typename Call>
int changeMappings(Call& call, void (Ranges::*change)(u64, u64)) {
  const std::lock_guard lock(memory().mutex);
  const auto found = memory().allocations.find(call.handle);
  if (found == memory().allocations.end()) return EINVAL;
  for (const u32 id : std::span(reinterpret_cast<const u32*>(call.device_ids_array_ptr), call.n_devices)) {
    (memory().mapped[gpuWithDriverId(id).index].*change)(found->second.begin, found->second.end);
  }
  call.n_success = call.n_devices;
  return 0;
}

}  // namespace

int allocateMemory(kfd_ioctl_alloc_memory_of_gpu_args& call) {
  const std::lock_guard lock(memory().mutex);
  const u32 gpu = gpuWithDriverId(call.gpu_id).index;
  const u64 deviceBytes = (call.flags & KFD_IOC_ALLOC_MEM_FLAGS_VRAM) != 0 ? call.size : 0;
  if (call.size > kHostMemoryBytes || deviceBytes > kDeviceMemoryBytes - memory().used[gpu]) return ENOMEM;
  if ((call.flags & KFD_IOC_ALLOC_MEM_FLAGS_USERPTR) != 0) {
    if (call.va_addr != call.mmap_offset) stop("host memory cannot have another address on the GPU");
  } else {
    constexpr int kFlags = MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
    void* address = reinterpret_cast<void*>(call.va_addr);
    if (address != nullptr && mmap(address, call.size, PROT_READ | PROT_WRITE, kFlags, -1, 0) != address) return ENOMEM;
    call.mmap_offset = 0;
  }
  memory().used[gpu] += deviceBytes;
  call.handle = ++memory().lastHandle;
  memory().allocations[call.handle] = {call.va_addr, call.va_addr + call.size, gpu, deviceBytes};
  return 0;
}

int freeMemory(kfd_ioctl_free_memory_of_gpu_args& call) {
  const std::lock_guard lock(memory().mutex);
  const auto entry = memory().allocations.extract(call.handle);
  if (entry.empty()) return EINVAL;
  const Allocation& allocation = entry.mapped();
  memory().used[allocation.gpu] -= allocation.deviceBytes;
  for (Ranges& ranges : memory().mapped) ranges.remove(allocation.begin, allocation.end);
  return 0;
}

int mapMemory(kfd_ioctl_map_memory_to_gpu_args& call) { return changeMappings(call, &Ranges::add); }
int unmapMemory(kfd_ioctl_unmap_memory_from_gpu_args& call) { return changeMappings(call, &Ranges::remove); }

int availableMemory(kfd_ioctl_get_available_memory_args& call) {
  const std::lock_guard lock(memory().mutex);
  call.available = kDeviceMemoryBytes - memory().used[gpuWithDriverId(call.gpu_id).index];
  return 0;
}

// Managed and registered memory. Its pages never move, so only the attributes that grant access have an effect.
int shareHostMemory(kfd_ioctl_svm_args& call) {
  const std::lock_guard lock(memory().mutex);
  const u64 end = call.start_addr + call.size;
  for (kfd_ioctl_svm_attribute& attribute : std::span(&call.attrs[0], call.nattr)) {
    const u32 type = attribute.type;
    if (call.op == KFD_IOCTL_SVM_OP_GET_ATTR) {
      constexpr u32 kFlags = KFD_IOCTL_SVM_FLAG_HOST_ACCESS | KFD_IOCTL_SVM_FLAG_COHERENT;
      if (type != KFD_IOCTL_SVM_ATTR_ACCESS) attribute.value = type == KFD_IOCTL_SVM_ATTR_SET_FLAGS ? kFlags : 0;
    } else if (type == KFD_IOCTL_SVM_ATTR_ACCESS || type == KFD_IOCTL_SVM_ATTR_ACCESS_IN_PLACE) {
      memory().mapped[gpuWithDriverId(attribute.value).index].add(call.start_addr, end);
    } else if (type == KFD_IOCTL_SVM_ATTR_NO_ACCESS) {
      memory().mapped[gpuWithDriverId(attribute.value).index].remove(call.start_addr, end);
    }
  }
  return 0;
}

u8* AddressSpace::lookUp(u64 address, u64 bytes) {
  const std::lock_guard lock(memory().mutex);
  const auto [begin, end] = memory().mapped[gpu_.index].rangeAround(address);
  if (end <= address) throw MemoryFault{address};
  if (bytes > end - address) throw MemoryFault{end};
  recent_[lookUps_++ % recent_.size()] = {begin, end};
  return reinterpret_cast<u8*>(address);
}

}  // namespace pka::amd_simulator
