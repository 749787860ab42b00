// What a program can ask about a device. NVIDIA's driver answers for its own GPUs. For others, the answers come from
// pka, and where a driver gives no figure they are nominal, since programs divide by many of them.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "api/entry.h"
#include "state/nvidia.h"

using namespace pka::cudart;

namespace {

constexpr int kLastAttribute = 147;

// The domain, bus and device in an address such as "0000:3b:00.0". Zeros if it is empty.
std::array<int, 3> pciNumbers(const char* address) {
  std::array<int, 3> numbers{};
  for (int& number : numbers) {
    char* end = nullptr;
    number = static_cast<int>(std::strtol(address, &end, 16));
    if (*end != ':') break;
    address = end + 1;
  }
  return numbers;
}

std::int64_t portableAttribute(const Device& device, cudaDeviceAttr attribute) {
  const auto keyOr = [&](std::uint32_t key, std::int64_t otherwise) {
    const std::int64_t value = device.attribute(key);
    return value != 0 ? value : otherwise;
  };
  const auto isNative = [&](std::uint32_t feature) { return device.attribute(feature) == PKA_SUPPORT_NATIVE; };
  const auto threadsPerUnit = [&] {
    return keyOr(PKA_DEVICE_MAX_THREADS_PER_UNIT, device.attribute(PKA_DEVICE_MAX_THREADS_PER_BLOCK));
  };
  switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock:
      return std::min(device.attribute(PKA_DEVICE_MAX_THREADS_PER_BLOCK), kMostThreads);
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ:
      return std::min(device.attribute(PKA_DEVICE_MAX_BLOCK_X + (attribute - cudaDevAttrMaxBlockDimX)), kMostThreads);
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
      return device.attribute(PKA_DEVICE_MAX_GRID_X + (attribute - cudaDevAttrMaxGridDimX));
    case cudaDevAttrMaxSharedMemoryPerBlock:
      return std::min(device.attribute(PKA_DEVICE_MAX_SHARED_BYTES), kUsualSharedBytes);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
      return device.attribute(PKA_DEVICE_MAX_SHARED_BYTES);
    case cudaDevAttrTotalConstantMemory:
      return 64 << 10;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor:
      return kRegistersPerBlock;
    case cudaDevAttrWarpSize:
      return 32;
    case cudaDevAttrMaxPitch:
      return INT_MAX;
    case cudaDevAttrClockRate:
      return keyOr(PKA_DEVICE_CLOCK_KHZ, 1'000'000);
    case cudaDevAttrMemoryClockRate:
      return keyOr(PKA_DEVICE_MEMORY_CLOCK_KHZ, 1'000'000);
    case cudaDevAttrGlobalMemoryBusWidth:
      return keyOr(PKA_DEVICE_MEMORY_BUS_BITS, 128);
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrSurfaceAlignment:
      return 256;
    case cudaDevAttrTexturePitchAlignment:
      return 32;
    case cudaDevAttrMultiProcessorCount:
      return keyOr(PKA_DEVICE_COMPUTE_UNITS, 1);
    case cudaDevAttrMaxThreadsPerMultiProcessor:
      return threadsPerUnit();
    case cudaDevAttrMaxBlocksPerMultiprocessor:
      return std::clamp<std::int64_t>(threadsPerUnit() / 32, 1, 32);
    case cudaDevAttrL2CacheSize:
      return keyOr(PKA_DEVICE_CACHE_BYTES, 1 << 20);
    case cudaDevAttrPciDomainId:
      return pciNumbers(device.text(PKA_DEVICE_PCI_ADDRESS))[0];
    case cudaDevAttrPciBusId:
      return pciNumbers(device.text(PKA_DEVICE_PCI_ADDRESS))[1];
    case cudaDevAttrPciDeviceId:
      return pciNumbers(device.text(PKA_DEVICE_PCI_ADDRESS))[2];
    case cudaDevAttrComputeCapabilityMajor:
      return architectureIn(device.text(PKA_DEVICE_ARCHITECTURE)) / 10;
    case cudaDevAttrComputeCapabilityMinor:
      return architectureIn(device.text(PKA_DEVICE_ARCHITECTURE)) % 10;
    case cudaDevAttrSingleToDoublePrecisionPerfRatio:
      return 2;
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrGlobalL1CacheSupported:
    case cudaDevAttrLocalL1CacheSupported:
    case cudaDevAttrMemoryPoolsSupported:
    case cudaDevAttrHostRegisterSupported:
      return 1;
    case cudaDevAttrIntegrated:
    case cudaDevAttrHostNativeAtomicSupported:
    case cudaDevAttrPageableMemoryAccess:
    case cudaDevAttrPageableMemoryAccessUsesHostPageTables:
    case cudaDevAttrDirectManagedMemAccessFromHost:
    case cudaDevAttrCanUseHostPointerForRegisteredMem:
      return device.isCpu ? 1 : 0;
    case cudaDevAttrCanMapHostMemory:
      return isNative(PKA_DEVICE_SUPPORT_PINNED_MEMORY) ? 1 : 0;
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
      return device.has(PKA_DEVICE_SUPPORT_MANAGED_MEMORY) ? 1 : 0;
    case cudaDevAttrStreamPrioritiesSupported:
      return device.has(PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES) ? 1 : 0;
    case cudaDevAttrCooperativeLaunch:
      return device.has(PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH) ? 1 : 0;
    case cudaDevAttrClusterLaunch:
      return device.has(PKA_DEVICE_SUPPORT_CLUSTERS) ? 1 : 0;
    default:
      return 0;
  }
}

