// Choosing, waiting for and resetting a device, its settings, and its access to other devices.
#include <cuda_profiler_api.h>

#include <set>

#include "api/entry.h"
#include "state/event.h"
#include "state/executable.h"
#include "state/nvidia.h"

using namespace pka::cudart;

namespace {

// What a program has set for a device. Where the driver has no such setting, the value is only remembered.
struct Settings {
  struct Values {
    unsigned flags = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::array<std::size_t, cudaLimitPersistingL2CacheSize + 1> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
    std::set<int> peers;
  };
  explicit Settings(Device& /*device*/) {}

  std::mutex mutex;
  Values values;
};

template <typename Use>
auto withSettings(const Device& device, const Use& use) {
  auto& settings = stateOf<Settings>(device);
  const std::lock_guard lock(settings.mutex);
  return use(settings.values);
}

void setFlags(const Device& device, unsigned flags) {
  checkFlags(flags, cudaDeviceScheduleMask | cudaDeviceMapHost | cudaDeviceLmemResizeToMax);
  const unsigned schedule = flags & cudaDeviceScheduleMask;
  if ((schedule & (schedule - 1)) != 0)
    fail(cudaErrorInvalidValue, "the flags, ", flags, ", name several ways to wait");
  withSettings(device, [&](auto& values) { values.flags = flags; });
}

// pka's key for a limit, or 0 if it has none.
std::uint32_t keyOf(cudaLimit limit) {
  if (static_cast<unsigned>(limit) > cudaLimitPersistingL2CacheSize)
    fail(cudaErrorUnsupportedLimit, limit, " is not a cudaLimit");
  constexpr std::array<std::uint32_t, 3> kKeys{PKA_LIMIT_STACK_BYTES, PKA_LIMIT_PRINT_BYTES, PKA_LIMIT_HEAP_BYTES};
  return limit < kKeys.size() ? kKeys[limit] : 0;
}

bool isSupported(pkaResult_t result) {
  if (result != PKA_ERROR_NOT_SUPPORTED) check(result);
  return result == PKA_SUCCESS;
}

bool canAccess(int device, int peer) {
  return outputOf(pkaDeviceCanAccessPeer, deviceAt(device).handle, deviceAt(peer).handle) != 0;
}

// This destroys the objects one by one, because pkaDeviceReset would take the __managed__ variables too, and whatever
// the program has made with pka's own API.
void reset(Device& device) {
  withSettings(device, [](auto& values) { values = {}; });
  if (!device.isOpen()) return;
  const cudaError_t error = call("cudaDeviceReset", [&] { synchronizeStreams(device); });
  const auto isOnDevice = [&](const auto& object) { return &object.device == &device; };
  table<Executable>().removeIf(isOnDevice);
  table<Graph>().removeIf(isOnDevice);
  table<Event>().removeIf(isOnDevice);
  table<Stream>().removeIf(isOnDevice);
  removeAllocationsOn(device);
  unloadModules(device);
  if (error == cudaSuccess) check(pkaDeviceTrimMemory(device.handle));
}

}  // namespace

cudaError_t cudaRuntimeGetVersion(int* version) {
  return get(__func__, version, [] { return CUDART_VERSION; });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return get(__func__, version, [] {
    int found = CUDART_VERSION;
    if (deviceAt(0).isNvidia) nvidia::call("cuDriverGetVersion", &found);
    return found;
  });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return get(__func__, count, [&] {
    *count = 0;
    return devices().size();
  });
}

cudaError_t cudaGetDevice(int* device) {
  return get(__func__, device, [] { return deviceAt(currentOrdinal()).ordinal; });
}

cudaError_t cudaSetDevice(int device) {
  return call(__func__, [&] { setCurrentDevice(device); });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return call(__func__, [&] {
    checkFlags(flags, cudaInitDeviceFlagsAreValid);
    if (flags != 0) setFlags(deviceAt(device), deviceFlags);
    deviceAt(device).open();
  });
}

cudaError_t cudaDeviceSynchronize() {
  return call(__func__, [] { synchronizeStreams(currentDevice()); });
}

cudaError_t cudaDeviceReset() {
  return call(__func__, [] {
    if (!isExiting()) reset(deviceAt(currentOrdinal()));
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return get(__func__, flags, [] {
    return withSettings(deviceAt(currentOrdinal()), [](auto& values) { return values.flags | cudaDeviceMapHost; });
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return call(__func__, [&] { setFlags(deviceAt(currentOrdinal()), flags); });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return get(__func__, value, [&] {
    const Device& device = currentDevice();
    size_t bytes = 0;
    if (keyOf(limit) != 0 && isSupported(pkaDeviceGetLimit(&bytes, device.handle, keyOf(limit)))) return bytes;
    return withSettings(device, [&](auto& values) { return values.limits[limit]; });
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return call(__func__, [&] {
    const Device& device = currentDevice();
    if (keyOf(limit) != 0 && isSupported(pkaDeviceSetLimit(device.handle, keyOf(limit), value))) return;
    withSettings(device, [&](auto& values) { values.limits[limit] = value; });
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return get(__func__, preference,
             [] { return withSettings(currentDevice(), [](auto& values) { return values.cache; }); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return call(__func__, [&] {
    checkFlags(preference, cudaFuncCachePreferEqual);
    withSettings(currentDevice(), [&](auto& values) { values.cache = preference; });
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return get(__func__, banks, [] { return cudaSharedMemBankSizeFourByte; });
}

// No GPU since Kepler has another size of bank, and CUDA ignores the request on them.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
  return call(__func__, [] { currentDevice(); });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return call(__func__, [] { currentDevice(); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return get(__func__, can, [&] { return canAccess(device, peer); });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return call(__func__, [&] {
    checkFlags(flags, 0);
    const Device& device = currentDevice();
    if (!canAccess(device.ordinal, peer)) {
      fail(cudaErrorPeerAccessUnsupported, "kernels on device ", device.ordinal, " cannot reach device ", peer,
           "; use cudaMemcpyPeer");
    }
    check(pkaDeviceEnablePeerAccess(device.handle, deviceAt(peer).handle));
    if (!withSettings(device, [&](auto& values) { return values.peers.insert(peer).second; })) {
      fail(cudaErrorPeerAccessAlreadyEnabled, "device ", device.ordinal, " already has access to device ", peer);
    }
  });
}

// The driver's mapping stays, which no correct program can tell.
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return call(__func__, [&] {
    if (withSettings(currentDevice(), [&](auto& values) { return values.peers.erase(deviceAt(peer).ordinal); }) == 0) {
      fail(cudaErrorPeerAccessNotEnabled, "device ", currentOrdinal(), " has no access to device ", peer);
    }
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int source, int destination) {
  return get(__func__, value, [&] {
    const bool isReachable = canAccess(source, destination);
    if (source == destination) fail(cudaErrorInvalidDevice, "device ", source, " cannot be its own peer");
    return attribute == cudaDevP2PAttrAccessSupported && isReachable;
  });
}

// NVIDIA's profilers can be told to record only what lies between these two. Nothing else listens for them.
cudaError_t cudaProfilerStart() {
  return call(__func__, [] {
    if (currentDevice().isNvidia) nvidia::call("cuProfilerStart");
  });
}

cudaError_t cudaProfilerStop() {
  return call(__func__, [] {
    if (currentDevice().isNvidia) nvidia::call("cuProfilerStop");
  });
}
