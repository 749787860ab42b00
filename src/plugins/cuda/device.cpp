// CUDA's devices, contexts and streams.
#include "plugins/common/cuda_like/thread_state.h"
#include "plugins/cuda/extensions.h"
#include "support/error.h"

namespace pka::vendor {

using cuda_like::check;

void completeDeviceInfo(pkaPluginDeviceInfo_t& info, cuda_like::DeviceText& text, DeviceId device) {
  const auto read = [&](DeviceAttribute attribute) { return cuda_like::readAttribute(attribute, device); };
  text.architecture = concat("sm_", read(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                             read(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  text.driverVersion = driverRelease();
  text.ptxVersion = newestPtxVersion();
  info.vendor = "NVIDIA";
  info.formats = PKA_FORMAT_PTX | PKA_FORMAT_CUBIN;
  info.features |= PKA_FEATURE_GRAPHS | PKA_FEATURE_GRAPH_BRANCHES;
  if (read(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH) != 0) info.features |= PKA_FEATURE_COOPERATIVE_LAUNCH;
  if (read(CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH) != 0) info.features |= PKA_FEATURE_CLUSTERS;
  if (read(CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED) == 0)
    info.features &= ~std::uint64_t{PKA_FEATURE_HOST_REGISTER};
  if (read(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) == CU_COMPUTEMODE_PROHIBITED) {
    info.unusableReason = "its compute mode is Prohibited; nvidia-smi -c DEFAULT changes that";
  }
}

Context openContext(DeviceId device, void* borrowed) {
  auto context = static_cast<Context>(borrowed);
  if (context == nullptr) {
    check(api.primaryContextRetain(&context, device));
    return context;
  }
  const cuda_like::CurrentContext current(context);
  DeviceId owner{};
  check(api.getCurrentDevice(&owner));
  if (owner != device) fail(PKA_ERROR_INVALID_VALUE, "the context is on CUDA device ", owner, ", not ", device);
  return context;
}

void closeContext(DeviceId device) noexcept { cuda_like::logIfFailed(api.primaryContextRelease(device)); }

void* exportContext(Context context) noexcept { return context; }

Stream importStream(void* native, Context context) {
  const auto stream = static_cast<Stream>(native);
  if (stream == nullptr || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD) return stream;
  Context owner = nullptr;
  Outcome outcome = api.streamGetContext(stream, &owner);
  if (outcome.status == CUDA_ERROR_INVALID_CONTEXT) {
    const cuda_like::CurrentContext current(context);
    outcome = api.streamGetContext(stream, &owner);
  }
  if (mayLackContext(outcome.status)) cuda_like::raiseAs(PKA_ERROR_INVALID_VALUE, outcome, "it is not a live stream");
  check(outcome);
  if (owner != context) {
    fail(PKA_ERROR_INVALID_VALUE, "the stream belongs to another CUDA context than the device's; ",
         "pkaDeviceImport makes a device for that context");
  }
  return stream;
}

Status findHiddenFault(Context /*context*/) noexcept { return CUDA_SUCCESS; }

bool queryWouldEndCapture(Stream /*recordedOn*/) { return false; }

// No device attribute reports this. If the device cannot do it, holdStream returns kNotSupported.
bool canHoldStreams(DeviceId /*device*/) { return true; }

Outcome holdStream(Stream stream, std::uint32_t* word, std::uint32_t value) {
  return api.streamWaitValue(stream, reinterpret_cast<CUdeviceptr>(word), value, CU_STREAM_WAIT_VALUE_GEQ);
}

}  // namespace pka::vendor