// The GPU has these, but this library does not offer them.
bool isLacking(cudaDeviceAttr attribute) {
  return attribute == cudaDevAttrIpcEventSupport || attribute == cudaDevAttrMemoryPoolSupportedHandleTypes ||
         attribute == cudaDevAttrHostMemoryPoolsSupported;
}

// Programs ask in their inner loops, and NVIDIA's driver takes up to a millisecond for some answers.
struct Answers {
  explicit Answers(Device& /*device*/) {
    for (std::atomic<int>& value : values) value = kUnknown;
  }
  static constexpr int kUnknown = INT_MIN;
  std::array<std::atomic<int>, kLastAttribute + 1> values;
};

int attributeOf(const Device& device, cudaDeviceAttr attribute) {
  if (attribute < 1 || attribute > kLastAttribute) fail(cudaErrorInvalidValue, attribute, " is not a cudaDeviceAttr");
  std::atomic<int>& known = stateOf<Answers>(device).values[attribute];
  if (known != Answers::kUnknown) return known;
  int value = 0;  // also for an attribute that an older driver does not know
  if (!device.isNvidia) {
    value = static_cast<int>(std::min<std::int64_t>(portableAttribute(device, attribute), INT_MAX));
  } else if (!isLacking(attribute)) {
    void* native = nullptr;
    check(pkaDeviceGetNative(&native, nullptr, device.handle));
    nvidia::tryCall("cuDeviceGetAttribute", &value, attribute,
                    static_cast<int>(reinterpret_cast<std::intptr_t>(native)));
  }
  return known = value;
}

void readIdentity(cudaDeviceProp& properties, const Device& device) {
  std::snprintf(properties.name, sizeof properties.name, "%s", device.text(PKA_DEVICE_NAME));
  std::string digits = device.text(PKA_DEVICE_UUID);
  std::erase(digits, '-');
  for (size_t i = 0; i < std::min(digits.size() / 2, sizeof properties.uuid.bytes); ++i) {
    properties.uuid.bytes[i] = static_cast<char>(std::stoi(digits.substr(2 * i, 2), nullptr, 16));
  }
  properties.totalGlobalMem = static_cast<size_t>(device.attribute(PKA_DEVICE_MEMORY_BYTES));
}

