// What the stand-in libamdhip64's sources share.
#pragma once

#define __HIP_DISABLE_CPP_FUNCTIONS__  // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

#include "drivers/engine/identity.h"
#include "drivers/engine/memory.h"

namespace pka::stand_in {

// The major number of the release that this library poses as.
extern const int kRocm;
// Its number as hipRuntimeGetVersion gives it: 5.4, 6.2 or 7.2, unless STAND_IN_HIP_MINOR gives another minor number.
int runtimeVersion();

// Only the two devices of ROCm 7 have no peer link.
inline bool areLinked(int device, int peer) { return checkedDevice(device) != checkedDevice(peer) && kRocm < 7; }

inline thread_local int currentDevice = 0;
inline thread_local hipError_t lastError = hipSuccess;

inline Context& current() { return primaryContext(currentDevice); }

// Recent releases refuse a stream of another device than the current one.
inline std::shared_ptr<Stream> streamOf(hipStream_t handle) {
  if (reinterpret_cast<std::uintptr_t>(handle) == 1 && kRocm < 7) abortBecause("this release has no hipStreamLegacy");
  std::shared_ptr<Stream> stream = findStream(handle, &current());
  require(stream->context == &current(), kInvalidHandle);
  return stream;
}

void launch(hipFunction_t function, hipStream_t stream, const LaunchRequest& request);

template <typename Body>
hipError_t call(const char* name, const Body& body, CallKind kind = CallKind::Ordinary) {
  const auto result = static_cast<hipError_t>(enter(name, kind, body));
  if (kRocm < 7 || (result != hipSuccess && result != hipErrorNotReady)) lastError = result;
  return result;
}

}  // namespace pka::stand_in
