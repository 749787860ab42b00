// The memory that the program has from this library, found by any address inside it.
#pragma once

#include <pka/runtime/memory_pools.h>

#include <array>

#include "state/device.h"

namespace pka::cudart {

// pka caches memory for a whole device, so a pool only keeps accounts and settings.
struct Pool {
  using Handle = cudaMemPool_t;
  static constexpr const char* kNoun = "memory pool";
  static constexpr cudaError_t kInvalid = cudaErrorInvalidValue;

  explicit Pool(Device& owner) : device(owner) {}

  Device& device;
  std::uint64_t maxBytes = 0;  // 0 for no limit
  std::atomic<std::uint64_t> usedBytes{0};
  std::atomic<std::uint64_t> mostUsedBytes{0};
  std::atomic<std::uint64_t> releaseThreshold{0};
  std::array<std::atomic<int>, 3> reusePolicies{1, 1, 1};
  std::atomic<std::uint64_t> accessingDevices{0};  // a bit for each ordinal
};

struct Allocation {
  enum class Kind : std::uint8_t { Device, Managed, Pinned, Registered };

  Allocation(Device& owner, pkaBuffer_t created, Kind ofKind);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] cudaMemoryType type() const {
    return kind == Kind::Device    ? cudaMemoryTypeDevice
           : kind == Kind::Managed ? cudaMemoryTypeManaged
                                   : cudaMemoryTypeHost;
  }
  [[nodiscard]] bool hostCanAccess() const { return kind != Kind::Device; }
  [[nodiscard]] std::size_t offsetOf(const void* address) const {
    return static_cast<std::size_t>(static_cast<const std::byte*>(address) - start);
  }
  void chargeTo(std::shared_ptr<Pool> payer);

  Device& device;
  const OwnedBuffer buffer;
  const Kind kind;
  std::byte* const start;  // the host's address, if it has one
  const std::size_t bytes;
  unsigned flags = 0;       // those of cudaHostAlloc or cudaHostRegister
  bool isVariable = false;  // the program cannot free it
  std::shared_ptr<Pool> pool;
};

// Makes the allocation known by its addresses, and returns the first.
void* addAllocation(std::shared_ptr<Allocation> allocation);
// Finds an allocation that has one of these bytes. Null if there is none.
std::shared_ptr<Allocation> findAllocation(const void* address, std::size_t bytes = 1);
// Returns whether it was known. Its memory is freed when its last owner lets go.
bool removeAllocation(const Allocation& allocation);
// Removes the allocation that the program is freeing. `allocator` names the call that must have returned `start`.
std::shared_ptr<Allocation> takeAllocation(const void* start, std::initializer_list<Allocation::Kind> kinds,
                                           const char* allocator);
// Leaves the variables, which belong to their modules.
void removeAllocationsOn(const Device& device);

}  // namespace pka::cudart
