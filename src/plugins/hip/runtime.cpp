// Starting the HIP runtime, and what its error codes mean.
#include <tuple>

#include "plugins/common/cuda_like/status.h"
#include "plugins/hip/platform.h"
#include "support/error.h"

namespace pka::vendor {

std::uint32_t loadDriver() {
  platform::bindRuntime();
  int count = 0;
  const Outcome counted = api.deviceGetCount(&count);
  // Without the kernel driver, some releases report an invalid device instead of no device.
  if (counted.status == hipErrorNoDevice || counted.status == hipErrorInvalidDevice) {
    forgetLastError();
    return 0;
  }
  cuda_like::check(counted);
  cuda_like::check(api.getRuntimeVersion(&api.runtimeVersion));
  return static_cast<std::uint32_t>(count);
}

void completeTable(pkaPluginApi_t& table) { addRangeFunctions(table); }

std::string runtimeRelease() {
  return concat(api.runtimeVersion / abi::release(1, 0), '.', api.runtimeVersion / abi::release(0, 1) % 100);
}

pkaResult_t classify(Outcome failure) noexcept {
  switch (failure.status) {
    case hipErrorOutOfMemory:
      return PKA_ERROR_OUT_OF_MEMORY;
    case hipErrorNotSupported:
    case hipErrorPeerAccessUnsupported:
      return PKA_ERROR_NOT_SUPPORTED;
    case hipErrorInvalidImage:
    case hipErrorInvalidKernelFile:
    case hipErrorInvalidSource:
    case hipErrorSharedObjectSymbolNotFound:
    case hipErrorSharedObjectInitFailed:
      return PKA_ERROR_INVALID_IMAGE;
    case hipErrorNoBinaryForGpu:
      return PKA_ERROR_NO_IMAGE_FOR_DEVICE;
    case hipErrorInvalidConfiguration:
    case hipErrorLaunchOutOfResources:
    case hipErrorCooperativeLaunchTooLarge:
      return PKA_ERROR_INVALID_LAUNCH_CONFIG;
    case hipErrorStreamCaptureUnsupported:
    case hipErrorStreamCaptureInvalidated:
    case hipErrorStreamCaptureMerge:
    case hipErrorStreamCaptureIsolation:
    case hipErrorStreamCaptureImplicit:
    case hipErrorCapturedEvent:
      return PKA_ERROR_INVALID_STATE;
    case hipErrorLaunchFailure: {
      // When a launch call returns this error, the shape exceeded the kernel's launch bounds, and the device is still
      // usable.
      const bool fromLaunch = failure.call == api.launchKernel.name || failure.call == api.launchCooperative.name;
      return fromLaunch ? PKA_ERROR_INVALID_LAUNCH_CONFIG : PKA_ERROR_DEVICE_LOST;
    }
    case hipErrorDeinitialized:
    case hipErrorECCNotCorrectable:
    case hipErrorIllegalAddress:
    case hipErrorLaunchTimeOut:
    case hipErrorAssert:
      return PKA_ERROR_DEVICE_LOST;
    default:
      return PKA_ERROR_DRIVER;
  }
}

std::string describe(Status status) {
  const std::string_view name = api.getErrorName.function(status);
  const std::string_view meaning = api.getErrorString.function(status);
  const std::string code = concat(name, " (", static_cast<int>(status), ")");
  return meaning == name ? code : concat(code, ": ", meaning);
}

// ROCm 7 keeps a thread's last error across later successes, and PyTorch checks it after each of its own launches.
void forgetLastError() noexcept { std::ignore = api.getLastError(); }

}  // namespace pka::vendor
