// Lets a caller use an object while holding only the object's lock, which saves updating its reference count.
//
// The lock's memory is never freed, so the lock can be taken even through a stale handle. A caller that holds the lock
// and then finds the handle still open may use the object, because the object's destructor takes the same lock before
// it does anything else.
#pragma once

#include <mutex>

#include "core/base/counting_lock.h"
#include "core/base/handle.h"

namespace pka {

// Owns a lock from a free list. A reused lock's tickets continue from where its previous owner's ended.
class StableLock {
 public:
  StableLock();
  StableLock(const StableLock&) = delete;
  StableLock& operator=(const StableLock&) = delete;
  ~StableLock();

  CountingLock& operator*() const { return node_->lock; }
  CountingLock* operator->() const { return &node_->lock; }

  struct alignas(64) Node {
    CountingLock lock;
    Node* next = nullptr;
  };

 private:
  Node* node_;
};

template <typename T>
struct Locked {
  T* object = nullptr;
  std::unique_lock<CountingLock> lock;
};

// Locks an object whose FastPathValue is its StableLock. The result is empty if the handle is not open, or if the
// object's FastPathEntry is empty.
template <typename T>
[[gnu::always_inline]] inline Locked<T> tryLockObject(Handle handle) {
  const handles::Slot* slot = handles::findSlot(handle, T::kKind);
  if (slot == nullptr) return {};
  CountingLock* const stableLock = handles::readFastPath<T>(*slot, handle).value;
  if (stableLock == nullptr) return {};
  std::unique_lock lock(*stableLock);
  if (!handles::isOpen(slot->state.load(), handle)) return {};
  return {static_cast<T*>(slot->object), std::move(lock)};
}

}  // namespace pka
