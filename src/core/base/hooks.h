// The three places where a lower layer needs a higher one. lifecycle/hooks.cpp sets them when the library loads.
#pragma once

#include <string>

namespace pka {

class Device;

struct Hooks {
  // An object lost its last reference inside a host function. Another thread must call handles::deletePostponed.
  void (*onDeletionPostponed)() noexcept = nullptr;
  // The process is exiting, and the drivers' own exit handlers have not run yet.
  void (*onExit)() = nullptr;
  // Returns a sentence that names the kernels which may have caused the loss of the device.
  std::string (*describeKernelsInFlight)(const Device& device) = nullptr;
};

inline constinit Hooks hooks;

}  // namespace pka
