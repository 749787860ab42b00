#include "core/lifecycle/attributes.h"

#include "core/device/topology.h"
#include "core/memory/memory_pool.h"
#include "support/error.h"

namespace pka {
namespace {

std::int64_t nativeOr(bool isNative, std::int64_t otherwise) {
  return isNative ? std::int64_t{PKA_SUPPORT_NATIVE} : otherwise;
}

std::int64_t support(const Device& device, std::uint32_t key) {
  const bool isCpu = device.has(PKA_FEATURE_HOST_ADDRESSES);
  switch (key) {
    case PKA_DEVICE_SUPPORT_PINNED_MEMORY:
      return nativeOr(isCpu || device.has(PKA_FEATURE_PINNED_MEMORY), PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_HOST_REGISTER:
      return nativeOr(isCpu || device.has(PKA_FEATURE_HOST_REGISTER), PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_MANAGED_MEMORY:
      return nativeOr(isCpu || device.has(PKA_FEATURE_MANAGED_MEMORY),
                      device.has(PKA_FEATURE_PINNED_MEMORY) ? PKA_SUPPORT_EMULATED : PKA_SUPPORT_NONE);
    case PKA_DEVICE_SUPPORT_BOX_COPY:
      return nativeOr(device.has(PKA_FEATURE_BOX_COPY), PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_FILL:
      return nativeOr(device.info().fillPatternSizes != 0, PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_HOST_FUNCTIONS:
      return nativeOr(device.api().queueHostCall != nullptr, PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_GRAPHS:
      return nativeOr(device.has(PKA_FEATURE_GRAPHS) || device.has(PKA_FEATURE_GRAPHS_OF_LAUNCHES),
                      PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES:
      return nativeOr(device.has(PKA_FEATURE_QUEUE_PRIORITIES), PKA_SUPPORT_NONE);
    case PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH:
      return nativeOr(device.has(PKA_FEATURE_COOPERATIVE_LAUNCH), PKA_SUPPORT_NONE);
    case PKA_DEVICE_SUPPORT_CLUSTERS:
      return nativeOr(device.has(PKA_FEATURE_CLUSTERS), PKA_SUPPORT_NONE);
    case PKA_DEVICE_SUPPORT_VARIABLES:
      return nativeOr(device.has(PKA_FEATURE_VARIABLES), isCpu ? PKA_SUPPORT_EMULATED : PKA_SUPPORT_NONE);
    case PKA_DEVICE_SUPPORT_FREE_MEMORY:
      return nativeOr(device.has(PKA_FEATURE_FREE_MEMORY), PKA_SUPPORT_EMULATED);
    case PKA_DEVICE_SUPPORT_INTEROP:
      return nativeOr(device.api().queueImport != nullptr, PKA_SUPPORT_NONE);
    default:
      fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaDeviceGetAttribute");
  }
}

template <typename Function>
Function limitFunction(const Device& device, Function function, std::uint32_t key) {
  if (key < PKA_LIMIT_STACK_BYTES || key > PKA_LIMIT_HEAP_BYTES) {
    fail(PKA_ERROR_INVALID_VALUE, key, " is not one of the PKA_LIMIT_ keys");
  }
  if (function == nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "the driver of ", device.selector(), " has no such setting");
  return function;
}

}  // namespace

std::int64_t deviceAttribute(Device& device, std::uint32_t key) {
  const pkaPluginDeviceInfo_t& info = device.info();
  switch (key) {
    case PKA_DEVICE_TYPE:
      return info.type;
    case PKA_DEVICE_USABLE:
      return device.unusableReason().empty() ? 1 : 0;
    case PKA_DEVICE_ORDINAL:
      return device.ordinal();
    case PKA_DEVICE_IMAGE_FORMATS:
      return info.formats;
    case PKA_DEVICE_MEMORY_BYTES:
      return static_cast<std::int64_t>(info.memoryBytes);
    case PKA_DEVICE_MAX_BUFFER_BYTES:
      return static_cast<std::int64_t>(std::min<std::uint64_t>(info.maxBufferBytes, INT64_MAX));
    case PKA_DEVICE_COMPUTE_UNITS:
      return info.computeUnits;
    case PKA_DEVICE_CLOCK_KHZ:
      return info.clockKhz;
    case PKA_DEVICE_CACHE_BYTES:
      return static_cast<std::int64_t>(info.cacheBytes);
    case PKA_DEVICE_MAX_THREADS_PER_BLOCK:
      return info.maxThreadsPerBlock;
    case PKA_DEVICE_MAX_THREADS_PER_UNIT:
      return info.maxThreadsPerUnit;
    case PKA_DEVICE_MAX_BLOCK_X:
    case PKA_DEVICE_MAX_BLOCK_Y:
    case PKA_DEVICE_MAX_BLOCK_Z:
      return info.maxBlock[key - PKA_DEVICE_MAX_BLOCK_X];
    case PKA_DEVICE_MAX_GRID_X:
    case PKA_DEVICE_MAX_GRID_Y:
    case PKA_DEVICE_MAX_GRID_Z:
      return info.maxGrid[key - PKA_DEVICE_MAX_GRID_X];
    case PKA_DEVICE_MAX_SHARED_BYTES:
      return info.maxSharedBytes;
    case PKA_DEVICE_MAX_SUB_GROUP_SIZE:
      return info.maxSubGroupSize;
    case PKA_DEVICE_NUMA_NODE:
      return topology::localityOf(info).numaNode;
    case PKA_DEVICE_CACHED_BYTES:
      return static_cast<std::int64_t>(device.part<MemoryPool>().heldBytes());
    case PKA_DEVICE_MEMORY_CLOCK_KHZ:
      return info.memoryClockKhz;
    case PKA_DEVICE_MEMORY_BUS_BITS:
      return info.memoryBusBits;
    case PKA_DEVICE_FAULT:
      return device.fault();
    default:
      return support(device, key);
  }
}

const char* deviceString(Device& device, std::uint32_t key) {
  const pkaPluginDeviceInfo_t& info = device.info();
  switch (key) {
    case PKA_DEVICE_NAME:
      return info.name;
    case PKA_DEVICE_VENDOR:
      return info.vendor;
    case PKA_DEVICE_BACKEND:
      return device.backend().name().c_str();
    case PKA_DEVICE_SELECTOR:
      return device.selector().c_str();
    case PKA_DEVICE_ARCHITECTURE:
      return info.architecture;
    case PKA_DEVICE_DRIVER_VERSION:
      return info.driverVersion;
    case PKA_DEVICE_UUID:
      return device.uuid().c_str();
    case PKA_DEVICE_PCI_ADDRESS:
      return info.pciAddress;
    case PKA_DEVICE_NEAREST_CPUS:
      return topology::localityOf(info).cpus.c_str();
    case PKA_DEVICE_UNUSABLE_REASON:
      return device.unusableReason().c_str();
    default:
      fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaDeviceGetString");
  }
}

std::uint64_t deviceLimit(Device& device, std::uint32_t key) {
  std::uint64_t value = 0;
  device.check(limitFunction(device, device.api().deviceGetLimit, key)(&value, device.native(), key));
  return value;
}

void setDeviceLimit(Device& device, std::uint32_t key, std::uint64_t value) {
  device.check(limitFunction(device, device.api().deviceSetLimit, key)(device.native(), key, value));
}

std::uint64_t freeMemory(Device& device) {
  const std::uint64_t total = device.info().memoryBytes;
  if (!device.has(PKA_FEATURE_FREE_MEMORY))
    return total - std::min(total, device.part<MemoryPool>().allocatedDeviceBytes());
  std::uint64_t bytes = 0;
  device.check(device.api().deviceGetFreeMemory(&bytes, device.native()));
  return bytes;
}

}  // namespace pka
