// A device's allocations, and a bounded cache of those that were destroyed.
//
// Each buffer is a whole allocation of the driver's, never a part of one, so that GPU-aware MPI, IPC and memory
// checkers see what they expect.
#pragma once

#include <deque>
#include <map>

#include "core/memory/pointer_registry.h"
#include "core/queue/reclaimer.h"

namespace pka {

// Which queues may use memory of this kind, one of PKA_MEMORY_*. Any device may use host memory.
inline timelines::QueueScope scopeOf(std::uint32_t memory) {
  return memory == PKA_MEMORY_DEVICE ? timelines::QueueScope::OwnDevice : timelines::QueueScope::AllDevices;
}

// Owns one allocation of the driver's. With PKA_MEMORY_PAGEABLE it owns ordinary heap memory instead, which is the
// substitute where the driver cannot pin memory.
class Allocation {
 public:
  Allocation(Device& device, std::uint32_t memory, std::size_t bytes);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] std::byte* pointer() const { return static_cast<std::byte*>(pointer_); }
  [[nodiscard]] std::uint32_t memory() const { return memory_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  Ref<Device> device_;
  void* pointer_ = nullptr;
  std::uint32_t memory_;
  std::size_t bytes_;
};

// An allocation that the pool hands out, caches and retires.
class Block final : public Resource {
 public:
  Block(Device& device, std::uint32_t memory, std::size_t bytes);
  ~Block() override;

  [[nodiscard]] Device& device() const override { return allocation.device(); }
  // Sets the buffer that a look-up of the block's addresses finds, or 0 for none.
  void setOwner(Handle buffer) const {
    entry_.setOwner(buffer);
    if (confinedEntry_) confinedEntry_->setOwner(buffer);
  }

  Allocation allocation;

 private:
  friend class MemoryPool;
  PointerRegistry::Entry entry_;
  std::optional<PointerRegistry::Entry> confinedEntry_;
  std::shared_ptr<Timeline> orderedOn_;
  timelines::Moment takenAt_ = 0;  // used only if orderedOn_ is set
  bool retired_ = false;
};

class MemoryPool final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::MemoryPool;

  explicit MemoryPool(Device& device) : device_(device) {}

  // If `queue` is given, its earlier work may still be using the returned block. After such a block is given back, its
  // reuse waits for another queue only if that queue got new work between the two calls.
  std::unique_ptr<Block> take(std::uint32_t memory, std::size_t bytes, const std::shared_ptr<Timeline>& queue);
  void give(std::unique_ptr<Block> block) noexcept;

  // Waits for the cached blocks' work, and frees them.
  void trim() override;
  void stopCaching() { caching_ = false; }

  // The addresses of all of the device's buffers, including those that do not come from the pool.
  [[nodiscard]] PointerRegistry& pointers() { return pointers_; }

  [[nodiscard]] std::uint64_t heldBytes() const { return cachedBytes_.load(std::memory_order_relaxed) + retiredBytes_; }
  [[nodiscard]] std::uint64_t allocatedDeviceBytes() const { return deviceBytes_; }

 private:
  friend class Block;
  using SizeClass = std::pair<std::uint32_t, std::size_t>;
  struct Bin {
    std::deque<std::unique_ptr<Block>> blocks;  // oldest first
    std::uint64_t lastUse = 0;
  };

  [[nodiscard]] std::uint64_t cacheLimit() const;
  [[nodiscard]] std::size_t roundUp(std::size_t bytes) const;
  std::unique_ptr<Block> removeAt(Bin& bin, std::size_t position);
  std::unique_ptr<Block> takeKnownFree(const SizeClass& sizeClass, const Timeline* queue);
  std::unique_ptr<Block> takeOldestIfFinished(const SizeClass& sizeClass, const Timeline* queue);
  std::unique_ptr<Block> takeLeastRecentlyUsed();
  std::unique_ptr<Block> allocate(std::uint32_t memory, std::size_t rounded, std::size_t exact);
  bool tryToCache(std::unique_ptr<Block>& block);
  void retire(std::unique_ptr<Block> block) noexcept;

  Device& device_;
  PointerRegistry pointers_;
  CountingLock lock_;  // guards bins_, clock_ and writes to cachedBytes_; never held while a driver is called
  std::map<SizeClass, Bin> bins_;
  std::uint64_t clock_ = 0;
  std::atomic<std::uint64_t> cachedBytes_{0};
  std::atomic<std::uint64_t> retiredBytes_{0};
  std::atomic<std::uint64_t> deviceBytes_{0};
  std::atomic<bool> caching_{true};
};

}  // namespace pka
