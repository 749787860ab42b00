#include "core/memory/pointer_registry.h"

#include "core/base/process.h"

namespace pka {

PointerRegistry& confinedHostMemory() { return neverDestroyed<PointerRegistry>(); }

PointerRegistry::Entry::Entry(PointerRegistry& registry, const void* start, std::size_t bytes) : registry_(registry) {
  const std::lock_guard lock(registry.mutex_);
  // Insert before equal keys, so that `find`, which searches backwards, meets the oldest entry first.
  const auto key = reinterpret_cast<std::uintptr_t>(start);
  position_ = registry.ranges_.emplace_hint(registry.ranges_.lower_bound(key), key, bytes);
  registry.longest_ = std::max(registry.longest_, bytes);
}

PointerRegistry::Entry::~Entry() {
  const std::lock_guard lock(registry_.mutex_);
  registry_.ranges_.erase(position_);
}

Handle PointerRegistry::find(const void* address) const {
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  const std::lock_guard lock(mutex_);
  for (auto range = std::make_reverse_iterator(ranges_.upper_bound(wanted));
       range != ranges_.rend() && wanted - range->first < longest_; ++range) {
    const Handle owner = range->second.owner.load(std::memory_order_acquire);
    if (wanted - range->first < range->second.bytes && owner != 0) return owner;
  }
  return 0;
}

}  // namespace pka
