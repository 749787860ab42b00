// The few functions that depend on which vendor's GPU HIP runs on. The plugin implements them for AMD, and a test
// implements them for NVIDIA.
#pragma once

#include "plugins/common/cuda_like/vendor.h"

namespace pka::vendor {

namespace platform {
// Fills the functions of `api`. Throws Error.
void bindRuntime();
// Sets the vendor, the architecture and the image formats.
void describeTarget(pkaPluginDeviceInfo_t& info, cuda_like::DeviceText& text, DeviceId device);
}  // namespace platform
// A platform also defines canHoldStreams and queryWouldEndCapture.

void addRangeFunctions(pkaPluginApi_t& table);
std::string runtimeRelease();  // "6.2"

}  // namespace pka::vendor
