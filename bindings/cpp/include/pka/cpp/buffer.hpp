// Memory. A Buffer counts in bytes, and an Array<T> in elements.
#pragma once

#include <memory>
#include <pka/cpp/device.hpp>

namespace pka::inline v1 {

enum class Memory : uint32_t { Device = 0, Pinned = PKA_BUFFER_PINNED, Managed = PKA_BUFFER_MANAGED };

// The size of a box, which is a 2D or 3D region of memory: its width in bytes, its rows and its slices.
struct Extent {
  size_t widthBytes = 0;
  size_t rows = 1;
  size_t slices = 1;
};

// Where a box starts and how far apart its rows and slices are, in bytes. A pitch of 0 means no padding.
struct Layout {
  size_t offset = 0;
  size_t rowPitch = 0;
  size_t slicePitch = 0;
};

class Buffer : public Handle<pkaBuffer_t, pkaBufferDestroy> {
 public:
  using Handle::Handle;
  Buffer(Device device, size_t bytes, Memory memory = Memory::Device)
      : Handle(binding::output(pkaBufferCreate, device.handle(), bytes, static_cast<uint32_t>(memory)),
               Ownership::Adopt) {}

  // Allocates a box with aligned rows. Returns the buffer and its layout.
  static std::pair<Buffer, Layout> pitched(Device device, Extent extent, Memory memory = Memory::Device) {
    pkaBuffer_t buffer = nullptr;
    size_t pitch = 0;
    check(pkaBufferCreatePitched(&buffer, &pitch, device.handle(), extent.widthBytes, extent.rows, extent.slices,
                                 static_cast<uint32_t>(memory)));
    return {Buffer(buffer, Ownership::Adopt), Layout{0, pitch, pitch * extent.rows}};
  }
  // Pins the caller's memory, which must outlive the buffer and all work that uses it.
  template <WritableHostRange R>
    requires std::ranges::borrowed_range<R>
  static Buffer registered(Device device, R&& memory) {
    return {binding::output(pkaBufferRegister, device.handle(), std::ranges::data(memory), binding::byteSize(memory)),
            Ownership::Adopt};
  }
  // Wraps another library's memory. `owner` is released once the buffer is destroyed and its work has finished.
  static Buffer fromNative(Device device, void* pointer, size_t bytes, Memory memory = Memory::Device,
                           std::shared_ptr<const void> owner = nullptr) {
    using Owner = std::shared_ptr<const void>;
    auto held = std::make_unique<Owner>(std::move(owner));
    const pkaReleaseFunction_t letGo = [](void* userData) { delete static_cast<Owner*>(userData); };
    Buffer buffer(binding::output(pkaBufferImport, device.handle(), pointer, bytes, static_cast<uint32_t>(memory),
                                  letGo, held.get()),
                  Ownership::Adopt);
    [[maybe_unused]] const Owner* ownedByBuffer = held.release();
    return buffer;
  }
  // Finds the live buffer that contains an address. Returns the buffer, borrowed, and the address's offset in it.
  static std::pair<Buffer, size_t> find(Device device, const void* pointer) {
    pkaBuffer_t buffer = nullptr;
    size_t offset = 0;
    check(pkaBufferFromPointer(&buffer, &offset, device.handle(), pointer));
    return {Buffer(buffer, Ownership::Borrow), offset};
  }

  // A view of a byte range of this buffer. The view keeps the buffer alive.
  [[nodiscard]] Buffer view(size_t offset, size_t bytes) const {
    return {binding::output(pkaBufferCreateView, handle(), offset, bytes), Ownership::Adopt};
  }
  [[nodiscard]] Device device() const { return Device(binding::output(pkaBufferGetDevice, handle())); }
  // The address that kernels use.
  [[nodiscard]] void* pointer() const { return binding::output(pkaBufferGetPointer, handle()); }
  // The contents of a pinned, managed or registered buffer.
  [[nodiscard]] std::span<std::byte> hostBytes() const {
    return {static_cast<std::byte*>(binding::output(pkaBufferGetHostPointer, handle())), sizeBytes()};
  }
  // Takes a PKA_BUFFER_* key.
  [[nodiscard]] int64_t attribute(uint32_t key) const { return binding::output(pkaBufferGetAttribute, handle(), key); }
  [[nodiscard]] size_t sizeBytes() const { return static_cast<size_t>(attribute(PKA_BUFFER_BYTES)); }
  [[nodiscard]] Memory memory() const { return static_cast<Memory>(attribute(PKA_BUFFER_FLAGS)); }
};

namespace binding {

// The bytes that `count` elements take; throws where that overflows.
template <typename T>
size_t bytesOf(size_t count) {
  if (count > SIZE_MAX / sizeof(T)) {
    throw Exception(PKA_ERROR_OUT_OF_RANGE, "the size of " + std::to_string(count) + " elements of " +
                                                std::to_string(sizeof(T)) + " bytes overflows");
  }
  return count * sizeof(T);
}

}  // namespace binding

// A buffer of T.
template <typename T>
class Array : public Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "a device can hold only trivially copyable values");

 public:
  Array() = default;
  Array(Device device, size_t count, Memory memory = Memory::Device)
      : Buffer(device, binding::bytesOf<T>(count), memory) {}
  explicit Array(Buffer&& buffer) noexcept : Buffer(std::move(buffer)) {}

  [[nodiscard]] size_t size() const { return sizeBytes() / sizeof(T); }
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): the same address, typed
  [[nodiscard]] T* pointer() const { return static_cast<T*>(Buffer::pointer()); }
  // The elements of a pinned, managed or registered array.
  [[nodiscard]] std::span<T> host() const { return {reinterpret_cast<T*>(hostBytes().data()), size()}; }
  // A view of `count` elements.
  [[nodiscard]] Array slice(size_t first, size_t count) const {
    return Array(view(binding::bytesOf<T>(first), binding::bytesOf<T>(count)));
  }
};

// The source or destination of a box copy or fill: a box inside a buffer, or at a pointer to host or device memory.
class Region {
 public:
  Region(const Buffer& buffer, Layout layout = {}) noexcept
      : region_{buffer.handle(), nullptr, layout.offset, layout.rowPitch, layout.slicePitch} {}
  Region(const void* pointer, Layout layout = {}) noexcept
      : region_{nullptr, pointer, layout.offset, layout.rowPitch, layout.slicePitch} {}
  operator pkaRegion_t() const noexcept { return region_; }

 private:
  pkaRegion_t region_;
};

}  // namespace pka::inline v1
