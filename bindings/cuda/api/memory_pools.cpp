// Allocating memory in a stream's order.
#include "api/entry.h"
#include "state/capture.h"

using namespace pka::cudart;

namespace {

struct DevicePools {
  explicit DevicePools(Device& device)
      : standard(table<Pool>().add(std::make_shared<Pool>(device))), current(standard) {}

  CUmemPoolHandle_st* const standard;
  std::atomic<cudaMemPool_t> current;
};

void* allocate(size_t bytes, cudaMemPool_t from, Stream& stream) {
  std::shared_ptr<Pool> pool = table<Pool>().get(from);
  Device& device = pool->device;
  device.open();
  pkaBuffer_t buffer = nullptr;
  if (&device == &stream.device && !stream.isCapturing()) {
    stream.submit([&](pkaQueue_t queue) { buffer = outputOf(pkaBufferCreateOnQueue, bytes, 0, queue); });
  } else {
    buffer = outputOf(pkaBufferCreate, device.handle, bytes, 0);
  }
  auto allocation = std::make_shared<Allocation>(device, buffer, Allocation::Kind::Device);
  allocation->chargeTo(std::move(pool));
  return addAllocation(std::move(allocation));
}

Device& poolDeviceIn(const cudaMemLocation& location) {
  if (location.type != cudaMemLocationTypeDevice)
    fail(cudaErrorNotSupported, "a pool's memory and its users must be on devices");
  return deviceAt(location.id);
}

std::uint64_t bitOf(const Device& device) { return std::uint64_t{1} << (device.ordinal % 64); }

bool isReusePolicy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies && attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

// The cache belongs to the device, so a pool has reserved just what it uses.
std::atomic<std::uint64_t>& counterOf(Pool& pool, cudaMemPoolAttr attribute) {
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return pool.releaseThreshold;
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent:
      return pool.usedBytes;
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh:
      return pool.mostUsedBytes;
    default:
      fail(cudaErrorInvalidValue, attribute, " is not a cudaMemPoolAttr");
  }
}

}  // namespace

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream) {
  return get(__func__, pointer, [&] {
    const auto on = streamOf(stream);
    return allocate(bytes, stateOf<DevicePools>(on->device).current, *on);
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream) {
  return get(__func__, pointer, [&] { return allocate(bytes, pool, *streamOf(stream)); });
}

// pka reuses the memory only after the earlier work of every stream.
cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return call(__func__, [&] {
    if (isExiting()) return;
    const auto on = streamOf(stream);
    if (pointer == nullptr) return;
    auto freed = takeAllocation(pointer, {Allocation::Kind::Device}, "cudaMallocAsync");
    if (on->isCapturing()) keepInGraph(std::move(freed), *on);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return get(__func__, pool, [&] {
    const cudaMemPoolProps& given = required(properties, "properties");
    if (given.allocType != cudaMemAllocationTypePinned)
      fail(cudaErrorInvalidValue, "allocType is ", given.allocType, ", but must be cudaMemAllocationTypePinned");
    if (given.handleTypes != cudaMemHandleTypeNone)
      fail(cudaErrorNotSupported, "a pool cannot be shared with another process; use cudaMemHandleTypeNone");
    auto created = std::make_shared<Pool>(poolDeviceIn(given.location));
    created->maxBytes = given.maxSize;
    return table<Pool>().add(std::move(created));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return call(__func__, [&] {
    auto& pools = stateOf<DevicePools>(table<Pool>().get(pool)->device);
    if (pool == pools.standard) fail(cudaErrorInvalidValue, "a device's default pool cannot be destroyed");
    table<Pool>().remove(pool);
    pools.current.compare_exchange_strong(pool, pools.standard);
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep) {
  return call(__func__, [&] {
    const auto trimmed = table<Pool>().get(pool);
    const auto cached = static_cast<size_t>(trimmed->device.attribute(PKA_DEVICE_CACHED_BYTES));
    if (trimmed->usedBytes + cached > bytesToKeep) check(pkaDeviceTrimMemory(trimmed->device.handle));
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  if (isReusePolicy(attribute)) {
    return get(__func__, static_cast<int*>(value),
               [&] { return table<Pool>().get(pool)->reusePolicies[attribute - 1].load(); });
  }
  return get(__func__, static_cast<std::uint64_t*>(value),
             [&] { return counterOf(*table<Pool>().get(pool), attribute).load(); });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return call(__func__, [&] {
    const auto changed = table<Pool>().get(pool);
    if (isReusePolicy(attribute)) {
      changed->reusePolicies[attribute - 1] = required(static_cast<int*>(value), "value");
      return;
    }
    std::atomic<std::uint64_t>& counter = counterOf(*changed, attribute);
    const std::uint64_t number = required(static_cast<std::uint64_t*>(value), "value");
    if (&counter == &changed->usedBytes || (&counter == &changed->mostUsedBytes && number != 0)) {
      fail(cudaErrorInvalidValue, "the pool's attribute ", attribute, " cannot be set to ", number,
           "; a peak can only be reset to 0");
    }
    counter = &counter == &changed->mostUsedBytes ? changed->usedBytes.load() : number;
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count) {
  return call(__func__, [&] {
    const auto changed = table<Pool>().get(pool);
    for (size_t i = 0; i < count; ++i) {
      const cudaMemAccessDesc& access = (&required(list, "list"))[i];
      const Device& user = poolDeviceIn(access.location);
      if (access.flags == cudaMemAccessFlagsProtNone) {
        changed->accessingDevices &= ~bitOf(user);
      } else if (&user != &changed->device) {
        check(pkaDeviceEnablePeerAccess(user.handle, changed->device.handle));
        changed->accessingDevices |= bitOf(user);
      }
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location) {
  return get(__func__, flags, [&] {
    const auto asked = table<Pool>().get(pool);
    const bool hasAccess =
        ((asked->accessingDevices | bitOf(asked->device)) & bitOf(poolDeviceIn(required(location, "location")))) != 0;
    return hasAccess ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return get(__func__, pool, [&] { return stateOf<DevicePools>(deviceAt(device)).standard; });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return get(__func__, pool, [&] { return stateOf<DevicePools>(deviceAt(device)).current.load(); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return call(__func__, [&] {
    const Device& owner = table<Pool>().get(pool)->device;
    if (&owner != &deviceAt(device))
      fail(cudaErrorInvalidValue, "the pool is on device ", owner.ordinal, ", not ", device);
    stateOf<DevicePools>(owner).current = pool;
  });
}
