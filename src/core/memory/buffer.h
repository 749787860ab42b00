// A buffer is a range of memory, together with whatever keeps that memory valid: a block of the pool, a parent buffer,
// or an outside owner.
#pragma once

#include <optional>

#include "core/queue/submission.h"

namespace pka {

inline constexpr std::uint32_t kPinnedOrManaged = PKA_BUFFER_PINNED | PKA_BUFFER_MANAGED;

// Where a buffer's bytes are.
struct Storage {
  std::byte* pointer = nullptr;      // for kernels
  std::byte* hostPointer = nullptr;  // null for device memory
  std::size_t bytes = 0;
  std::uint32_t flags = 0;                   // PKA_BUFFER_*, as the user asked
  std::uint32_t memory = PKA_MEMORY_DEVICE;  // as the plugin sees it

  [[nodiscard]] bool isPinnedOrManaged() const { return (flags & kPinnedOrManaged) != 0; }
};

class Buffer : public Object {
 public:
  static constexpr Kind kKind = Kind::Buffer;
  using FastPathValue = std::byte;  // the memory, at the address that kernels use

  static Handle create(Ref<Device> device, std::size_t bytes, std::uint32_t flags);
  static Handle createOnQueue(Queue& queue, std::size_t bytes, std::uint32_t flags);
  static Handle createPitched(std::size_t& rowPitch, Ref<Device> device, const std::array<std::size_t, 3>& extent,
                              std::uint32_t flags);
  static Handle createView(Buffer& parent, std::size_t offset, std::size_t bytes);
  static Handle registerHost(Device& device, void* hostMemory, std::size_t bytes);
  static Handle import(Device& device, void* pointer, std::size_t bytes, std::uint32_t flags,
                       pkaReleaseFunction_t release, void* userData);
  // Makes a buffer for device memory that stays valid as long as `owner` lives. The deleter of `owner` must not free
  // the memory before the device's queued work has finished.
  static Handle wrap(Device& device, void* pointer, std::size_t bytes, std::shared_ptr<void> owner);

  ~Buffer() override;

  // The live buffer that holds the address, if any. Registered memory is found by either of its addresses.
  static Ref<Buffer> holding(const Device& device, const void* address);
  // Like `holding`, but searches the host memory of all devices for which Device::confinesHostMemory is true.
  static Ref<Buffer> confinedHolding(const void* address);

  [[nodiscard]] Device& device() const final { return *device_; }
  [[nodiscard]] const Storage& storage() const { return storage_; }
  [[nodiscard]] FastPathEntry<std::byte> fastPathEntry() const {
    if (!kernelAccessible()) return {};
    return {device_.get(), storage_.pointer};
  }
  [[nodiscard]] void* hostPointer() const;
  // The address for kernels on `user`. A GPU may know registered memory by another address than a CPU does.
  [[nodiscard]] std::byte* pointerFor(const Device& user) const {
    return storage_.hostPointer != nullptr && user.has(PKA_FEATURE_HOST_ADDRESSES) ? storage_.hostPointer
                                                                                   : storage_.pointer;
  }
  // Empty if the address is outside the buffer.
  [[nodiscard]] std::optional<std::size_t> offsetOf(const void* address) const;
  [[nodiscard]] std::int64_t attribute(std::uint32_t key) const;
  [[nodiscard]] bool kernelAccessible() const { return device_->kernelsCanAccess(storage_.memory); }
  [[nodiscard]] bool isHostMemory() const {
    return storage_.isPinnedOrManaged() || device_->has(PKA_FEATURE_HOST_ADDRESSES);
  }
  // Whether pka allocated the memory, and so knows that an access past the buffer's end is an error.
  [[nodiscard]] virtual bool ownsAllocation() const { return false; }

  // Throws unless kernels on `user` can access the buffer. `what` names the buffer in the message. If `user` is another
  // device, this marks the buffer's device as shared.
  void requireKernelAccess(const Device& user, const std::string& what) const;
  void checkRange(std::size_t offset, std::size_t bytes, const char* what) const;

 protected:
  Buffer(Ref<Device> device, const Storage& storage);

 private:
  [[nodiscard]] virtual Buffer& root() { return *this; }
  [[nodiscard]] bool migratesEarly() const {
    return storage_.memory == PKA_MEMORY_MANAGED && device_->has(PKA_FEATURE_EARLY_MIGRATION);
  }

  Ref<Device> device_;
  Storage storage_;
};

}  // namespace pka
