// Handles, and the lifetime of the objects behind them.
//
// A handle is 64 bits that hold a kind, a generation and the index of a slot in a table. It is "open" from its creation
// until Destroy closes it. An open handle counts as one reference to its object, and each Ref as another. The object is
// deleted when the last reference is dropped, and its slot is then reused with the next generation.
//
// Slots are never freed, and one atomic word in each holds the kind, the generation, whether the handle is open, and
// the reference count. So any 64-bit value can be checked without a lock, even while another thread destroys that
// handle.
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

// The data that a launch needs from an object. It is kept in the object's slot, so that it can be read without taking a
// reference. A class opts in by defining a type `FastPathValue`, and a member `fastPathEntry()` that returns the entry.
template <typename Value>
struct FastPathEntry {
  const Device* device = nullptr;
  Value* value = nullptr;
};

namespace handles {

inline constexpr unsigned kKindShift = 60;
// The bits from here up hold the kind and the generation, both in a handle and in a slot's state.
inline constexpr unsigned kIdentityShift = 32;
inline constexpr std::uint64_t kOpen = std::uint64_t{1} << 31;
inline constexpr std::uint64_t kReferences = kOpen - 1;
inline constexpr std::uint32_t kSlotsPerChunk = 1024;
inline constexpr std::uint32_t kMaxChunks = 65536;

struct alignas(64) Slot {
  std::atomic<std::uint64_t> state{0};
  Object* object = nullptr;
  std::atomic<const Device*> fastPathDevice{nullptr};
  std::atomic<const void*> fastPathValue{nullptr};
  Slot* next = nullptr;  // links the free list, or the list of postponed deletions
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

// Takes a reference. Returns null if the handle is not open.
inline Object* retain(Handle handle, Kind kind) {
  Slot* slot = findSlot(handle, kind);
  if (slot == nullptr) return nullptr;
  std::uint64_t state = slot->state.load(std::memory_order_relaxed);
  while (isOpen(state, handle)) {
    if (slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire)) return slot->object;
  }
  return nullptr;
}

// Returns an empty entry if the handle is not open. The entry's pointers stay valid only while the caller holds a
// Submission on the entry's device: a later Destroy sees that submission, and frees nothing until it has finished.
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

// Throws PKA_ERROR_INVALID_HANDLE, with a message that says what is wrong with the handle.
[[noreturn]] void refuse(Handle handle, Kind expected);
// Closes a handle, and drops the reference that the handle held. Returns false if the handle was not open.
bool close(Handle handle, Kind kind) noexcept;
// Closes the handles of all objects on the device, but not the device's own handle.
void closeAllOn(const Device& device) noexcept;
// Deletes the objects whose last reference was dropped inside a host function, where no driver may be called.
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
  // Runs when the handle is closed, which may happen inside a host function.
  virtual void onClose() noexcept {}

  handles::Slot* slot_ = nullptr;
  Handle handle_ = 0;
};

// A counted reference to an object that is in the handle table.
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
