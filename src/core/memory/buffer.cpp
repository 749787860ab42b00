#include "core/memory/buffer.h"

#include "core/base/process.h"
#include "core/base/sized_struct.h"
#include "core/memory/memory_pool.h"
#include "core/memory/pinning_lock.h"

namespace pka {
namespace {

constexpr std::size_t kRowAlignment = 512;

class PooledBuffer final : public Buffer {
 public:
  PooledBuffer(Ref<Device> device, const Storage& storage, std::unique_ptr<Block>& block)
      : Buffer(std::move(device), storage), block_(std::move(block)) {}
  ~PooledBuffer() override {
    if (block_) device().part<MemoryPool>().give(std::move(block_));
  }
  [[nodiscard]] bool ownsAllocation() const override { return true; }

 private:
  void onPublish() noexcept override {
    if (block_) block_->setOwner(handle());
  }
  void onClose() noexcept override {
    if (block_) block_->setOwner(0);
  }

  std::unique_ptr<Block> block_;  // null if the buffer is empty
};

class View final : public Buffer {
 public:
  View(Buffer& root, const Storage& storage) : Buffer(Ref(root.device()), storage), root_(root) {}

 private:
  Buffer& root() override { return *root_; }
  Ref<Buffer> root_;
};

// A buffer whose memory does not come from the pool. The memory stays valid as long as `owner` lives.
class ForeignBuffer final : public Buffer {
 public:
  ForeignBuffer(Device& device, const Storage& storage, std::shared_ptr<void> owner)
      : Buffer(Ref(device), storage),
        owner_(std::move(owner)),
        entry_(device.part<MemoryPool>().pointers(), storage.pointer, storage.bytes) {
    if (storage.hostPointer != nullptr && storage.hostPointer != storage.pointer) {
      hostEntry_.emplace(device.part<MemoryPool>().pointers(), storage.hostPointer, storage.bytes);
    }
    if (isChecked()) device.check(device.api().memoryImport(device.openedNative(), storage.pointer, storage.bytes));
  }
  ~ForeignBuffer() override {
    if (isChecked()) device().api().memoryClose(device().openedNative(), storage().pointer, 1);
  }

 private:
  [[nodiscard]] bool isChecked() const { return device().api().memoryImport != nullptr && storage().bytes != 0; }
  void onPublish() noexcept override { setOwner(handle()); }
  void onClose() noexcept override { setOwner(0); }
  void setOwner(Handle buffer) const {
    entry_.setOwner(buffer);
    if (hostEntry_) hostEntry_->setOwner(buffer);
  }

  std::shared_ptr<void> owner_;
  PointerRegistry::Entry entry_;
  std::optional<PointerRegistry::Entry> hostEntry_;
};

// Memory that the application owns. The destructor unregisters it, or calls the application's release function.
struct BorrowedMemory final : Resource {
  explicit BorrowedMemory(Device& borrower) : device_(borrower) {}
  ~BorrowedMemory() override {
    if (registered != nullptr) device_->api().hostUnregister(device_->openedNative(), registered);
    if (release == nullptr) return;
    const process::HostFunctionScope scope;
    release(userData);
  }
  [[nodiscard]] Device& device() const override { return *device_; }

  void* registered = nullptr;
  pkaReleaseFunction_t release = nullptr;
  void* userData = nullptr;

