#include "drivers/level_zero/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <utility>

namespace pka::ze_stand_in {

struct MemoryUse::Allocation {
  Range range;
  ze_context_handle_t context;
  ze_device_handle_t device;  // null unless it is device memory
  std::uint64_t uses = 0;
  bool shared = false;
};

namespace {

constexpr std::size_t kPage = 4096;
constexpr std::size_t kArenaBytes = 256ULL << 30U;
constexpr std::size_t kPoisonedBytes = 1U << 20U;

struct Heap {
  std::byte* arena = static_cast<std::byte*>(
      mmap(nullptr, kArenaBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t used = 0;
  std::uint64_t accesses = 0;
  std::map<const std::byte*, MemoryUse::Allocation> allocations;

  [[nodiscard]] bool inArena(const std::byte* pointer) const {
    return pointer >= arena && pointer < arena + kArenaBytes;
  }
};

Heap& heap() {
  static auto* const instance = new Heap;
  return *instance;
}

void protect(Range range, int protection) {
  require(mprotect(const_cast<std::byte*>(range.data()), range.size(), protection) == 0, "mprotect failed");
}

std::size_t wholePages(std::size_t bytes) { return (bytes + kPage - 1) / kPage * kPage; }

// New memory holds junk, as a real device's may.
std::byte* takeFromArena(std::size_t bytes) {
  if (wholePages(bytes) > kArenaBytes - heap().used) return nullptr;
  std::byte* pointer = heap().arena + heap().used;
  heap().used += wholePages(bytes);
  const Range poisoned(pointer, std::min(bytes, kPoisonedBytes));
  protect(poisoned, PROT_READ | PROT_WRITE);
  std::memset(pointer, 0xCD, poisoned.size());
  if (heap().accesses == 0) protect(poisoned, PROT_NONE);
  return pointer;
}

ze_result_t allocate(ze_context_handle_t context, const void* extension, std::size_t bytes, std::size_t alignment,
                     ze_device_handle_t device, void** out) {
  const std::lock_guard lock(state().mutex);
  require(extension == nullptr || isNew(), "an extension's structure is given to a driver without that extension");
  const auto* relaxed = static_cast<const ze_relaxed_allocation_limits_exp_desc_t*>(extension);
  const bool unlimited = relaxed != nullptr && relaxed->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC &&
                         relaxed->flags == ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
  if (bytes == 0 || (bytes > kPlainAllocationLimit && !unlimited)) return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
  if (alignment > kPage) return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;

  std::byte* pointer = nullptr;
  if (device == nullptr) {
    if (bytes <= kMemoryBytes) pointer = static_cast<std::byte*>(std::aligned_alloc(kPage, wholePages(bytes)));
    if (pointer == nullptr) return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
  } else {
    if (bytes <= kMemoryBytes && device->usedBytes <= kMemoryBytes - bytes) pointer = takeFromArena(bytes);
    if (pointer == nullptr) return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    device->usedBytes += bytes;
  }
  heap().allocations[pointer] = {{pointer, bytes}, context, device};
  ++context->children;
  ++state().live.allocations;
  state().live.bytes += bytes;
  *out = pointer;
  return ZE_RESULT_SUCCESS;
}

ze_result_t allocateDevice(ze_context_handle_t context, const ze_device_mem_alloc_desc_t* desc, std::size_t bytes,
                           std::size_t alignment, ze_device_handle_t device, void** out) {
  return allocate(context, desc->pNext, bytes, alignment, device, out);
}

ze_result_t allocateHost(ze_context_handle_t context, const ze_host_mem_alloc_desc_t* desc, std::size_t bytes,
                         std::size_t alignment, void** out) {
  return allocate(context, desc->pNext, bytes, alignment, nullptr, out);
}

ze_result_t allocateShared(ze_context_handle_t context, const ze_device_mem_alloc_desc_t* desc,
                           const ze_host_mem_alloc_desc_t* /*hostDesc*/, std::size_t bytes, std::size_t alignment,
                           ze_device_handle_t /*device*/, void** out) {
  require(isNew(), "shared memory is asked of a device that has none");
  const ze_result_t result = allocate(context, desc->pNext, bytes, alignment, nullptr, out);
  const std::lock_guard lock(state().mutex);
  if (result == ZE_RESULT_SUCCESS) heap().allocations.at(static_cast<std::byte*>(*out)).shared = true;
  return result;
}

MemoryUse::Allocation remove(void* pointer) {
  const auto node = heap().allocations.extract(static_cast<std::byte*>(pointer));
  require(!node.empty(), "memory is freed that is not allocated");
  require(node.mapped().uses == 0, "memory is freed while a command still uses it");
  return node.mapped();
}

ze_result_t freeMemory(ze_context_handle_t context, void* pointer) {
  const std::lock_guard lock(state().mutex);
  const MemoryUse::Allocation allocation = remove(pointer);
  require(allocation.context == context, "memory is freed in another context than its own");
  if (allocation.device == nullptr) {
    std::free(pointer);
  } else {
    madvise(pointer, wholePages(allocation.range.size()), MADV_DONTNEED);
    allocation.device->usedBytes -= allocation.range.size();
  }
  --context->children;
  --state().live.allocations;
  state().live.bytes -= allocation.range.size();
  return ZE_RESULT_SUCCESS;
}

}  // namespace

MemoryUse::MemoryUse(ze_context_handle_t context, const void* pointer, std::size_t bytes) {
  const auto* start = static_cast<const std::byte*>(pointer);
  const auto after = heap().allocations.upper_bound(start);
  if (after == heap().allocations.begin() || start >= std::to_address(std::prev(after)->second.range.end())) {
    require(bytes == 0 || !heap().inArena(start), "a command uses device memory that is not allocated");
    return;
  }
  Allocation& allocation = std::prev(after)->second;
  require(start + bytes <= std::to_address(allocation.range.end()), "a command reaches past the end of an allocation");
  require(allocation.context == context || allocation.device == nullptr, "a command uses another context's memory");
  if (allocation.context != context) return;  // to this context, another's host memory is plain host memory
  allocation_ = &allocation;
  ++allocation.uses;
}

MemoryUse::MemoryUse(MemoryUse&& other) noexcept : allocation_(std::exchange(other.allocation_, nullptr)) {}

MemoryUse::~MemoryUse() {
  if (allocation_ != nullptr) --allocation_->uses;
}

Range MemoryUse::allocation() const { return allocation_ != nullptr ? allocation_->range : Range(); }

DeviceAccess::DeviceAccess(const std::vector<MemoryUse>& uses, bool everything) {
  ++heap().accesses;
  if (everything) protect({heap().arena, heap().used}, PROT_READ | PROT_WRITE);
  for (const MemoryUse& use : uses) {
    if (heap().inArena(use.allocation().data())) protect(use.allocation(), PROT_READ | PROT_WRITE);
  }
}

DeviceAccess::~DeviceAccess() {
  if (--heap().accesses == 0) protect({heap().arena, heap().used}, PROT_NONE);
}

std::map<std::byte*, std::vector<std::byte>> migrateSharedMemory(const std::vector<MemoryUse>& uses) {
  static const bool migrates = std::getenv("STAND_IN_MIGRATES") != nullptr;
  std::map<std::byte*, std::vector<std::byte>> contents;
  for (const MemoryUse& use : uses) {
    if (!migrates || !use.isDriverMemory()) continue;
    const auto& [range, context, device, users, shared] = heap().allocations.at(use.allocation().data());
    if (shared && users == 1) contents[const_cast<std::byte*>(range.data())].assign(range.begin(), range.end());
  }
  return contents;
}

void adoptVariable(ze_context_handle_t context, void* pointer, std::size_t bytes) {
  const auto* start = static_cast<std::byte*>(pointer);
  heap().allocations[start] = {{start, bytes}, context, nullptr};
}

void forgetVariable(void* pointer) { remove(pointer); }

}  // namespace pka::ze_stand_in

ze_result_t zeGetMemProcAddrTable(ze_api_version_t /*version*/, ze_mem_dditable_t* table) {
  using namespace pka::ze_stand_in;
  PKA_OFFER(Mem, AllocDevice, allocateDevice);
  PKA_OFFER(Mem, AllocHost, allocateHost);
  PKA_OFFER(Mem, AllocShared, allocateShared);
  table->pfnFree = freeMemory;
  return ZE_RESULT_SUCCESS;
}
