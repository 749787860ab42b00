// Answers the PKA_DEVICE_* keys. An unknown key throws PKA_ERROR_INVALID_VALUE.
#pragma once

#include "core/device/device.h"

namespace pka {

std::int64_t deviceAttribute(Device& device, std::uint32_t key);
const char* deviceString(Device& device, std::uint32_t key);
std::uint64_t deviceLimit(Device& device, std::uint32_t key);
void setDeviceLimit(Device& device, std::uint32_t key, std::uint64_t value);
std::uint64_t freeMemory(Device& device);

}  // namespace pka
