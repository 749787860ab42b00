#include "core/base/handle.h"

#include <mutex>

#include "core/base/counting_lock.h"
#include "core/base/hooks.h"
#include "core/base/process.h"
#include "support/error.h"

namespace pka {
namespace handles {

std::array<std::atomic<Slot*>, kMaxChunks> chunks{};

namespace {

constexpr std::uint64_t kGenerations = (std::uint64_t{1} << (kKindShift - kIdentityShift)) - 1;

constinit CountingLock tableLock;
Slot* freeSlots = nullptr;
std::atomic<std::uint32_t> chunkCount{0};
std::atomic<Slot*> postponed{nullptr};

std::uint64_t generationOf(std::uint64_t stateOrHandle) { return (stateOrHandle >> kIdentityShift) & kGenerations; }

Slot& takeSlot() {
  const std::lock_guard lock(tableLock);
  if (freeSlots == nullptr) {
    const std::uint32_t chunkIndex = chunkCount;
    if (chunkIndex == kMaxChunks) {
      fail(PKA_ERROR_OUT_OF_MEMORY, "all ", kMaxChunks * kSlotsPerChunk, " handles are in use; destroy some objects");
    }
    auto* chunk = new Slot[kSlotsPerChunk];
    for (std::uint32_t i = kSlotsPerChunk; i-- > 0;) {
      chunk[i].index = chunkIndex * kSlotsPerChunk + i;
      chunk[i].next = std::exchange(freeSlots, &chunk[i]);
    }
    chunks[chunkIndex].store(chunk, std::memory_order_release);
    ++chunkCount;
  }
  return *std::exchange(freeSlots, freeSlots->next);
}

void deleteObject(Slot& slot) noexcept {
  delete slot.object;  // the pointer is not cleared: a holder of the object's StableLock may still read it
  // A slot that has used up its generations is never reused, so that an old handle cannot become valid again.
  if (generationOf(slot.state.load(std::memory_order_relaxed)) == kGenerations) return;
  const std::lock_guard lock(tableLock);
  slot.next = std::exchange(freeSlots, &slot);
}

const char* nameOf(Kind kind) {
  static constexpr std::array kNames{"device", "queue", "event", "buffer", "module", "kernel", "launch", "graph"};
  const auto index = static_cast<std::size_t>(kind) - 1;
  return index < kNames.size() ? kNames[index] : nullptr;
}

}  // namespace

void refuse(Handle handle, Kind expected) {
  const char* name = nameOf(expected);
  if (handle == 0) fail(PKA_ERROR_INVALID_HANDLE, "the ", name, " handle is null");
  const auto actual = static_cast<Kind>(handle >> kKindShift);
  const Slot* slot = nameOf(actual) != nullptr ? findSlot(handle, actual) : nullptr;
  const bool issued =
      slot != nullptr && generationOf(handle) != 0 && generationOf(handle) <= generationOf(slot->state.load());
  if (!issued) fail(PKA_ERROR_INVALID_HANDLE, "the ", name, " handle ", hex(handle), " is not one that pka made");
  if (actual != expected) {
    fail(PKA_ERROR_INVALID_HANDLE, "the ", name, " handle ", hex(handle), " has the wrong type: it is the handle of ",
         actual == Kind::Event ? "an " : "a ", nameOf(actual));
  }
  fail(PKA_ERROR_INVALID_HANDLE, "the ", name, ' ', hex(handle), " has been destroyed",
       expected == Kind::Kernel ? ", with its module" : "");
}

bool close(Handle handle, Kind kind) noexcept {
  Slot* slot = findSlot(handle, kind);
  if (slot == nullptr) return false;
  std::uint64_t state = slot->state.load(std::memory_order_relaxed);
  while (isOpen(state, handle)) {
    if (slot->state.compare_exchange_weak(state, state & ~kOpen)) {
      slot->object->onClose();
      slot->object->release();
      return true;
    }
  }
  return false;
}

void closeAllOn(const Device& device) noexcept {
  for (std::uint32_t index = 0; index < chunkCount * kSlotsPerChunk; ++index) {
    const std::uint64_t state = chunks[index / kSlotsPerChunk].load()[index % kSlotsPerChunk].state;
    const Handle handle = (state >> kIdentityShift << kIdentityShift) | index;
    const auto kind = static_cast<Kind>(state >> kKindShift);
    const Object* object = kind != Kind::Device ? retain(handle, kind) : nullptr;
    if (object == nullptr) continue;
    if (&object->device() == &device) close(handle, kind);
    object->release();
  }
}

void deletePostponed() noexcept {
  for (Slot* slot = postponed.exchange(nullptr); slot != nullptr;) deleteObject(*std::exchange(slot, slot->next));
}

}  // namespace handles

Handle Object::addToTable(std::unique_ptr<Object> object, Kind kind, FastPathEntry<const void> entry) {
  handles::Slot& slot = handles::takeSlot();
  const std::uint64_t generation = handles::generationOf(slot.state.load(std::memory_order_relaxed)) + 1;
  const std::uint64_t identity =
      (static_cast<std::uint64_t>(kind) << handles::kKindShift) | (generation << handles::kIdentityShift);
  object->slot_ = &slot;
  object->handle_ = identity | slot.index;
  object->onPublish();
  slot.object = object.release();
  slot.fastPathDevice.store(entry.device, std::memory_order_release);
  slot.fastPathValue.store(entry.value, std::memory_order_release);
  slot.state.store(identity | handles::kOpen | 1, std::memory_order_release);
  return identity | slot.index;
}

void Object::deleteOrPostpone(handles::Slot& slot) noexcept {
  // The drivers may be gone already, and the system is about to free everything.
  if (process::exiting()) return;
  if (!process::inHostFunction()) return handles::deleteObject(slot);
  slot.next = handles::postponed.load();
  while (!handles::postponed.compare_exchange_weak(slot.next, &slot)) {
  }
  hooks.onDeletionPostponed();
}

}  // namespace pka
