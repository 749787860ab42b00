#include "core/memory/memory_pool.h"

#include <algorithm>
#include <bit>

#include "core/base/log.h"
#include "support/environment.h"

namespace pka {
namespace {

constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;
constexpr std::align_val_t kHostAlignment{256};
constexpr std::size_t kSmallestClass = 256;
constexpr std::size_t kNewestToTry = 4;

}  // namespace

Allocation::Allocation(Device& device, std::uint32_t memory, std::size_t bytes)
    : device_(device), memory_(memory), bytes_(bytes) {
  if (memory == PKA_MEMORY_PAGEABLE) {
    pointer_ = ::operator new(bytes, kHostAlignment, std::nothrow);
    if (pointer_ == nullptr) fail(PKA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } else {
    device.check(device.api().memoryAllocate(&pointer_, device.native(), memory, bytes));
  }
}

Allocation::~Allocation() {
  if (memory_ == PKA_MEMORY_PAGEABLE) {
    ::operator delete(pointer_, kHostAlignment);
  } else {
    device_->api().memoryFree(device_->openedNative(), memory_, pointer_);
  }
}

Block::Block(Device& device, std::uint32_t memory, std::size_t bytes)
    : allocation(device, memory, bytes), entry_(device.part<MemoryPool>().pointers(), allocation.pointer(), bytes) {
  if (device.confinesHostMemory() && (memory == PKA_MEMORY_PINNED || memory == PKA_MEMORY_MANAGED)) {
    confinedEntry_.emplace(confinedHostMemory(), allocation.pointer(), bytes);
  }
  if (memory == PKA_MEMORY_DEVICE) device.part<MemoryPool>().deviceBytes_ += bytes;
}

Block::~Block() {
  MemoryPool& pool = allocation.device().part<MemoryPool>();
  if (allocation.memory() == PKA_MEMORY_DEVICE) pool.deviceBytes_ -= allocation.bytes();
  if (retired_) pool.retiredBytes_ -= allocation.bytes();
}

std::uint64_t MemoryPool::cacheLimit() const {
  static const std::optional<std::uint64_t> requested = environment::kCacheLimit.number();
  // A plugin that checks accesses must see each buffer's own size and lifetime.
  if (!caching_.load(std::memory_order_relaxed) || device_.api().memoryClose != nullptr) return 0;
  if (requested) return std::min(*requested, UINT64_MAX / 4 / kMiB) * kMiB;
  return std::min(device_.info().memoryBytes / 32, 1024 * kMiB);
}

// There are eight size classes for each power of two, so rounding wastes at most an eighth. A size that is too large
// for the cache is not rounded.
std::size_t MemoryPool::roundUp(std::size_t bytes) const {
  if (bytes > cacheLimit()) return bytes;
  const std::size_t step = std::max(std::bit_floor(bytes) / 8, kSmallestClass);
  return (bytes + step - 1) & ~(step - 1);
}

std::unique_ptr<Block> MemoryPool::removeAt(Bin& bin, std::size_t position) {
  std::unique_ptr<Block> block = std::move(bin.blocks[position]);
  if (position + 1 == bin.blocks.size()) {
    bin.blocks.pop_back();
  } else {
    bin.blocks.erase(bin.blocks.begin() + static_cast<std::ptrdiff_t>(position));
  }
  cachedBytes_.store(cachedBytes_.load(std::memory_order_relaxed) - block->allocation.bytes(),
                     std::memory_order_relaxed);
  return block;
}

std::unique_ptr<Block> MemoryPool::takeKnownFree(const SizeClass& sizeClass, const Timeline* queue) {
  const std::lock_guard lock(lock_);
  const auto found = bins_.find(sizeClass);
  if (found == bins_.end()) return nullptr;
  Bin& bin = found->second;
  for (std::size_t age = 0; age < std::min(bin.blocks.size(), kNewestToTry); ++age) {
    const std::size_t position = bin.blocks.size() - 1 - age;
    if (bin.blocks[position]->users.precedes(queue)) return removeAt(bin, position);
  }
  return nullptr;
}

std::unique_ptr<Block> MemoryPool::takeOldestIfFinished(const SizeClass& sizeClass, const Timeline* queue) {
  PendingWork users;
  {
    const std::lock_guard lock(lock_);
    const auto found = bins_.find(sizeClass);
    if (found == bins_.end() || found->second.blocks.empty()) return nullptr;
    users = found->second.blocks.front()->users;
  }
  if (!users.poll() && !users.precedes(queue)) return nullptr;
  const std::lock_guard lock(lock_);
  Bin& bin = bins_[sizeClass];
  return !bin.blocks.empty() && bin.blocks.front()->users.precedes(queue) ? removeAt(bin, 0) : nullptr;
}

std::unique_ptr<Block> MemoryPool::takeLeastRecentlyUsed() {
  const std::lock_guard lock(lock_);
  Bin* leastRecent = nullptr;
  for (auto& [sizeClass, bin] : bins_) {
    if (!bin.blocks.empty() && (leastRecent == nullptr || bin.lastUse < leastRecent->lastUse)) leastRecent = &bin;
  }
  return leastRecent != nullptr ? removeAt(*leastRecent, 0) : nullptr;
}

std::unique_ptr<Block> MemoryPool::take(std::uint32_t memory, std::size_t bytes,
                                        const std::shared_ptr<Timeline>& queue) {
  const SizeClass sizeClass{memory, roundUp(bytes)};
  const timelines::Moment now = queue ? timelines::now(*queue) : 0;
  std::unique_ptr<Block> block = takeKnownFree(sizeClass, queue.get());
  if (!block) block = takeOldestIfFinished(sizeClass, queue.get());
  if (!block) block = allocate(memory, sizeClass.second, bytes);
  if (block->orderedOn_ != queue) block->orderedOn_ = queue;
  block->takenAt_ = now;
  return block;
}

std::unique_ptr<Block> MemoryPool::allocate(std::uint32_t memory, std::size_t rounded, std::size_t exact) {
  const pkaPluginDeviceInfo_t& info = device_.info();
  if (memory == PKA_MEMORY_DEVICE && info.maxBufferBytes != 0 && exact > info.maxBufferBytes) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "cannot allocate ", exact, " bytes: the largest buffer on ", device_.selector(),
         " has ", info.maxBufferBytes);
  }
  // A loop that destroys buffers faster than the device finishes with them must not take all memory.
  if (retiredBytes_ > std::max(info.memoryBytes / 16, 64 * kMiB)) reclaimer::drain(device_);
  for (const std::size_t bytes : {rounded, exact}) {
    try {
      return std::make_unique<Block>(device_, memory, bytes);
    } catch (const Error& error) {
      if (error.code() != PKA_ERROR_OUT_OF_MEMORY) throw;
      if (heldBytes() == 0 && bytes == exact) {
        fail(error.code(), "cannot allocate ", exact, " bytes, with ", deviceBytes_.load(), " of the device's ",
             info.memoryBytes, " in pka's buffers: ", error.what());
      }
      log(PKA_LOG_INFO, "giving cached memory back, since ", error.what());
      reclaimer::drain(device_);
      device_.trimParts();
    }
  }
  return std::make_unique<Block>(device_, memory, exact);
}

