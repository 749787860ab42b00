// Ownership of pka's objects, and the handles by which a program names this library's.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "state/failure.h"

namespace pka::cudart {

// The library's state is never destroyed, because a program's static destructors may still call it.
template <typename State>
State& forever() {
  static auto* const state = new State;
  return *state;
}

template <auto kDestroy>
struct Destroy {
  void operator()(auto* object) const { kDestroy(object); }
};
using OwnedQueue = std::unique_ptr<pkaQueue_st, Destroy<pkaQueueDestroy>>;
using OwnedEvent = std::unique_ptr<pkaEvent_st, Destroy<pkaEventDestroy>>;
using OwnedBuffer = std::unique_ptr<pkaBuffer_st, Destroy<pkaBufferDestroy>>;
using OwnedModule = std::unique_ptr<pkaModule_st, Destroy<pkaModuleDestroy>>;
using OwnedGraph = std::unique_ptr<pkaGraph_st, Destroy<pkaGraphDestroy>>;

inline std::atomic<std::uintptr_t> nextHandle{0x1000};

// A handle is a number that is never used again, so one that is stale, or of another type, is always refused.
template <typename Handle>
Handle newHandle() {
  return reinterpret_cast<Handle>(nextHandle.fetch_add(0x10, std::memory_order_relaxed));
}

// The live objects of one type. `Object` names its Handle, its kNoun for messages, and the error kInvalid.
template <typename Object>
class HandleTable {
 public:
  using Handle = typename Object::Handle;

  Handle add(std::shared_ptr<Object> object, Handle handle = newHandle<Handle>()) {
    const std::lock_guard lock(mutex_);
    objects_.insert_or_assign(handle, std::move(object));
    return handle;
  }

  // Null if there is none.
  std::shared_ptr<Object> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = objects_.find(handle);
    return found != objects_.end() ? found->second : nullptr;
  }

  std::shared_ptr<Object> get(Handle handle) const {
    std::shared_ptr<Object> object = find(handle);
    if (!object) refuse(handle);
    return object;
  }

  std::shared_ptr<Object> remove(Handle handle) {
    const std::lock_guard lock(mutex_);
    auto entry = objects_.extract(handle);
    if (!entry) refuse(handle);
    return std::move(entry.mapped());
  }

  template <typename Predicate>
  void removeIf(const Predicate& matches) {
    std::vector<std::shared_ptr<Object>> removed;  // destroyed after the lock is released
    const std::lock_guard lock(mutex_);
    std::erase_if(objects_,
                  [&](const auto& entry) { return matches(*entry.second) && removed.emplace_back(entry.second); });
  }

  [[noreturn]] static void refuse(Handle handle) {
    fail(Object::kInvalid, "the ", Object::kNoun, " ", handle, " was never created, or has been destroyed");
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Object>> objects_;
};

template <typename Object>
HandleTable<Object>& table() {
  return forever<HandleTable<Object>>();
}

}  // namespace pka::cudart
