// HIP's devices and streams.
#include "plugins/common/cuda_like/status.h"
#include "plugins/hip/platform.h"
#include "support/error.h"

namespace pka::vendor {

void completeDeviceInfo(pkaPluginDeviceInfo_t& info, cuda_like::DeviceText& text, DeviceId device) {
  platform::describeTarget(info, text, device);
  text.driverVersion = runtimeRelease();
  info.maxThreadsPerAxis = UINT32_MAX;
  // hipMemset2DAsync fills only the first row of any memory that the CPU can reach.
  info.features &= ~std::uint64_t{PKA_FEATURE_BOX_FILL};
  if (api.runtimeVersion >= abi::kFirstWithUsefulGraphs) info.features |= PKA_FEATURE_GRAPHS_OF_LAUNCHES;
  if (api.launchCooperative && cuda_like::readAttribute(hipDeviceAttributeCooperativeLaunch, device) != 0) {
    info.features |= PKA_FEATURE_COOPERATIVE_LAUNCH;
  }
}

Context openContext(DeviceId device, void* borrowed) {
  if (borrowed != nullptr) fail(PKA_ERROR_INVALID_VALUE, "HIP has no contexts; pass NULL for the native context");
  return device;
}

void closeContext(DeviceId /*device*/) noexcept {}

void* exportContext(Context /*context*/) noexcept { return nullptr; }

Stream importStream(void* native, Context context) {
  const auto stream = static_cast<Stream>(native);
  if (stream == nullptr || reinterpret_cast<std::uintptr_t>(native) == abi::kLegacyStream) return nullptr;
  if (stream == hipStreamPerThread) return stream;
  const int owner = api.streamGetDevice.function(stream);
  if (owner < 0) fail(PKA_ERROR_INVALID_VALUE, "the native queue is not a live HIP stream");
  if (owner != context) fail(PKA_ERROR_INVALID_VALUE, "the stream is on HIP device ", owner, ", not ", context);
  return stream;
}

// ROCm's callbacks always get hipSuccess. Up to ROCm 6 a fault aborts the process; from 7 on it fails every call.
Status findHiddenFault(Context context) noexcept {
  if (api.runtimeVersion < abi::release(7, 0)) return hipSuccess;
  int lowest = 0;
  int highest = 0;
  Outcome outcome = api.setCurrent(context);
  if (outcome.ok()) outcome = api.getStreamPriorityRange(&lowest, &highest);
  return classify(outcome) == PKA_ERROR_DEVICE_LOST ? outcome.status : hipSuccess;
}

Outcome holdStream(Stream stream, std::uint32_t* word, std::uint32_t value) {
  Outcome outcome = api.streamWaitValue(stream, word, value, hipStreamWaitValueGte, UINT32_MAX);
  // A runtime that is configured to wait in the GPU's command processor accepts only signal memory, not pinned memory.
  if (outcome.status == hipErrorInvalidValue) outcome.status = kNotSupported;
  return outcome;
}

}  // namespace pka::vendor
