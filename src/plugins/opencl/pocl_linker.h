// Before 7.2, PoCL links each kernel at its first launch by running the system's ld, and fails that launch without one.
#pragma once

#include <string_view>

#include "plugins/opencl/api.h"

namespace pka::opencl {

// Whether ld is missing from the places where PoCL's clang looks for it. Pass the CL_DRIVER_VERSION and the
// CL_DEVICE_VERSION of one of PoCL's CPU devices.
bool poclLacksLinker(cl_platform_id platform, std::string_view driverVersion, std::string_view deviceVersion);

}  // namespace pka::opencl
