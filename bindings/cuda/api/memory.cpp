// Allocating and freeing device, pinned, registered and managed memory, and advice about the last.
#include <cstring>

#include "api/entry.h"
#include "state/nvidia.h"

using namespace pka::cudart;

namespace {

using Kind = Allocation::Kind;

// CUDA promises nothing about new memory, but the system clears each page that it gives out, and many programs work
// only because of that. So clear what would have been new pages on NVIDIA: memory from pka's cache, or from the CPU's
// heap.
void clearAsSystemWould(const Allocation& memory, bool isFromCache) {
  constexpr size_t kLargestFromHeap = 32 << 20;
  // NVIDIA's runtime cuts smaller allocations from pages that it keeps, and does not clear those either.
  constexpr size_t kSmallestOwnPage = 1 << 20;
  const bool isCpu = memory.device.isCpu;
  const bool mayHoldData = isFromCache || (isCpu && memory.bytes <= kLargestFromHeap);
  if (!mayHoldData || memory.bytes < (isCpu ? 1 : kSmallestOwnPage)) return;
  if (isCpu || memory.kind == Kind::Pinned) {
    std::memset(memory.start, 0, memory.bytes);
  } else {
    constexpr char kZero = 0;
    check(pkaBufferFill(memory.buffer.get(), 0, memory.bytes, &kZero, 1, memory.device.privateQueue()));
  }
}

void* allocate(size_t bytes, Kind kind, unsigned flags = 0) {
  Device& device = currentDevice();
  const std::uint32_t place = kind == Kind::Pinned ? PKA_BUFFER_PINNED : kind == Kind::Managed ? PKA_BUFFER_MANAGED : 0;
  const std::int64_t cached = device.attribute(PKA_DEVICE_CACHED_BYTES);
  auto allocation = std::make_shared<Allocation>(device, outputOf(pkaBufferCreate, device.handle, bytes, place), kind);
  allocation->flags = flags;
  clearAsSystemWould(*allocation, device.attribute(PKA_DEVICE_CACHED_BYTES) < cached);
  return addAllocation(std::move(allocation));
}

// Stores a null pointer if it fails, as CUDA does.
void* allocateTo(void** pointer, size_t bytes, Kind kind, unsigned flags = 0) {
  *pointer = nullptr;
  return allocate(bytes, kind, flags);
}

cudaPitchedPtr allocatePitched(const cudaExtent& extent) {
  constexpr size_t kRowAlignment = 512;
  const size_t pitch = (extent.width + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  size_t bytes = 0;
  if (pitch < extent.width || __builtin_mul_overflow(pitch, extent.height, &bytes) ||
      __builtin_mul_overflow(bytes, extent.depth, &bytes)) {
    fail(cudaErrorMemoryAllocation, "the size of ", extent.width, " x ", extent.height, " x ", extent.depth,
         " bytes overflows");
  }
  return {allocate(bytes, Kind::Device), pitch, extent.width, extent.height};
}

// pka would keep the memory until its work has finished, but programs rely on CUDA's wait for other things too.
void release(void* pointer, std::initializer_list<Kind> kinds, const char* allocator) {
  if (isExiting()) return;
  currentDevice();
  if (pointer != nullptr) synchronizeStreams(takeAllocation(pointer, kinds, allocator)->device);
}

std::shared_ptr<Allocation> pinnedAt(const void* pointer) {
  auto allocation = findAllocation(pointer);
  if (!allocation || allocation->type() != cudaMemoryTypeHost) {
    fail(cudaErrorInvalidValue, pointer, " is not pinned memory; get it from cudaHostAlloc, or call cudaHostRegister");
  }
  return allocation;
}

// Null if kernels cannot use the memory.
void* deviceAddress(const Allocation& allocation, const void* pointer) {
  if (outputOf(pkaBufferGetAttribute, allocation.buffer.get(), PKA_BUFFER_KERNEL_ACCESSIBLE) == 0) return nullptr;
  return static_cast<std::byte*>(outputOf(pkaBufferGetPointer, allocation.buffer.get())) + allocation.offsetOf(pointer);
}

// Null for a place on the host.
Device* deviceIn(const cudaMemLocation& location) {
  if (location.type == cudaMemLocationTypeInvalid) fail(cudaErrorInvalidValue, "the location has no type");
  return location.type == cudaMemLocationTypeDevice ? &deviceAt(location.id) : nullptr;
}

// Advice names the device of its queue, so advice about another device goes through that one's default stream.
void advise(const void* pointer, size_t bytes, std::uint32_t advice, Device* place, Stream& stream) {
  const auto allocation = findAllocation(pointer);
  if (pointer == nullptr || bytes == 0 || (allocation && allocation->kind != Kind::Managed)) {
    fail(cudaErrorInvalidValue, "the ", bytes, " bytes at ", pointer, " are not a range of managed memory");
  }
  if (place != nullptr) place->open();
  Stream& through = place == nullptr || place == &stream.device ? stream : legacyStreamOf(*place);
  through.submit([&](pkaQueue_t queue) { check(pkaMemoryAdvise(pointer, bytes, advice, queue)); });
}

std::uint32_t adviceFor(cudaMemoryAdvise advice, bool isForHost) {
  switch (advice) {
    case cudaMemAdviseSetReadMostly:
      return PKA_ADVICE_READ_MOSTLY;
    case cudaMemAdviseUnsetReadMostly:
      return PKA_ADVICE_NOT_READ_MOSTLY;
    case cudaMemAdviseSetPreferredLocation:
      return isForHost ? PKA_ADVICE_PREFER_HOST : PKA_ADVICE_PREFER_DEVICE;
    case cudaMemAdviseUnsetPreferredLocation:
      return PKA_ADVICE_PREFER_NEITHER;
    case cudaMemAdviseSetAccessedBy:
      return isForHost ? PKA_ADVICE_MAP_ON_HOST : PKA_ADVICE_MAP_ON_DEVICE;
    case cudaMemAdviseUnsetAccessedBy:
      return isForHost ? PKA_ADVICE_UNMAP_ON_HOST : PKA_ADVICE_UNMAP_ON_DEVICE;
  }
  fail(cudaErrorInvalidValue, advice, " is not a cudaMemoryAdvise");
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  return get(__func__, pointer, [&] { return allocateTo(pointer, bytes, Kind::Device); });
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t rowBytes, size_t rows) {
  return get(__func__, pointer, [&] {
    size_t& rowPitch = required(pitch, "pitch");
    const cudaPitchedPtr pitched = allocatePitched({rowBytes, rows, 1});
    rowPitch = pitched.pitch;
    return pitched.ptr;
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent) {
  return get(__func__, pointer, [&] { return allocatePitched(extent); });
}

cudaError_t cudaFree(void* pointer) {
  return call(__func__, [&] { release(pointer, {Kind::Device, Kind::Managed}, "cudaMalloc"); });
}

cudaError_t cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return call(__func__, [&] {
    const Device& device = currentDevice();
    // What the program has freed must show as free.
    if (device.attribute(PKA_DEVICE_CACHED_BYTES) != 0) check(pkaDeviceTrimMemory(device.handle));
    size_t unwanted = 0;
    check(pkaDeviceGetMemoryInfo(freeBytes != nullptr ? freeBytes : &unwanted,
                                 totalBytes != nullptr ? totalBytes : &unwanted, device.handle));
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return get(__func__, attributes, [&]() -> cudaPointerAttributes {
    const Device& current = currentDevice();
    void* const address = const_cast<void*>(pointer);
    if (const auto known = findAllocation(pointer)) {
      return {known->type(), known->device.ordinal, deviceAddress(*known, pointer),
              known->hostCanAccess() ? address : nullptr};
    }
    const cudaMemoryType type = current.sharesStreams ? nvidia::memoryTypeAt(pointer) : cudaMemoryTypeUnregistered;
    if (type == cudaMemoryTypeUnregistered) return {type, cudaInvalidDeviceId, nullptr, address};
    return {type, current.ordinal, address, type != cudaMemoryTypeDevice ? address : nullptr};
  });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
  return get(__func__, pointer, [&] { return allocateTo(pointer, bytes, Kind::Pinned); });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags) {
  return get(__func__, pointer, [&] {
    checkFlags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
    return allocateTo(pointer, bytes, Kind::Pinned, flags);
  });
}

cudaError_t cudaFreeHost(void* pointer) {
  return call(__func__, [&] { release(pointer, {Kind::Pinned}, "cudaHostAlloc"); });
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned flags) {
  return call(__func__, [&] {
    checkFlags(flags,
               cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory | cudaHostRegisterReadOnly);
    if (pointer == nullptr || bytes == 0) fail(cudaErrorInvalidValue, "cannot register ", bytes, " bytes at ", pointer);
    if (const auto known = findAllocation(pointer, bytes)) {
      fail(known->kind == Kind::Registered ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue,
           "some of the ", bytes, " bytes at ", pointer, " are registered already, or come from CUDA");
    }
    Device& device = currentDevice();
    auto allocation = std::make_shared<Allocation>(device, outputOf(pkaBufferRegister, device.handle, pointer, bytes),
                                                   Kind::Registered);
    allocation->flags = flags & (cudaHostRegisterPortable | cudaHostRegisterMapped);
    addAllocation(std::move(allocation));
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return call(__func__, [&] {
    if (isExiting()) return;
    auto allocation = findAllocation(&required(static_cast<std::byte*>(pointer), "pointer"));
    if (!allocation || allocation->start != pointer || allocation->kind != Kind::Registered ||
        !removeAllocation(*allocation)) {
      fail(allocation ? cudaErrorInvalidValue : cudaErrorHostMemoryNotRegistered, pointer,
           " is not an address that was given to cudaHostRegister");
    }
    allocation.reset();
    // The program may free the memory next. pka unpins it once it has seen every device's earlier work finish.
    for (const Device& device : devices()) {
      if (device.isOpen()) check(pkaDeviceSynchronize(device.handle));
    }
  });
}

cudaError_t cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned flags) {
  return get(__func__, onDevice, [&] {
    checkFlags(flags, 0);
    void* const address = deviceAddress(*pinnedAt(onHost), onHost);
    if (address == nullptr)
      fail(cudaErrorNotSupported, "kernels on this device cannot use the host memory at ", onHost,
           "; copy it with cudaMemcpy");
    return address;
  });
}

cudaError_t cudaHostGetFlags(unsigned* flags, void* pointer) {
  return get(__func__, flags, [&] { return pinnedAt(pointer)->flags | cudaHostAllocMapped; });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return get(__func__, pointer, [&] {
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
      fail(cudaErrorInvalidValue, "the flags are ", flags, ", but must be cudaMemAttachGlobal or cudaMemAttachHost");
    return allocateTo(pointer, bytes, Kind::Managed);
  });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
  return call(__func__, [&] {
    checkFlags(flags, 0);
    Device* const place = deviceIn(location);
    advise(pointer, bytes, place != nullptr ? PKA_ADVICE_MOVE_TO_DEVICE : PKA_ADVICE_MOVE_TO_HOST, place,
           *streamOf(stream));
  });
}

cudaError_t cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location) {
  return call(__func__, [&] {
    const bool namesPlace = advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    Device* const place = namesPlace ? deviceIn(location) : nullptr;
    advise(pointer, bytes, adviceFor(advice, place == nullptr), place, legacyStreamOf(currentDevice()));
  });
}

// Every stream and the host may use pka's managed memory at any time, so there is nothing to attach.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t /*bytes*/, unsigned flags) {
  return call(__func__, [&] {
    checkFlags(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle);
    streamOf(stream);
    const auto allocation = findAllocation(pointer);
    if (!allocation || allocation->kind != Kind::Managed)
      fail(cudaErrorInvalidValue, pointer, " is not managed memory");
  });
}