// Moves from `block` only if it fits.
bool MemoryPool::tryToCache(std::unique_ptr<Block>& block) {
  const std::size_t bytes = block->allocation.bytes();
  const std::lock_guard lock(lock_);
  const std::uint64_t total = cachedBytes_.load(std::memory_order_relaxed) + bytes;
  if (total > cacheLimit()) return false;
  Bin& bin = bins_[{block->allocation.memory(), bytes}];
  bin.blocks.push_back(std::move(block));
  bin.lastUse = ++clock_;
  cachedBytes_.store(total, std::memory_order_relaxed);
  return true;
}

void MemoryPool::give(std::unique_ptr<Block> block) noexcept {
  attempt("caching a buffer", [&] {
    const std::size_t bytes = block->allocation.bytes();
    if (bytes > cacheLimit() || bytes != roundUp(bytes) || device_.lost()) return;
    if (block->orderedOn_) {
      timelines::snapshotSince(block->users, block->orderedOn_, block->takenAt_, scopeOf(block->allocation.memory()));
    } else {
      timelines::snapshot(block->users, device_, scopeOf(block->allocation.memory()));
    }
    while (!tryToCache(block)) {
      std::unique_ptr<Block> evicted = takeLeastRecentlyUsed();
      if (!evicted) return;
      retire(std::move(evicted));
    }
  });
  if (block) retire(std::move(block));
}

void MemoryPool::retire(std::unique_ptr<Block> block) noexcept {
  if (const auto close = device_.api().memoryClose;
      close != nullptr && block->allocation.memory() != PKA_MEMORY_PAGEABLE) {
    close(device_.openedNative(), block->allocation.pointer(), 0);
  }
  block->retired_ = true;
  retiredBytes_ += block->allocation.bytes();
  const timelines::QueueScope scope = scopeOf(block->allocation.memory());
  reclaimer::retire(std::move(block), scope);
}

void MemoryPool::trim() {
  // Free at most what is cached now, since other threads may keep filling the cache.
  for (std::uint64_t left = cachedBytes_; left > 0;) {
    std::unique_ptr<Block> block = takeLeastRecentlyUsed();
    if (!block) return;
    left -= std::min<std::uint64_t>(left, block->allocation.bytes());
    bool unused = false;
    attempt("waiting for a buffer's work", [&] { unused = block->users.wait(); });
    if (!unused) retire(std::move(block));
  }
}

}  // namespace pka
