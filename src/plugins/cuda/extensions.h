// What the CUDA plugin has beyond the logic that it shares with HIP.
#pragma once

#include <array>
#include <string>

#include "plugins/common/cuda_like/vendor.h"

namespace pka::vendor {

void addGraphUpdates(pkaPluginApi_t& table);
void addRangeFunctions(pkaPluginApi_t& table);

CUDA_MEMCPY3D describeCopy(const pkaPluginCopy_t& copy);

// Lets the function run with the launch's cluster, and returns the part of `room` that holds the launch's attributes.
using LaunchAttributes = std::array<CUlaunchAttribute, 2>;
std::span<CUlaunchAttribute> prepareAttributes(LaunchAttributes& room, Function function,
                                               const pkaPluginLaunch_t& launch);

std::string driverRelease();  // "12.4"
// The newest PTX version that the driver compiles. Empty if the driver is newer than any that this plugin knows.
std::string newestPtxVersion();

}  // namespace pka::vendor
