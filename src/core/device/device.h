// One device, as one backend sees it, in one native context. The context is opened on first use.
//
// A "listed" device is one that its backend found, and lasts as long as the process. An "imported" device uses a
// context that the application owns. A device is "lost" after a fatal error: it takes no more work, but its objects can
// still be destroyed.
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
#include "core/device/kernel_reports.h"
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
  // Whether kernels can access this kind of memory, one of PKA_MEMORY_*. If they cannot, the driver may also copy such
  // memory out of queue order.
  [[nodiscard]] bool kernelsCanAccess(std::uint32_t memory) const {
    return memory != PKA_MEMORY_PAGEABLE || has(PKA_FEATURE_HOST_ADDRESSES);
  }
  // Whether this device's queues can directly copy the other device's memory and wait for its events.
  [[nodiscard]] bool isSiblingOf(const Device& other) const {
    return &backend_ == &other.backend_ && has(PKA_FEATURE_PEER_COPY);
  }

  // Whether the host memory that this device allocates is valid only in its own context, so that it must not be passed
  // to the backend's other devices. That is so on OpenCL's and Level Zero's GPUs.
  [[nodiscard]] bool confinesHostMemory() const { return !has(PKA_FEATURE_PEER_COPY | PKA_FEATURE_HOST_ADDRESSES); }

  // Opens the device if need be. Throws if it is unusable or lost.
  pkaPluginDevice_t native();
  // Like `native`, but never opens the device or throws. Use it to release objects, also on a lost device.
  [[nodiscard]] pkaPluginDevice_t openedNative() const { return native_.load(); }
  void* nativeContext();
  void requireInterop() const;

  // Throws an Error with the plugin's message if `result` is a failure. Remembers if the device was lost.
  void check(pkaResult_t result) {
    if (result != PKA_SUCCESS) [[unlikely]] {
      raise(result);
    }
  }
  // Like `check`, for the result of a wait. It also passes on what kernels have reported.
  void checkFinished(pkaResult_t result) {
    check(result);
    if (auto* reports = findPart<KernelReports>()) [[unlikely]] {
      reports->collect();
    }
  }
  // Like `checkFinished`, for the result of a query. Returns whether the work has finished.
  bool checkReady(pkaResult_t result) {
    if (result != PKA_NOT_READY) checkFinished(result);
    return result == PKA_SUCCESS;
  }
  [[nodiscard]] bool lost() const { return lost_.load(std::memory_order_acquire); }
  void throwIfLost() const {
    if (lost()) [[unlikely]] {
      raiseLost();
    }
  }
  // Why the device is lost, as one of PKA_FAULT_*.
  [[nodiscard]] std::uint32_t fault() const { return lost() ? fault_ : std::uint32_t{PKA_FAULT_NONE}; }
  enum class Culprit : std::uint8_t { Unknown, Named };  // whether the cause says which kernel failed
  void markLost(const std::string& cause, Culprit culprit = Culprit::Unknown);

  bool canAccessPeer(Device& peer);
  void enablePeerAccess(Device& peer);
  [[nodiscard]] bool hasAccessTo(const Device& peer) const;
  // Records that another device has used this device's memory. From then on, freeing or reusing that memory waits for
  // the queues of all devices.
  void markShared() { shared_ = true; }
  [[nodiscard]] bool shared() const { return shared_; }
  // Records that a module uses the driver's own printf, whose text appears only when somebody waits in the driver.
  void markPrinting() { printing_ = true; }
  [[nodiscard]] bool printing() const { return printing_; }

  // Returns a higher layer's state for this device, such as part<MemoryPool>(). A part is created on first use, and
  // lasts as long as the device.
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
  // Stores `part`, unless another thread has filled the slot first. Returns the part that is in the slot.
  DevicePart& addPart(DevicePart::Slot slot, std::unique_ptr<DevicePart> part);

  const pkaPluginApi_t& api_;
  std::atomic<bool> lost_{false};
  std::atomic<bool> shared_{false};
  std::atomic<bool> printing_{false};
  std::atomic<pkaPluginDevice_t> native_{nullptr};
  Backend& backend_;
  pkaPluginDeviceInfo_t info_;
  std::uint32_t ordinal_;
  void* borrowedContext_;
  std::string selector_;
  std::string unusableReason_;
  std::string uuid_;

  std::mutex openMutex_;
  mutable std::mutex mutex_;  // guards lossMessage_ and peers_
  std::string lossMessage_;
  std::uint32_t fault_ = PKA_FAULT_UNKNOWN;  // set with lossMessage_
  std::vector<Handle> peers_;

  std::array<std::atomic<DevicePart*>, static_cast<std::size_t>(DevicePart::Slot::Count)> parts_{};  // owned
};

// Throws PKA_ERROR_INVALID_VALUE: `what` is on `actual`, but the queue is on `expected`.
[[noreturn]] void refuseOtherDevice(const std::string& what, const Device& actual, const Device& expected);

}  // namespace pka
