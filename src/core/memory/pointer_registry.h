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
  // Keeps an address range in the registry for as long as the entry lives. A cached allocation keeps its entry, so that
  // reusing it only changes the owner.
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

  // Returns the open buffer that contains the address, or 0. Imported ranges may overlap, and then the one that starts
  // nearest to the address wins.
  [[nodiscard]] Handle find(const void* address) const;

 private:
  mutable std::mutex mutex_;
  Ranges ranges_;
  std::size_t longest_ = 0;
};

// The registry of the pinned and managed memory of all devices for which Device::confinesHostMemory is true.
PointerRegistry& confinedHostMemory();

}  // namespace pka
