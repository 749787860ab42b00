#include "state/allocations.h"

#include <algorithm>
#include <map>

namespace pka::cudart {
namespace {

struct Allocations {
  std::shared_mutex mutex;
  std::map<std::uintptr_t, std::shared_ptr<Allocation>> byStart;
};

std::uintptr_t numberOf(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }

}  // namespace

Allocation::Allocation(Device& owner, pkaBuffer_t created, Kind ofKind)
    : device(owner),
      buffer(created),
      kind(ofKind),
      start(
          static_cast<std::byte*>(outputOf(hostCanAccess() ? pkaBufferGetHostPointer : pkaBufferGetPointer, created))),
      bytes(static_cast<std::size_t>(outputOf(pkaBufferGetAttribute, created, PKA_BUFFER_BYTES))) {}

Allocation::~Allocation() {
  if (pool) pool->usedBytes -= bytes;
}

void Allocation::chargeTo(std::shared_ptr<Pool> payer) {
  pool = std::move(payer);
  const std::uint64_t used = pool->usedBytes += bytes;
  if (pool->maxBytes != 0 && used > pool->maxBytes) {
    fail(cudaErrorMemoryAllocation, "with ", bytes, " more bytes, the pool would exceed its maxSize, ", pool->maxBytes);
  }
  for (std::uint64_t most = pool->mostUsedBytes; most < used;) {
    if (pool->mostUsedBytes.compare_exchange_weak(most, used)) break;
  }
}

void* addAllocation(std::shared_ptr<Allocation> allocation) {
  void* const start = allocation->start;
  if (allocation->bytes == 0) return start;
  auto& all = forever<Allocations>();
  const std::lock_guard lock(all.mutex);
  all.byStart[numberOf(start)].swap(allocation);
  return start;
}

std::shared_ptr<Allocation> findAllocation(const void* address, std::size_t bytes) {
  auto& all = forever<Allocations>();
  const std::shared_lock lock(all.mutex);
  const auto next = all.byStart.upper_bound(numberOf(address) + bytes - 1);
  if (next == all.byStart.begin()) return nullptr;
  const auto& [start, allocation] = *std::prev(next);
  return start + allocation->bytes > numberOf(address) ? allocation : nullptr;
}

bool removeAllocation(const Allocation& allocation) {
  auto& all = forever<Allocations>();
  const std::lock_guard lock(all.mutex);
  const auto found = all.byStart.find(numberOf(allocation.start));
  if (found == all.byStart.end() || found->second.get() != &allocation) return false;
  all.byStart.erase(found);
  return true;
}

std::shared_ptr<Allocation> takeAllocation(const void* start, std::initializer_list<Allocation::Kind> kinds,
                                           const char* allocator) {
  std::shared_ptr<Allocation> found = findAllocation(start);
  if (!found || found->start != start || found->isVariable || std::ranges::count(kinds, found->kind) == 0 ||
      !removeAllocation(*found)) {
    fail(cudaErrorInvalidValue, start, " is not an address that ", allocator, " has returned, or it has been freed");
  }
  return found;
}

void removeAllocationsOn(const Device& device) {
  auto& all = forever<Allocations>();
  const std::lock_guard lock(all.mutex);
  std::erase_if(all.byStart,
                [&](const auto& entry) { return &entry.second->device == &device && !entry.second->isVariable; });
}

}  // namespace pka::cudart
