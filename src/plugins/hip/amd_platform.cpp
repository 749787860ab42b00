// HIP on AMD's GPUs: libamdhip64 of ROCm 5, 6 or 7.
#include <algorithm>
#include <cstring>

#include "plugins/common/clang_options.h"
#include "plugins/common/cuda_like/status.h"
#include "plugins/common/vendor_library.h"
#include "plugins/hip/platform.h"

namespace pka::vendor {
namespace {

abi::PropertiesLayout propertiesLayout{};
cuda_like::EntryPoint<abi::GetProperties> getProperties{};

}  // namespace

void platform::bindRuntime() {
  const plugin::ClangOptionsSetAside whileLoading;
  // PyTorch's wheels bring a copy without a version in its name, and ROCm's own folder is often on no search path.
  const plugin::VendorLibrary library(
      {"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", "libamdhip64.so", "/opt/rocm/lib/libamdhip64.so"});
#define PKA_BIND(member, symbol) library.bind(api.member.function, #symbol);
  PKA_HIP_FUNCTIONS(PKA_BIND)
#undef PKA_BIND
  library.bindOptional(api.launchCooperative.function, api.launchCooperative.name);
  library.bindOptional(api.getLimit.function, api.getLimit.name);
  library.bindOptional(api.setLimit.function, api.setLimit.name);
  library.bindOptional(api.prefetch.function, api.prefetch.name);
  library.bindOptional(api.advise.function, api.advise.name);

  const bool rocm6 = library.find(abi::kRocm6Properties.function) != nullptr;
  propertiesLayout = rocm6 ? abi::kRocm6Properties : abi::kRocm5Properties;
  getProperties.name = propertiesLayout.function;
  library.bind(getProperties.function, getProperties.name);
}

void platform::describeTarget(pkaPluginDeviceInfo_t& info, cuda_like::DeviceText& text, DeviceId device) {
  // With room to spare, in case a release adds fields at the end.
  alignas(8) std::array<char, 2 * abi::kRocm6Properties.bytes> properties{};
  cuda_like::check(getProperties(properties.data(), device));
  text.architecture = properties.data() + propertiesLayout.architectureOffset;
  info.vendor = "AMD";
  info.formats = PKA_FORMAT_HSACO;
  // Every GPU without a serial number has this UUID, which would make two of them look like one.
  if (std::memcmp(info.uuid, "XX", 2) == 0) std::ranges::fill(info.uuid, 0);
}

bool canHoldStreams(DeviceId device) {
  return api.runtimeVersion >= abi::kFirstWithStreamWaitOffsets &&
         cuda_like::readAttribute(hipDeviceAttributeCanUseStreamWaitValue, device) != 0;
}

// ROCm ends a stream's capture when any event of that stream is queried, even one recorded before the capture. The
// stream may have been destroyed by now, but this call reads no more of it than the event query itself would.
bool queryWouldEndCapture(Stream recordedOn) {
  CaptureStatus status = kNotCapturing;
  const Outcome outcome = api.streamIsCapturing(recordedOn, &status);
  if (!outcome.ok()) cuda_like::logFailure(outcome, PKA_LOG_DEBUG);
  return status == hipStreamCaptureStatusActive;
}

}  // namespace pka::vendor
