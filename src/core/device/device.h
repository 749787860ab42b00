// A device under one backend, in one native context, which is opened on first use.
#pragma once

#include <pka/plugin.h>

#include <array>
#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/base/handle.h"
#include "core/device/backend.h"
#include "core/device/device_part.h"
#include "support/error.h"

namespace pka {

class Device final : public Object {
 public:
  static constexpr Kind kKind = Kind::Device;

  // `borrowedContext` is null for a listed device.
  Device(Backend& backend, std::uint32_t ordinal, const pkaPluginDeviceInfo_t& info, std::string unusableReason,
         void* borrowedContext);
  ~Device() override;

  static Handle import(Backend& backend, void* nativeDevice, void* nativeContext);

  [[nodiscard]] Device& device() const override { return const_cast<Device&>(*this); }
  [[nodiscard]] Backend& backend() const { return backend_; }
  [[nodiscard]] const pkaPluginApi_t& api() const { return api_; }
  [[nodiscard]] const pkaPluginDeviceInfo_t& info() const { return info_; }
  [[nodiscard]] bool has(std::uint64_t feature) const { return (info_.features & feature) != 0; }
  [[nodiscard]] std::uint32_t ordinal() const { return ordinal_; }
  [[nodiscard]] const std::string& selector() const { return selector_; }
  [[nodiscard]] const std::string& unusableReason() const { return unusableReason_; }
  [[nodiscard]] const std::string& uuid() const { return uuid_; }
  [[nodiscard]] bool imported() const { return borrowedContext_ != nullptr; }
  // Whether kernels can use one of PKA_MEMORY_*. Where they cannot, the driver may copy it out of queue order.
  [[nodiscard]] bool kernelsReach(std::uint32_t memory) const {
    return memory != PKA_MEMORY_PAGEABLE || has(PKA_FEATURE_HOST_ADDRESSES);
  }
  // Whether this device's copies and waits take the other's memory and events as they are.
  [[nodiscard]] bool isSiblingOf(const Device& other) const {
    return &backend_ == &other.backend_ && has(PKA_FEATURE_PEER_COPY);
  }

  // Whether the host memory that it allocates belongs to its own context, which the backend's other devices must not be
  // given. That is so on OpenCL's and Level Zero's GPUs.
  [[nodiscard]] bool confinesHostMemory() const { return !has(PKA_FEATURE_PEER_COPY | PKA_FEATURE_HOST_ADDRESSES); }

  // Opens the device if need be. Throws if it is unusable or lost.
  pkaPluginDevice_t native();
  // For releasing what `native` was used to make.
  [[nodiscard]] pkaPluginDevice_t openedNative() const { return native_.load(); }
  void* nativeContext();
  void requireInterop() const;

  // Throws a plugin's failure, with its message. The loss of the device is remembered.
  void check(pkaResult_t result) {
    if (result != PKA_SUCCESS) [[unlikely]] {
      raise(result);
    }
  }
  // For a query: whether the work has finished.
  bool checkReady(pkaResult_t result) {
    if (result != PKA_NOT_READY) check(result);
    return result == PKA_SUCCESS;
  }
  [[nodiscard]] bool lost() const { return lost_.load(std::memory_order_acquire); }
  void throwIfLost() const {
    if (lost()) [[unlikely]] {
      raiseLost();
    }
  }
  void markLost(const std::string& cause);

  bool canAccessPeer(Device& peer);
  void enablePeerAccess(Device& peer);
  [[nodiscard]] bool hasAccessTo(const Device& peer) const;
  // Once another device has touched this one's memory, reuse waits for every device's queues.
  void markShared() { shared_ = true; }
  [[nodiscard]] bool shared() const { return shared_; }

  // The device's memory pool, for example, is part<MemoryPool>(). A part is made on first use, and lasts as long as the
  // device.
  template <typename Part>
  Part& part() {
    if (Part* existing = findPart<Part>()) [[likely]] {
      return *existing;
    }
    return static_cast<Part&>(addPart(Part::kSlot, std::make_unique<Part>(*this)));
  }
  // Null if the part has never been used.
  template <typename Part>
  [[nodiscard]] Part* findPart() const {
    return static_cast<Part*>(parts_[static_cast<std::size_t>(Part::kSlot)].load(std::memory_order_acquire));
  }
  // Trims every part, and then the plugin's own pools.
  void trimParts();

 private:
  [[noreturn]] void raise(pkaResult_t result);
  [[noreturn]] void raiseLost() const;
  // Returns the one that is in the slot afterwards, which may be another thread's.
  DevicePart& addPart(DevicePart::Slot slot, std::unique_ptr<DevicePart> part);

  const pkaPluginApi_t& api_;
  std::atomic<bool> lost_{false};
  std::atomic<bool> shared_{false};
  std::atomic<pkaPluginDevice_t> native_{nullptr};
  Backend& backend_;
  pkaPluginDeviceInfo_t info_;
  std::uint32_t ordinal_;
  void* borrowedContext_;
  std::string selector_;
  std::string unusableReason_;
  std::string uuid_;

  std::mutex openMutex_;
  mutable std::mutex mutex_;  // guards the next two
  std::string lossMessage_;
  std::vector<Handle> peers_;

  std::array<std::atomic<DevicePart*>, static_cast<std::size_t>(DevicePart::Slot::Count)> parts_{};  // owned
};

// Throws PKA_ERROR_INVALID_VALUE: `what` is on `actual`, but the queue is on `expected`.
[[noreturn]] void refuseOtherDevice(const std::string& what, const Device& actual, const Device& expected);

}  // namespace pka
