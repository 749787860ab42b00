#include "plugins/level_zero/signal_pool.h"

#include <algorithm>
#include <functional>

namespace pka::level_zero {

SignalRef::SignalRef(Signal* signal) : signal_(signal) {
  if (signal_ != nullptr) ++signal_->references_;
}

SignalRef::~SignalRef() {
  if (signal_ != nullptr && --signal_->references_ == 0) signal_->pool_->release(*signal_);
}

PendingCommands::~PendingCommands() {
  while (oldest_) dropOldest();
}

void PendingCommands::add(SignalRef done, SignalRef awaited) noexcept {
  done->awaited_ = std::move(awaited);
  SignalRef& link = oldest_ ? newest_->nextPending_ : oldest_;
  newest_ = done.operator->();
  link = std::move(done);
}

bool PendingCommands::prune() noexcept {
  for (; oldest_; dropOldest()) {
    const ze_result_t status = api.zeEventQueryStatus(oldest_->event());
    logIfFailed(status, "zeEventQueryStatus");
    if (status != ZE_RESULT_SUCCESS) return false;
  }
  return true;
}

void PendingCommands::dropOldest() noexcept {
  oldest_->awaited_ = {};
  oldest_ = std::move(oldest_->nextPending_);
}

SignalRef SignalPool::acquire() {
  pruneOrphans();
  const std::lock_guard lock(mutex_);
  if (free_ == nullptr) addBlock();
  Signal& signal = *free_;
  if (signal.event_) {
    PKA_ZE(zeEventHostReset, signal.event());
  } else {
    createEvent(signal);
  }
  free_ = signal.nextFree_;
  signal.free_ = false;
  return SignalRef(&signal);
}

SignalRef SignalPool::find(ze_event_handle_t event) {
  const std::lock_guard lock(mutex_);
  for (Block& block : blocks_) {
    const auto signal = std::ranges::find(block.signals, event, &Signal::event);
    if (signal == block.signals.end()) continue;
    // Take a reference only if the count is not zero. At zero, the signal is on its way to the free list.
    std::uint32_t count = signal->references_;
    while (count != 0 && !signal->references_.compare_exchange_weak(count, count + 1)) {
    }
    if (count == 0) fail(PKA_ERROR_INVALID_VALUE, "the event is pka's own, and was destroyed or recorded again");
    SignalRef found;
    found.signal_ = &*signal;
    return found;
  }
  return {};
}

void SignalPool::signalAndDrop(SignalRef& signal) noexcept {
  const std::lock_guard lock(orphanMutex_);
  if (const auto alive = holdOffTeardown()) logIfFailed(api.zeEventHostSignal(signal->event()), "zeEventHostSignal");
  signal = {};
}

void SignalPool::addBlock() {
  std::list<Block> added(1);
  Block& block = added.front();
  const ze_event_pool_desc_t poolDesc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                      kBlockSignals};
  block.pool =
      create<ze_event_pool_handle_t>("zeEventPoolCreate", api.zeEventPoolCreate, context_, &poolDesc, 1, &device_);
  const ze_host_mem_alloc_desc_t memoryDesc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  void* timestamps = nullptr;
  PKA_ZE(zeMemAllocHost, context_, &memoryDesc, kBlockSignals * sizeof(std::uint64_t), sizeof(std::uint64_t),
         &timestamps);
  block.timestamps = {timestamps, FreeMemory{context_}};

  for (std::uint32_t index = 0; index < kBlockSignals; ++index) {
    Signal& signal = block.signals[index];
    signal.pool_ = this;
    signal.timestamp_ = static_cast<std::uint64_t*>(timestamps) + index;
    pushFree(signal);
  }
  blocks_.splice(blocks_.begin(), added);
}

void SignalPool::createEvent(Signal& signal) {
  const auto block = std::ranges::find_if(blocks_, [&](const Block& each) {
    return !std::less{}(&signal, each.signals.data()) && std::less{}(&signal, each.signals.data() + kBlockSignals);
  });
  // Both scopes are the host's: a signal publishes the device's writes, and a wait sees those of a host function.
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr,
                             static_cast<std::uint32_t>(&signal - block->signals.data()), ZE_EVENT_SCOPE_FLAG_HOST,
                             ZE_EVENT_SCOPE_FLAG_HOST};
  signal.event_ = create<ze_event_handle_t>("zeEventCreate", api.zeEventCreate, block->pool.get(), &desc);
}

void SignalPool::pushFree(Signal& signal) noexcept {
  signal.free_ = true;
  signal.nextFree_ = std::exchange(free_, &signal);
}

void SignalPool::release(Signal& signal) noexcept {
  const std::lock_guard lock(mutex_);
  pushFree(signal);
}

void SignalPool::adopt(std::list<PendingCommands>& commands) noexcept {
  const std::lock_guard lock(orphanMutex_);
  orphans_.splice(orphans_.end(), commands);
}

// Checks one adopted list, and goes on to the next only if that one has finished. Many busy lists then cost no more
// than one.
void SignalPool::pruneOrphans() noexcept {
  const std::lock_guard lock(orphanMutex_);
  while (!orphans_.empty() && orphans_.front().prune()) orphans_.pop_front();
  if (!orphans_.empty()) orphans_.splice(orphans_.end(), orphans_, orphans_.begin());
}

void SignalPool::trim() noexcept {
  std::list<Block> unused;  // destroyed after the locks are released, because the driver may wait for the device first
  const std::lock_guard orphanLock(orphanMutex_);
  orphans_.remove_if([](PendingCommands& commands) { return commands.prune(); });

  const std::lock_guard lock(mutex_);
  for (auto block = blocks_.begin(); block != blocks_.end();) {
    const auto current = block++;
    if (std::ranges::all_of(current->signals, &Signal::free_)) unused.splice(unused.end(), blocks_, current);
  }
  free_ = nullptr;
  for (Block& block : blocks_) {
    for (Signal& signal : block.signals) {
      if (signal.free_) pushFree(signal);
    }
  }
}

}  // namespace pka::level_zero
