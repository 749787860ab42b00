// What the CUDA plugin has beyond the logic that it shares with HIP.
#pragma once

#include <pka/plugin.h>

#include <string>

namespace pka::vendor {

void addGraphFunctions(pkaPluginApi_t& table);
void addRangeFunctions(pkaPluginApi_t& table);

std::string driverRelease();  // "12.4"
// The newest PTX version that the driver compiles. Empty if the driver is newer than any that this plugin knows.
std::string newestPtxVersion();

}  // namespace pka::vendor
