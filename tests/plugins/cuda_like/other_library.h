// The vendor's driver, as another library in the process would use it.
#pragma once

#include <cstdint>

#include "support/stand_in.h"
#include "support/work.h"

namespace pka::test {

bool isCuda();
inline const char* byVendor(const char* cuda, const char* hip) { return isCuda() ? cuda : hip; }
void* findInDriver(const char* symbol);

// Calls whichever of the two the device under test has, and returns the vendor's code.
template <typename... Args>
int callDriver(const char* cuda, const char* hip, Args... args) {
  return reinterpret_cast<int (*)(Args...)>(findInDriver(byVendor(cuda, hip)))(args...);
}

// The thread's current context, or HIP's device number. A new thread has 0.
std::uintptr_t currentContext();
// Makes a device current until the end of the scope.
class UsingDevice {
 public:
  explicit UsingDevice(pkaDevice_t on = device());
  UsingDevice(const UsingDevice&) = delete;
  ~UsingDevice();

 private:
  std::uintptr_t previous_ = currentContext();
};

// A blocking stream of the other library's, on the current device.
class ForeignStream {
 public:
  ForeignStream();
  ForeignStream(const ForeignStream&) = delete;
  ~ForeignStream();

  [[nodiscard]] void* native() const { return stream_; }
  // In global mode, the strictest.
  void beginCapture() const;
  // Checks that the capture has survived, and runs it.
  void endCaptureAndRun(int times) const;

 private:
  void* stream_ = nullptr;
};

Queue importQueue(void* native);

}  // namespace pka::test
