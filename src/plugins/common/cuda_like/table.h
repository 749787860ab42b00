// Each source file fills its own part of the plugin's table.
#pragma once

#include "plugins/common/boundary.h"

namespace pka::cuda_like {

using plugin::guarded;

void addDeviceFunctions(pkaPluginApi_t& table);
void addQueueFunctions(pkaPluginApi_t& table);
void addHostCallFunctions(pkaPluginApi_t& table);
void addEventFunctions(pkaPluginApi_t& table);
void addMemoryFunctions(pkaPluginApi_t& table);
void addModuleFunctions(pkaPluginApi_t& table);
void addKernelFunctions(pkaPluginApi_t& table);
void addGraphFunctions(pkaPluginApi_t& table);

}  // namespace pka::cuda_like