 private:
  Ref<Device> device_;
};

std::shared_ptr<BorrowedMemory> borrowMemory(Device& device, const Storage& storage) {
  return {new BorrowedMemory(device), reclaimer::Retire{scopeOf(storage.memory)}};
}

void checkBufferFlags(std::uint32_t flags) {
  checkFlags(flags, PKA_BUFFER_PINNED | PKA_BUFFER_MANAGED, "buffer");
  if ((flags & kPinnedOrManaged) == kPinnedOrManaged) {
    fail(PKA_ERROR_INVALID_VALUE, "a buffer cannot be both pinned and managed");
  }
}

std::uint32_t memoryFor(const Device& device, std::uint32_t flags) {
  checkBufferFlags(flags);
  if ((flags & kPinnedOrManaged) == 0) return PKA_MEMORY_DEVICE;
  const bool isManaged = (flags & PKA_BUFFER_MANAGED) != 0;
  if (isManaged && device.has(PKA_FEATURE_MANAGED_MEMORY)) return PKA_MEMORY_MANAGED;
  if (device.has(PKA_FEATURE_PINNED_MEMORY)) return PKA_MEMORY_PINNED;
  if (!isManaged || device.has(PKA_FEATURE_HOST_ADDRESSES)) return PKA_MEMORY_PAGEABLE;
  fail(PKA_ERROR_NOT_SUPPORTED, device.selector(),
       " has no memory that both the host and kernels can use; use a device buffer and copy");
}

Storage storageAt(void* pointer, std::size_t bytes, std::uint32_t flags, std::uint32_t memory) {
  auto* start = static_cast<std::byte*>(pointer);
  return {start, (flags & kPinnedOrManaged) != 0 ? start : nullptr, bytes, flags, memory};
}

Handle createPooled(Ref<Device> device, std::size_t bytes, std::uint32_t flags,
                    const std::shared_ptr<Timeline>& queue) {
  device->native();
  const std::uint32_t memory = memoryFor(*device, flags);
  if (bytes > PTRDIFF_MAX) fail(PKA_ERROR_OUT_OF_MEMORY, "cannot allocate ", bytes, " bytes; is the size negative?");
  MemoryPool& pool = device->part<MemoryPool>();
  std::unique_ptr<Block> block = bytes != 0 ? pool.take(memory, bytes, queue) : nullptr;
  const Storage storage = storageAt(block ? block->allocation.pointer() : nullptr, bytes, flags, memory);
  try {
    return publish<PooledBuffer>(std::move(device), storage, block);
  } catch (const std::bad_alloc&) {
    if (block) pool.give(std::move(block));  // earlier work may still use it
    throw;
  }
}

Ref<Buffer> findIn(const PointerRegistry& registry, const void* address) {
  auto buffer = Ref<Buffer>::tryAcquire(registry.find(address));
  return buffer && buffer->offsetOf(address) ? buffer : Ref<Buffer>();  // the allocation may be larger than the buffer
}

void checkAddressRange(const void* pointer, std::size_t bytes) {
  if (pointer == nullptr && bytes != 0) fail(PKA_ERROR_INVALID_VALUE, "the pointer is null");
  if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - reinterpret_cast<std::uintptr_t>(pointer)) {
    fail(PKA_ERROR_OUT_OF_RANGE, bytes, " bytes at ", hex(reinterpret_cast<std::uintptr_t>(pointer)),
         " overflow the address space");
  }
}

}  // namespace

Buffer::Buffer(Ref<Device> device, const Storage& storage) : device_(std::move(device)), storage_(storage) {
  if (migratesEarly()) ++device_->backend().migratingBuffers();
}

Buffer::~Buffer() {
  if (migratesEarly()) --device_->backend().migratingBuffers();
}

Handle Buffer::create(Ref<Device> device, std::size_t bytes, std::uint32_t flags) {
  return createPooled(std::move(device), bytes, flags, nullptr);
}

Handle Buffer::createOnQueue(Queue& queue, std::size_t bytes, std::uint32_t flags) {
  queue.refuseCapture("an allocation");
  return createPooled(Ref(queue.device()), bytes, flags, queue.timeline());
}

Handle Buffer::createPitched(std::size_t& rowPitch, Ref<Device> device, const std::array<std::size_t, 3>& extent,
                             std::uint32_t flags) {
  const std::size_t pitch = (extent[0] + kRowAlignment - 1) & ~(kRowAlignment - 1);
  std::size_t bytes = 0;
  if (pitch < extent[0] || __builtin_mul_overflow(pitch, extent[1], &bytes) ||
      __builtin_mul_overflow(bytes, extent[2], &bytes)) {
    fail(PKA_ERROR_OUT_OF_RANGE, "the size of ", join(extent, " x "), " bytes overflows");
  }
  const Handle buffer = create(std::move(device), bytes, flags);
  rowPitch = pitch;
  return buffer;
}

Handle Buffer::createView(Buffer& parent, std::size_t offset, std::size_t bytes) {
  parent.checkRange(offset, bytes, "the view");
  Storage storage = parent.storage_;
  storage.pointer += offset;
  if (storage.hostPointer != nullptr) storage.hostPointer += offset;
  storage.bytes = bytes;
  return publish<View>(parent.root(), storage);
}

