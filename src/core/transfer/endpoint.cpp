#include "core/transfer/endpoint.h"

#include "support/error.h"

namespace pka {
namespace {

// Returns count * pitch + rest, and throws if that overflows.
std::uint64_t stride(std::uint64_t count, std::uint64_t pitch, std::uint64_t rest, const char* what) {
  std::uint64_t bytes = 0;
  if (__builtin_mul_overflow(count, pitch, &bytes) || __builtin_add_overflow(bytes, rest, &bytes)) {
    fail(PKA_ERROR_OUT_OF_RANGE, "the extent of ", what, " overflows: ", count, " steps of ", pitch, " bytes");
  }
  return bytes;
}

// Sets the pitches, and returns the distance from the first byte to past the last.
std::uint64_t layOut(pkaPluginRegion_t& out, const pkaRegion_t& region, const Extent& extent, const char* what) {
  if (region.rowPitch != 0 && region.rowPitch < extent[0]) {
    fail(PKA_ERROR_INVALID_VALUE, "the row pitch of ", what, ", ", region.rowPitch, ", is less than the width, ",
         extent[0], " bytes");
  }
  if (isEmpty(extent)) return 0;
  out.rowPitch = region.rowPitch != 0 ? region.rowPitch : extent[0];
  const std::uint64_t slice = stride(extent[1] - 1, out.rowPitch, extent[0], what);
  if (region.slicePitch != 0 && region.slicePitch < slice) {
    fail(PKA_ERROR_INVALID_VALUE, "the slice pitch of ", what, ", ", region.slicePitch, ", is less than the ", slice,
         " bytes that its rows span");
  }
  out.slicePitch = region.slicePitch != 0 ? region.slicePitch : stride(extent[1], out.rowPitch, 0, what);
  return stride(extent[2] - 1, out.slicePitch, slice, what);
}

}  // namespace

bool Endpoint::isAddressableBy(Device& user) const {
  return &owner(user) == &user || user.isSiblingOf(owner(user)) || buffer->isHostMemory();
}

bool Endpoint::isConfinedElsewhere(const Device& user) const {
  if (!buffer || &buffer->device() == &user || &buffer->device().backend() != &user.backend()) return false;
  return user.confinesHostMemory() && buffer->device().confinesHostMemory() &&
         (region.memory == PKA_MEMORY_PINNED || region.memory == PKA_MEMORY_MANAGED);
}

void Endpoint::readdress(Device& user) {
  if (&owner(user) == &user) return;
  buffer->device().markShared();
  if (user.isSiblingOf(buffer->device()) || isConfinedElsewhere(user)) return;
  const Storage& storage = buffer->storage();
  if (storage.hostPointer != nullptr) {
    region.pointer = storage.hostPointer + (static_cast<std::byte*>(region.pointer) - storage.pointer);
  }
  region.memory = PKA_MEMORY_PAGEABLE;
}

pkaPluginRegion_t Endpoint::identified(Device& user, const Extent& extent) const {
  pkaPluginRegion_t known = region;
  if (region.memory == PKA_MEMORY_DEVICE && &owner(user) != &user) known.memory = PKA_MEMORY_UNKNOWN;
  if (region.memory == PKA_MEMORY_UNKNOWN && user.api().memoryGetKind != nullptr) {
    user.check(user.api().memoryGetKind(&known.memory, user.native(), region.pointer, spanOf(region, extent)));
  }
  return known;
}

Endpoint resolve(const pkaRegion_t& region, const Extent& extent, const Device& device, const char* what) {
  Endpoint endpoint;
  if (region.pointer == nullptr) {
    endpoint.buffer = Ref<Buffer>::acquire(reinterpret_cast<Handle>(region.buffer));
  } else if (region.buffer != nullptr) {
    fail(PKA_ERROR_INVALID_VALUE, what, " has both a buffer and a pointer");
  }
  const std::uint64_t span = layOut(endpoint.region, region, extent, what);
  std::size_t offset = region.offset;
  if (!endpoint.buffer) {
    const auto address = reinterpret_cast<std::uintptr_t>(region.pointer);
    if (span > PTRDIFF_MAX || stride(1, offset, span, what) > UINTPTR_MAX - address) {
      fail(PKA_ERROR_OUT_OF_RANGE, what, ", ", span, " bytes at offset ", offset, " from ", hex(address),
           ", overflows the address space");
    }
    endpoint.region.pointer = reinterpret_cast<void*>(address + offset);
    endpoint.region.memory = PKA_MEMORY_UNKNOWN;
    Ref<Buffer> known = Buffer::holding(device, region.pointer);
    if (!known && device.confinesHostMemory()) known = Buffer::confinedHolding(region.pointer);
    if (!known) return endpoint;
    const Storage& storage = known->storage();
    const std::size_t start = known->offsetOf(region.pointer).value_or(0);
    offset += start;
    // The application's own allocation may continue past an imported or registered buffer, so allow a longer range.
    // That does not hold for the separate device address that a driver gives to registered memory.
    const bool isAlias = storage.hostPointer != nullptr && storage.hostPointer + start != region.pointer;
    if (!known->ownsAllocation() && !isAlias && offset + span > storage.bytes) return endpoint;
    endpoint.buffer = std::move(known);
  }
  endpoint.buffer->checkRange(offset, span, what);
  endpoint.region.pointer = endpoint.buffer->storage().pointer + offset;
  endpoint.region.memory = endpoint.buffer->storage().memory;
  return endpoint;
}

}  // namespace pka
