// Before 7.2, PoCL links each kernel at its first launch by running the system's ld, and fails that launch without one.
#pragma once

#include <string_view>

#include "plugins/opencl/api.h"

namespace pka::opencl {

// For one of PoCL's CPU devices, given its CL_DRIVER_VERSION and CL_DEVICE_VERSION. It looks where PoCL's clang does.
bool poclLacksLinker(cl_platform_id platform, std::string_view driverVersion, std::string_view deviceVersion);

}  // namespace pka::opencl