cudaDeviceProp propertiesOf(const Device& device) {
  cudaDeviceProp p{};
  readIdentity(p, device);
  // The elements of an array have consecutive attributes.
  const auto read = [&]<typename Field>(Field& field, int attribute) {
    if constexpr (std::is_array_v<Field>) {
      for (int& element : field) element = attributeOf(device, static_cast<cudaDeviceAttr>(attribute++));
    } else {
      field = static_cast<Field>(attributeOf(device, static_cast<cudaDeviceAttr>(attribute)));
    }
  };
  read(p.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  read(p.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  read(p.warpSize, cudaDevAttrWarpSize);
  read(p.memPitch, cudaDevAttrMaxPitch);
  read(p.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  read(p.maxThreadsDim, cudaDevAttrMaxBlockDimX);
  read(p.maxGridSize, cudaDevAttrMaxGridDimX);
  read(p.totalConstMem, cudaDevAttrTotalConstantMemory);
  read(p.major, cudaDevAttrComputeCapabilityMajor);
  read(p.minor, cudaDevAttrComputeCapabilityMinor);
  read(p.textureAlignment, cudaDevAttrTextureAlignment);
  read(p.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
  read(p.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  read(p.integrated, cudaDevAttrIntegrated);
  read(p.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  read(p.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
  read(p.maxTexture2D, cudaDevAttrMaxTexture2DWidth);
  read(p.maxTexture2DLinear, cudaDevAttrMaxTexture2DLinearWidth);
  read(p.maxTexture3D, cudaDevAttrMaxTexture3DWidth);
  read(p.maxTexture1DLayered, cudaDevAttrMaxTexture1DLayeredWidth);
  read(p.maxTexture2DLayered, cudaDevAttrMaxTexture2DLayeredWidth);
  read(p.maxSurface1D, cudaDevAttrMaxSurface1DWidth);
  read(p.maxSurface2D, cudaDevAttrMaxSurface2DWidth);
  read(p.maxSurface3D, cudaDevAttrMaxSurface3DWidth);
  read(p.maxSurface1DLayered, cudaDevAttrMaxSurface1DLayeredWidth);
  read(p.maxSurface2DLayered, cudaDevAttrMaxSurface2DLayeredWidth);
  read(p.surfaceAlignment, cudaDevAttrSurfaceAlignment);
  read(p.concurrentKernels, cudaDevAttrConcurrentKernels);
  read(p.ECCEnabled, cudaDevAttrEccEnabled);
  read(p.pciBusID, cudaDevAttrPciBusId);
  read(p.pciDeviceID, cudaDevAttrPciDeviceId);
  read(p.pciDomainID, cudaDevAttrPciDomainId);
  read(p.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  read(p.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  read(p.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  read(p.l2CacheSize, cudaDevAttrL2CacheSize);
  read(p.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
  read(p.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  read(p.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  read(p.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
  read(p.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
  read(p.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  read(p.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  read(p.managedMemory, cudaDevAttrManagedMemory);
  read(p.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
  read(p.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
  read(p.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
  read(p.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
  read(p.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  read(p.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
  read(p.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
  read(p.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  read(p.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  read(p.pageableMemoryAccessUsesHostPageTables, cudaDevAttrPageableMemoryAccessUsesHostPageTables);
  read(p.directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
  read(p.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  read(p.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
  read(p.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  read(p.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  read(p.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  read(p.clusterLaunch, cudaDevAttrClusterLaunch);
  read(p.mpsEnabled, cudaDevAttrMpsEnabled);
  read(p.clockRate, cudaDevAttrClockRate);
  read(p.memoryClockRate, cudaDevAttrMemoryClockRate);
  read(p.computeMode, cudaDevAttrComputeMode);
  read(p.deviceOverlap, cudaDevAttrGpuOverlap);
  read(p.kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  read(p.maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth);
  read(p.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
  return p;
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return get(__func__, properties, [&] { return propertiesOf(deviceAt(device)); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return get(__func__, value, [&] { return attributeOf(deviceAt(device), attribute); });
}

// Takes the first of the devices that meet the most of the wishes for a name, memory and a compute capability.
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return get(__func__, device, [&] {
    const cudaDeviceProp& wish = required(wanted, "wanted");
    const auto wishesMet = [&](const Device& each) {
      const cudaDeviceProp has = propertiesOf(each);
      return std::ranges::count(
          std::array{std::strncmp(has.name, wish.name, sizeof has.name) == 0, has.totalGlobalMem >= wish.totalGlobalMem,
                     std::pair(has.major, has.minor) >= std::pair(wish.major, wish.minor)},
          true);
    };
    return std::ranges::max_element(devices(), {}, wishesMet)->ordinal;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* id, int capacity, int device) {
  return call(__func__, [&] {
    const auto [domain, bus, slot] = pciNumbers(deviceAt(device).text(PKA_DEVICE_PCI_ADDRESS));
    if (capacity <= 0 || std::snprintf(&required(id, "id"), static_cast<size_t>(capacity), "%04X:%02X:%02X.0", domain,
                                       bus, slot) >= capacity) {
      fail(cudaErrorInvalidValue, "the text has room for ", capacity, " bytes, but needs 13");
    }
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* id) {
  return get(__func__, device, [&] {
    const std::string address = &required(id, "id");
    const auto wanted = pciNumbers((std::ranges::count(address, ':') == 1 ? "0:" + address : address).c_str());
    for (const Device& each : devices()) {
      if (pciNumbers(each.text(PKA_DEVICE_PCI_ADDRESS)) == wanted) return each.ordinal;
    }
    fail(cudaErrorInvalidDevice, "no device has the PCI address ", address);
  });
}