Handle Buffer::registerHost(Device& device, void* hostMemory, std::size_t bytes) {
  checkAddressRange(hostMemory, bytes);
  pkaPluginDevice_t native = device.native();
  Storage storage = storageAt(hostMemory, bytes, PKA_BUFFER_PINNED, PKA_MEMORY_PAGEABLE);
  const std::shared_ptr<BorrowedMemory> borrowed = borrowMemory(device, storage);
  if (bytes != 0 && device.has(PKA_FEATURE_HOST_REGISTER)) {
    void* devicePointer = nullptr;
    const auto pin = [&] {
      const std::shared_lock lock(pinningLock());
      return device.api().hostRegister(&devicePointer, native, hostMemory, bytes);
    };
    pkaResult_t result = pin();
    if (result == PKA_ERROR_INVALID_VALUE) {
      reclaimer::drain(device);  // a destroyed buffer may still have the same memory registered
      result = pin();
    }
    device.check(result);
    borrowed->registered = hostMemory;
    storage.pointer = static_cast<std::byte*>(devicePointer);
    storage.memory = PKA_MEMORY_PINNED;
  }
  return publish<ForeignBuffer>(device, storage, borrowed);
}

Handle Buffer::import(Device& device, void* pointer, std::size_t bytes, std::uint32_t flags,
                      pkaReleaseFunction_t release, void* userData) {
  checkAddressRange(pointer, bytes);
  device.native();
  const Storage storage = storageAt(pointer, bytes, flags, memoryFor(device, flags));
  const std::shared_ptr<BorrowedMemory> borrowed = release != nullptr ? borrowMemory(device, storage) : nullptr;
  const Handle buffer = publish<ForeignBuffer>(device, storage, borrowed);
  if (borrowed) {
    borrowed->release = release;
    borrowed->userData = userData;
  }
  return buffer;
}

Handle Buffer::wrap(Device& device, void* pointer, std::size_t bytes, std::shared_ptr<void> owner) {
  return publish<ForeignBuffer>(device, storageAt(pointer, bytes, 0, PKA_MEMORY_DEVICE), std::move(owner));
}

Ref<Buffer> Buffer::holding(const Device& device, const void* address) {
  auto* const pool = device.findPart<MemoryPool>();
  return pool != nullptr ? findIn(pool->pointers(), address) : Ref<Buffer>();
}

Ref<Buffer> Buffer::confinedHolding(const void* address) { return findIn(confinedHostMemory(), address); }

std::optional<std::size_t> Buffer::offsetOf(const void* address) const {
  for (const std::byte* start : {storage_.pointer, storage_.hostPointer}) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
    if (start != nullptr && offset < storage_.bytes) return offset;
  }
  return std::nullopt;
}

void* Buffer::hostPointer() const {
  if (!storage_.isPinnedOrManaged()) {
    fail(PKA_ERROR_INVALID_VALUE,
         "the buffer is device memory, which has no host address; create it with PKA_BUFFER_PINNED or "
         "PKA_BUFFER_MANAGED, or use pkaBufferRead");
  }
  return storage_.hostPointer;
}

std::int64_t Buffer::attribute(std::uint32_t key) const {
  switch (key) {
    case PKA_BUFFER_BYTES:
      return static_cast<std::int64_t>(storage_.bytes);
    case PKA_BUFFER_FLAGS:
      return storage_.flags;
    case PKA_BUFFER_KERNEL_ACCESSIBLE:
      return kernelAccessible() ? 1 : 0;
    default:
      fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaBufferGetAttribute");
  }
}

void Buffer::requireKernelAccess(const Device& user, const std::string& what) const {
  if (&user != device_.get()) {
    const bool isHostMemory = storage_.isPinnedOrManaged();
    const bool siblings = user.isSiblingOf(*device_);
    const bool reachable =
        isHostMemory ? user.has(PKA_FEATURE_HOST_ADDRESSES) || (siblings && storage_.memory != PKA_MEMORY_PAGEABLE)
                     : user.hasAccessTo(*device_);
    if (!reachable) {
      fail(PKA_ERROR_INVALID_VALUE, what, " is a buffer of the device ", device_->selector(), ", which ",
           user.selector(), " cannot reach; copy it with pkaBufferCopy, or call pkaDeviceEnablePeerAccess");
    }
    device_->markShared();
  } else if (!kernelAccessible()) {
    fail(PKA_ERROR_NOT_SUPPORTED, what, " is host memory, which kernels on ", user.selector(),
         " cannot use; copy it to a device buffer");
  }
}

void Buffer::checkRange(std::size_t offset, std::size_t bytes, const char* what) const {
  if (offset > storage_.bytes || bytes > storage_.bytes - offset) {
    fail(PKA_ERROR_OUT_OF_RANGE, what, " takes ", bytes, " bytes at offset ", offset, ", but the buffer has ",
         storage_.bytes);
  }
}

}  // namespace pka
