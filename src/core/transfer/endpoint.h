// One side of a copy or fill, checked, and how a device gets at it.
#pragma once

#include "core/memory/buffer.h"
#include "core/transfer/box.h"

namespace pka {

// In the methods, `user` is the device whose queue does the transfer.
struct Endpoint {
  pkaPluginRegion_t region{};  // as the buffer's own device addresses it, until `readdress`
  Ref<Buffer> buffer;          // empty for memory that pka does not know

  [[nodiscard]] Device& owner(Device& user) const { return buffer ? buffer->device() : user; }
  [[nodiscard]] bool isAddressableBy(Device& user) const;
  // Whether it is host memory of another of the backend's contexts, which only its own device may be told to copy.
  [[nodiscard]] bool isConfinedElsewhere(const Device& user) const;
  // To another backend, a buffer in host memory is just pageable memory.
  void readdress(Device& user);
};

// Checks pitches, bounds and overflow. A raw pointer into one of the device's buffers, or into host memory that is
// confined to another context, is checked against that buffer. `what` is "the source" or "the destination".
Endpoint resolve(const pkaRegion_t& region, const Extent& extent, const Device& device, const char* what);

}  // namespace pka
