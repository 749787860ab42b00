// Handles, and the lifetime of the objects behind them.
//
// A handle is a kind, a generation and the index of a slot. Slots are never freed, and one atomic word in each holds
// the kind, the generation, whether the handle is open, and the object's reference count. So any 64-bit value can be
// checked without a lock, even while another thread destroys it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

namespace pka {

class Device;
class Object;

enum class Kind : std::uint8_t { Device = 1, Queue, Event, Buffer, Module, Kernel, Launch, Graph };
using Handle = std::uint64_t;

// What a launch needs of an object, kept in the object's slot so that it can be read without taking a reference.
// A class that offers one has a type `FastPathValue`, and a member `fastPathEntry()` that returns it.
template <typename Value>
struct FastPathEntry {
  const Device* device = nullptr;
  Value* value = nullptr;
};

namespace handles {

inline constexpr unsigned kKindShift = 60;
inline constexpr unsigned kIdentityShift = 32;  // kind and generation, in a handle and in a slot's state alike
inline constexpr std::uint64_t kOpen = std::uint64_t{1} << 31;
inline constexpr std::uint64_t kReferences = kOpen - 1;
inline constexpr std::uint32_t kSlotsPerChunk = 1024;
inline constexpr std::uint32_t kMaxChunks = 65536;

struct alignas(64) Slot {
  std::atomic<std::uint64_t> state{0};
  Object* object = nullptr;
  std::atomic<const Device*> fastPathDevice{nullptr};
  std::atomic<const void*> fastPathValue{nullptr};
  Slot* next = nullptr;  // in the free list, or among those that await deletion
  std::uint32_t index = 0;
};

extern std::array<std::atomic<Slot*>, kMaxChunks> chunks;

inline Slot* findSlot(Handle handle, Kind kind) {
  const auto index = static_cast<std::uint32_t>(handle);
  if (handle >> kKindShift != static_cast<unsigned>(kind) || index >= kSlotsPerChunk * kMaxChunks) return nullptr;
  Slot* chunk = chunks[index / kSlotsPerChunk].load(std::memory_order_acquire);
  return chunk != nullptr ? chunk + index % kSlotsPerChunk : nullptr;
}

inline bool isOpen(std::uint64_t state, Handle handle) {
  return (state & ~kReferences) == ((handle >> kIdentityShift << kIdentityShift) | kOpen);
}

// Takes a reference, or returns null.
inline Object* retain(Handle handle, Kind kind) {
  Slot* slot = findSlot(handle, kind);
  if (slot == nullptr) return nullptr;
  std::uint64_t state = slot->state.load(std::memory_order_relaxed);
  while (isOpen(state, handle)) {
    if (slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire)) return slot->object;
  }
  return nullptr;
}

// Reads the entry of an open handle, or returns an empty one. What it points to stays valid only while the caller holds
// a Submission on the entry's device: a later Destroy sees that submission, and waits for it before it frees anything.
template <typename T>
[[gnu::always_inline]] inline FastPathEntry<typename T::FastPathValue> readFastPath(const Slot& slot, Handle handle) {
  if (!isOpen(slot.state.load(), handle)) return {};
  const Device* const device = slot.fastPathDevice.load(std::memory_order_acquire);
  void* const value = const_cast<void*>(slot.fastPathValue.load(std::memory_order_acquire));
  if (!isOpen(slot.state.load(std::memory_order_relaxed), handle)) return {};
  return {device, static_cast<typename T::FastPathValue*>(value)};
}
template <typename T>
[[gnu::always_inline]] inline FastPathEntry<typename T::FastPathValue> readFastPath(Handle handle) {
  const Slot* slot = findSlot(handle, T::kKind);
  if (slot == nullptr) return {};
  return readFastPath<T>(*slot, handle);
}

[[noreturn]] void refuse(Handle handle, Kind expected);
// Ends a handle, and drops the reference that it stood for. False if it was not open.
bool close(Handle handle, Kind kind) noexcept;
// Ends every handle on the device but the device's own.
void closeAllOn(const Device& device) noexcept;
// Deletes the objects whose last reference went inside a host function, where no driver may be called.
void deletePostponed() noexcept;

}  // namespace handles

class Object {
 public:
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  [[nodiscard]] Handle handle() const { return handle_; }
  [[nodiscard]] virtual Device& device() const = 0;

  // Gives the object to the table, which deletes it when the returned handle is closed and no Ref is left.
  static Handle addToTable(std::unique_ptr<Object> object, Kind kind, FastPathEntry<const void> entry = {});

  void retain() const noexcept { slot_->state.fetch_add(1, std::memory_order_relaxed); }
  void release() const noexcept {
    if ((slot_->state.fetch_sub(1, std::memory_order_acq_rel) & handles::kReferences) == 1) deleteOrPostpone(*slot_);
  }

 protected:
  Object() = default;

 private:
  friend bool handles::close(Handle, Kind) noexcept;
  static void deleteOrPostpone(handles::Slot& slot) noexcept;

  // Runs just before the handle opens.
  virtual void onPublish() noexcept {}
  // Runs when the handle ends, perhaps inside a host function.
  virtual void onClose() noexcept {}

  handles::Slot* slot_ = nullptr;
  Handle handle_ = 0;
};

// A counted reference to a published object.
template <typename T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(T& object) : object_(&object) { object.retain(); }
  Ref(const Ref& other) : object_(other.object_) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  // Empty if the handle is not open.
  static Ref tryAcquire(Handle handle) {
    Ref ref;
    ref.object_ = static_cast<T*>(handles::retain(handle, T::kKind));
    return ref;
  }
  // Throws PKA_ERROR_INVALID_HANDLE.
  static Ref acquire(Handle handle) {
    Ref ref = tryAcquire(handle);
    if (!ref) handles::refuse(handle, T::kKind);
    return ref;
  }

  explicit operator bool() const { return object_ != nullptr; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }
  [[nodiscard]] T* get() const { return object_; }

 private:
  T* object_ = nullptr;
};

// Makes an object, and returns its new handle.
template <typename T, typename... Args>
Handle publish(Args&&... args) {
  auto object = std::make_unique<T>(std::forward<Args>(args)...);
  FastPathEntry<const void> entry;
  if constexpr (requires { typename T::FastPathValue; }) {
    const FastPathEntry<typename T::FastPathValue> typed = object->fastPathEntry();
    entry = {typed.device, typed.value};
  }
  return Object::addToTable(std::move(object), T::kKind, entry);
}

}  // namespace pka
