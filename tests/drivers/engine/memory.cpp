#include "drivers/engine/memory.h"

#include <cstdlib>

#include "support/host_box.h"

namespace pka::stand_in {
namespace {

constexpr std::size_t kDefaultLimit = std::size_t{2} << 30U;
constexpr std::uintptr_t kAliasBit = std::uintptr_t{1} << 55U;

struct Memory {
  std::map<const std::byte*, std::shared_ptr<Allocation>, std::greater<>> allocations;
  std::size_t limit = kDefaultLimit;
  std::array<std::size_t, kDeviceCount> used{};
};

Memory& memory() { return forever<Memory>(); }

std::shared_ptr<Allocation> allocationStartingAt(void* pointer, int code) {
  std::shared_ptr<Allocation> allocation = findAllocation(pointer);
  require(allocation != nullptr && allocation->start == pointer, code);
  return allocation;
}

// Checks one side of a copy or fill, and notes its memory as used. Returns whether the driver knows that memory.
bool useRegion(Command& command, const pkaPluginRegion_t& region, const std::uint64_t (&extent)[3]) {
  require(region.pointer != nullptr);
  if (extent[1] > 1 || extent[2] > 1) require(region.rowPitch >= extent[0] && region.rowPitch <= kMaxPitch);
  if (extent[2] > 1) require(region.slicePitch >= region.rowPitch * extent[1]);
  const std::size_t span = (extent[2] - 1) * region.slicePitch + (extent[1] - 1) * region.rowPitch + extent[0];
  const std::shared_ptr<Allocation> allocation = findAllocation(region.pointer, span);
  if (allocation != nullptr) command.uses.push_back(allocation);
  return allocation != nullptr;
}

}  // namespace

void setMemoryLimit(std::uint64_t bytes) { memory().limit = bytes != 0 ? bytes : kDefaultLimit; }

std::size_t totalMemory() { return memory().limit; }

std::size_t freeMemory(const Context& context) {
  return memory().limit - std::min(memory().limit, memory().used[context.device]);
}

void track(const Context& context, MemoryKind kind, void* start, std::size_t bytes) {
  auto* first = static_cast<std::byte*>(start);
  memory().allocations[first] = std::make_shared<Allocation>(Allocation{{&context}, first, bytes, kind});
}

void untrack(void* start) {
  memory().allocations.extract(static_cast<std::byte*>(start)).mapped()->requireUnused("memory was released");
}

std::shared_ptr<Allocation> findAllocation(const void* pointer, std::size_t bytes) {
  const auto* address = static_cast<const std::byte*>(pointer);
  const auto below = memory().allocations.lower_bound(address);
  if (below == memory().allocations.end()) return nullptr;
  const auto offset = static_cast<std::size_t>(address - below->first);
  if (offset >= below->second->bytes) return nullptr;
  require(bytes <= below->second->bytes - offset);
  return below->second;
}

void* allocate(Context& context, MemoryKind kind, std::size_t bytes) {
  refuseUnsafeCall();
  context.requireAlive();
  require(bytes > 0);
  require(bytes <= (kind == MemoryKind::Device ? freeMemory(context) : kDefaultLimit), kOutOfMemory);
  void* pointer = nullptr;
  require(posix_memalign(&pointer, 256, bytes) == 0, kOutOfMemory);
  std::memset(pointer, 0xCD, std::min<std::size_t>(bytes, 1U << 20U));  // new memory is not zero
  track(context, kind, pointer, bytes);
  if (kind == MemoryKind::Device) memory().used[context.device] += bytes;
  ++live.allocations;
  live.bytes += bytes;
  return pointer;
}

void release(Context& context, void* pointer, bool pinned) {
  refuseUnsafeCall();
  const std::shared_ptr<Allocation> allocation = allocationStartingAt(pointer, kInvalidValue);
  const MemoryKind kind = allocation->kind;
  require(pinned ? kind == MemoryKind::Pinned : kind == MemoryKind::Device || kind == MemoryKind::Managed);
  untrack(pointer);
  awaitAllStreams(context);
  if (kind == MemoryKind::Device) memory().used[allocation->context->device] -= allocation->bytes;
  --live.allocations;
  live.bytes -= allocation->bytes;
  // After a fault, another stream's kernel may still be running in it.
  if (allocation->queuedUses == 0) {
    std::free(pointer);
  } else {
    forever<std::vector<void*>>().push_back(pointer);
  }
  context.requireAlive();
}

void registerHostMemory(Context& context, void* pointer, std::size_t bytes) {
  refuseUnsafeCall();
  context.requireAlive();
  require(pointer != nullptr && bytes > 0);
  const auto* start = static_cast<const std::byte*>(pointer);
  const auto last = memory().allocations.upper_bound(start + bytes);
  require(last == memory().allocations.end() || last->first + last->second->bytes <= start, kAlreadyRegistered);
  track(context, MemoryKind::Registered, pointer, bytes);
  ++live.registrations;
}

void unregisterHostMemory(Context& context, void* pointer) {
  refuseUnsafeCall();
  require(allocationStartingAt(pointer, kNotRegistered)->kind == MemoryKind::Registered, kNotRegistered);
  untrack(pointer);
  awaitAllStreams(context);
  --live.registrations;
  context.requireAlive();
}

void* mappedAddress(void* hostPointer, bool aliased) {
  const std::shared_ptr<Allocation> allocation = findAllocation(hostPointer);
  require(allocation != nullptr && !allocation->isOnDevice());
  if (!aliased || allocation->kind != MemoryKind::Registered) return hostPointer;
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(hostPointer) | kAliasBit);
}

void* withoutAlias(const void* pointer) {
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(pointer) & ~kAliasBit);
}

Command copyCommand(const pkaPluginCopy_t& copy) {
  Command command{[copy] { copyOnHost(copy); }};
  useRegion(command, copy.dst, copy.extent);
  useRegion(command, copy.src, copy.extent);
  return command;
}

Command copyRowCommand(void* dst, const void* src, std::size_t bytes) {
  return copyCommand({.dst = {dst}, .src = {const_cast<void*>(src)}, .extent = {bytes, 1, 1}});
}

Command fillCommand(void* dst, std::size_t pitch, std::uint32_t value, std::uint32_t valueBytes, std::size_t count,
                    std::size_t rows) {
  require(reinterpret_cast<std::uintptr_t>(dst) % valueBytes == 0 && pitch % valueBytes == 0 && count * rows > 0);
  pkaPluginFill_t fill{.patternBytes = valueBytes, .dst = {dst, pitch}, .extent = {count * valueBytes, rows, 1}};
  std::memcpy(fill.pattern, &value, valueBytes);
  Command command{[fill] { fillOnHost(fill); }};
  require(useRegion(command, fill.dst, fill.extent));
  return command;
}

}  // namespace pka::stand_in
