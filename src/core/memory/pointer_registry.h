// Maps a device's addresses back to its buffers.
#pragma once

#include <map>
#include <mutex>

#include "core/base/handle.h"

namespace pka {

class PointerRegistry {
  struct Range {
    explicit Range(std::size_t size) : bytes(size) {}
    std::size_t bytes;
    std::atomic<Handle> owner{0};
  };
  using Ranges = std::multimap<std::uintptr_t, Range>;

 public:
  // Lists a range for as long as it lives. A cached allocation keeps its entry, so that reuse only changes the owner.
  class Entry {
   public:
    Entry(PointerRegistry& registry, const void* start, std::size_t bytes);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    void setOwner(Handle buffer) const { position_->second.owner.store(buffer, std::memory_order_release); }

   private:
    PointerRegistry& registry_;
    Ranges::iterator position_;
  };

  // The open buffer that starts nearest below the address and whose range holds it, or 0. Imported ranges may overlap.
  [[nodiscard]] Handle find(const void* address) const;

 private:
  mutable std::mutex mutex_;
  Ranges ranges_;
  std::size_t longest_ = 0;
};

// The pinned and managed memory of all devices that confine it to their own context.
PointerRegistry& confinedHostMemory();

}  // namespace pka
