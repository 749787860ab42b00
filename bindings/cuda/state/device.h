// The devices that a program sees, and each thread's current one.
#pragma once

#include <deque>

#include "state/handles.h"

namespace pka::cudart {

class Device {
 public:
  Device(pkaDevice_t device, int number, bool othersCanReachNvidia);

  [[nodiscard]] std::int64_t attribute(std::uint32_t key) const { return outputOf(pkaDeviceGetAttribute, handle, key); }
  [[nodiscard]] const char* text(std::uint32_t key) const { return outputOf(pkaDeviceGetString, handle, key); }
  [[nodiscard]] bool has(std::uint32_t feature) const { return attribute(feature) != PKA_SUPPORT_NONE; }

  // Creates the device's context, unless it exists.
  void open();
  [[nodiscard]] bool isOpen() const { return isOpen_; }
  [[nodiscard]] void* nativeContext() const { return nativeContext_; }
  // On NVIDIA, makes the context current on this thread, as NVIDIA's runtime does and other libraries expect.
  void bindToThread() const;

  // A blocking queue that is ordered with no stream, for the library's own work.
  pkaQueue_t privateQueue();

  // Asks pka whether the device is lost, and returns the error that every later call on it gives.
  cudaError_t updateFault();
  [[nodiscard]] cudaError_t fault() const { return fault_.load(std::memory_order_relaxed); }

  pkaDevice_st* const handle;
  const int ordinal;
  const bool isNvidia;
  const bool isCpu;
  // Whether other libraries may use the program's streams. These are then the driver's own, which orders and captures
  // them itself.
  const bool sharesStreams;

 private:
  std::mutex mutex_;  // guards privateQueue_
  OwnedQueue privateQueue_;
  std::atomic<bool> isOpen_{false};
  std::atomic<void*> nativeContext_{nullptr};
  std::atomic<cudaError_t> fault_{cudaSuccess};
};

// Finds the devices on first use. Throws if there are none.
std::deque<Device>& devices();
// Whether `devices` has succeeded, so that calling it is free.
bool devicesAreKnown();
Device& deviceAt(int ordinal);

// The thread's device, which need not be open.
int currentOrdinal();
// The thread's device, open and bound to the thread.
Device& currentDevice();
void setCurrentDevice(int ordinal);

// Whether the process has begun to exit, after which the drivers may be gone.
bool isExiting();
// Names what to call when the process exits, before any device shuts down.
void setExitHook(void (*hook)());

// Some part of the library's state for one device. `State` is constructed from the device, for all of them at once.
template <typename State>
State& stateOf(const Device& device) {
  struct All {
    All() {
      for (Device& each : devices()) states.push_back(std::make_unique<State>(each));
    }
    std::vector<std::unique_ptr<State>> states;
  };
  return *forever<All>().states[static_cast<std::size_t>(device.ordinal)];
}

}  // namespace pka::cudart
