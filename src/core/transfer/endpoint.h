// One checked side of a copy or a fill, and how a device can address it.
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
  // Whether this is host memory that belongs to another context of the same backend. Only the device that owns such
  // memory may copy it.
  [[nodiscard]] bool isConfinedElsewhere(const Device& user) const;
  // Converts `region` to the form in which `user` addresses it. To another backend, a buffer in host memory is just
  // pageable memory.
  void readdress(Device& user);
  // Returns `region` with the kind of memory that the driver says a raw pointer is. Only `user`'s own memory counts as
  // PKA_MEMORY_DEVICE.
  [[nodiscard]] pkaPluginRegion_t identified(Device& user, const Extent& extent) const;
};

// Checks pitches, bounds and overflow. A raw pointer into one of the device's buffers, or into host memory that is
// confined to another context, is checked against that buffer. `what` is "the source" or "the destination".
Endpoint resolve(const pkaRegion_t& region, const Extent& extent, const Device& device, const char* what);

}  // namespace pka
