// Allocations, which are all host memory here, and the commands that copy and fill them.
#pragma once

#include <pka/plugin.h>

#include "drivers/engine/stream.h"

namespace pka::stand_in {

// Small, so that ordinary tests reach the fallback for larger pitches.
inline constexpr int kMaxPitch = 1 << 20;

enum class MemoryKind { Device, Pinned, Managed, Registered, Variable };

struct Allocation : Resource {
  std::byte* start = nullptr;
  std::size_t bytes = 0;
  MemoryKind kind = MemoryKind::Device;

  [[nodiscard]] bool isOnDevice() const { return kind == MemoryKind::Device || kind == MemoryKind::Variable; }
};

void setMemoryLimit(std::uint64_t bytes);
std::size_t totalMemory();
std::size_t freeMemory(const Context& context);

void* allocate(Context& context, MemoryKind kind, std::size_t bytes);
// Waits for the whole context, as the real ones may.
void release(Context& context, void* pointer, bool pinned);
void registerHostMemory(Context& context, void* pointer, std::size_t bytes);
void unregisterHostMemory(Context& context, void* pointer);
// With `aliased`, registered memory gets an address of the device's own, which crashes a CPU that uses it.
void* mappedAddress(void* hostPointer, bool aliased = false);
// Where the memory at a device's address really is.
void* withoutAlias(const void* pointer);

// For memory that the stand-in did not allocate.
void track(const Context& context, MemoryKind kind, void* start, std::size_t bytes);
void untrack(void* start);

// Null for ordinary host memory. Throws if the range starts in an allocation, and runs past its end.
std::shared_ptr<Allocation> findAllocation(const void* pointer, std::size_t bytes = 1);

// Copies read even pageable memory as late as they can.
Command copyCommand(const pkaPluginCopy_t& copy);
Command copyRowCommand(void* dst, const void* src, std::size_t bytes);
Command fillCommand(void* dst, std::size_t pitch, std::uint32_t value, std::uint32_t valueBytes, std::size_t count,
                    std::size_t rows);

}  // namespace pka::stand_in
