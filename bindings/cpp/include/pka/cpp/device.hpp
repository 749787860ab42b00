// Plugins and devices.
#pragma once

#include <pka/cpp/base.hpp>
#include <vector>

namespace pka::inline v1 {

// Tries to load every plugin, and reports for each whether it loaded and why.
inline std::vector<pkaPluginInfo_t> plugins() {
  std::vector<pkaPluginInfo_t> all(binding::output(pkaPluginGetCount));
  for (uint32_t i = 0; i < all.size(); ++i) all[i] = binding::output(pkaPluginGetInfo, i);
  return all;
}

struct MemoryInfo {
  size_t freeBytes = 0;
  size_t totalBytes = 0;
};

// Names a device and owns nothing, so it may be copied freely.
class Device {
 public:
  Device() = default;
  explicit Device(pkaDevice_t handle) noexcept : handle_(handle) {}

  // Without a selector, this gives the device that the environment variable PKA_DEVICE names, or else the best one.
  static Device select(CString selector = "") { return Device(binding::output(pkaDeviceSelect, selector)); }
  // The best device comes first, and unusable devices come last.
  static std::vector<Device> all() {
    std::vector<Device> devices(binding::output(pkaDeviceGetCount));
    for (uint32_t i = 0; i < devices.size(); ++i) devices[i] = Device(binding::output(pkaDeviceGet, i));
    return devices;
  }

  [[nodiscard]] pkaDevice_t handle() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }
  bool operator==(const Device&) const = default;

  // These two take a PKA_DEVICE_* key.
  [[nodiscard]] int64_t attribute(uint32_t key) const { return binding::output(pkaDeviceGetAttribute, handle_, key); }
  [[nodiscard]] std::string string(uint32_t key) const { return binding::output(pkaDeviceGetString, handle_, key); }
  [[nodiscard]] std::string name() const { return string(PKA_DEVICE_NAME); }
  [[nodiscard]] std::string backend() const { return string(PKA_DEVICE_BACKEND); }
  [[nodiscard]] std::string selector() const { return string(PKA_DEVICE_SELECTOR); }
  [[nodiscard]] bool usable() const { return attribute(PKA_DEVICE_USABLE) != 0; }
  // Whether a PKA_DEVICE_SUPPORT_* feature is there, natively or emulated.
  [[nodiscard]] bool supports(uint32_t key) const { return attribute(key) != PKA_SUPPORT_NONE; }
  // These two take a PKA_LIMIT_* key.
  [[nodiscard]] size_t limit(uint32_t key) const { return binding::output(pkaDeviceGetLimit, handle_, key); }
  void setLimit(uint32_t key, size_t value) const { check(pkaDeviceSetLimit(handle_, key, value)); }
  [[nodiscard]] MemoryInfo memoryInfo() const {
    MemoryInfo info;
    check(pkaDeviceGetMemoryInfo(&info.freeBytes, &info.totalBytes, handle_));
    return info;
  }

  void synchronize() const { check(pkaDeviceSynchronize(handle_)); }
  void trimMemory() const { check(pkaDeviceTrimMemory(handle_)); }
  void reset() const { check(pkaDeviceReset(handle_)); }
  [[nodiscard]] bool canAccess(Device peer) const {
    return binding::output(pkaDeviceCanAccessPeer, handle_, peer.handle_) != 0;
  }
  void enableAccess(Device peer) const { check(pkaDeviceEnablePeerAccess(handle_, peer.handle_)); }

  [[nodiscard]] void* native() const { return binding::output(pkaDeviceGetNative, nullptr, handle_); }
  [[nodiscard]] void* nativeContext() const {
    void* context = nullptr;
    check(pkaDeviceGetNative(nullptr, &context, handle_));
    return context;
  }

 private:
  pkaDevice_t handle_ = nullptr;
};

// A device in another library's context, which must outlive this object.
class ImportedDevice : public Handle<pkaDevice_t, pkaDeviceDestroy> {
 public:
  using Handle::Handle;
  ImportedDevice(CString backend, void* nativeDevice, void* nativeContext)
      : Handle(binding::output(pkaDeviceImport, backend, nativeDevice, nativeContext), Ownership::Adopt) {}

  [[nodiscard]] Device device() const noexcept { return Device(handle()); }
  operator Device() const noexcept { return device(); }
};

}  // namespace pka::inline v1
