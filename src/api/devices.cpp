#include "api/entry.h"
#include "core/device/discovery.h"
#include "core/device/selection.h"
#include "core/lifecycle/attributes.h"
#include "core/lifecycle/device_operations.h"

using namespace pka;
using namespace pka::api;

pkaResult_t pkaDeviceSelect(pkaDevice_t* device, const char* selector) {
  return getHandle(device, "device", [&] { return selectDevice(selector).handle(); });
}

pkaResult_t pkaDeviceGetCount(uint32_t* count) {
  return get(count, "count", [] { return static_cast<uint32_t>(allDevices().size()); });
}

pkaResult_t pkaDeviceGet(pkaDevice_t* device, uint32_t index) {
  return getHandle(device, "device", [&] {
    const auto devices = allDevices();
    if (index >= devices.size()) {
      fail(PKA_ERROR_OUT_OF_RANGE, "there is no device ", index, ": there are ", devices.size());
    }
    return devices[index]->handle();
  });
}

pkaResult_t pkaDeviceGetAttribute(int64_t* value, pkaDevice_t device, uint32_t key) {
  return get(value, "value", [&] { return deviceAttribute(*object<Device>(device), key); });
}

pkaResult_t pkaDeviceGetString(const char** value, pkaDevice_t device, uint32_t key) {
  return get(value, "value", [&] { return deviceString(*object<Device>(device), key); });
}

pkaResult_t pkaDeviceGetLimit(size_t* value, pkaDevice_t device, uint32_t key) {
  return get(value, "value", [&] { return deviceLimit(*object<Device>(device), key); });
}

pkaResult_t pkaDeviceSetLimit(pkaDevice_t device, uint32_t key, size_t value) {
  return call([&] { setDeviceLimit(*object<Device>(device), key, value); });
}

pkaResult_t pkaDeviceGetMemoryInfo(size_t* freeBytes, size_t* totalBytes, pkaDevice_t device) {
  return get(freeBytes, "freeBytes", [&] {
    const auto self = object<Device>(device);
    *required(totalBytes, "totalBytes") = self->info().memoryBytes;
    return freeMemory(*self);
  });
}

pkaResult_t pkaDeviceSynchronize(pkaDevice_t device) {
  return call([&] { synchronizeDevice(*object<Device>(device)); });
}

pkaResult_t pkaDeviceTrimMemory(pkaDevice_t device) {
  return call([&] { trimDevice(*object<Device>(device)); });
}

pkaResult_t pkaDeviceReset(pkaDevice_t device) {
  return call([&] { resetDevice(*object<Device>(device)); });
}

pkaResult_t pkaDeviceCanAccessPeer(uint32_t* canAccess, pkaDevice_t device, pkaDevice_t peer) {
  return get(canAccess, "canAccess", [&] { return object<Device>(device)->canAccessPeer(*object<Device>(peer)); });
}

pkaResult_t pkaDeviceEnablePeerAccess(pkaDevice_t device, pkaDevice_t peer) {
  return call([&] { object<Device>(device)->enablePeerAccess(*object<Device>(peer)); });
}

pkaResult_t pkaDeviceImport(pkaDevice_t* device, const char* backend, void* nativeDevice, void* nativeContext) {
  return getHandle(device, "device", [&] {
    Backend* found = findBackend(required(backend, "backend"));
    if (found == nullptr) fail(PKA_ERROR_INVALID_VALUE, "there is no backend called \"", abbreviate(backend), '"');
    return Device::import(*found, nativeDevice, nativeContext);
  });
}

pkaResult_t pkaDeviceGetNative(void** nativeDevice, void** nativeContext, pkaDevice_t device) {
  return call([&] {
    const auto self = object<Device>(device);
    if (nativeContext != nullptr) *nativeContext = self->nativeContext();
    if (nativeDevice != nullptr) *nativeDevice = self->info().nativeDevice;
  });
}

pkaResult_t pkaDeviceDestroy(pkaDevice_t device) {
  return call([&] {
    const auto self = object<Device>(device);
    if (!self->imported()) return;
    if (!handles::close(self->handle(), Kind::Device)) handles::refuse(self->handle(), Kind::Device);
    if (!process::exiting()) releaseImportedDevice(*self);
  });
}
