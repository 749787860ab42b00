// Orders the devices of all backends, and matches selectors against them.
#pragma once

#include <span>

#include "core/device/device.h"

namespace pka {

// Best first. Loads every plugin.
std::span<Device* const> allDevices();

// `selector` may be null. Loads only the plugins that the answer needs.
Device& selectDevice(const char* selector);

}  // namespace pka
