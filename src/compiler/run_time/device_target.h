// Chooses what to compile for, given a device.
#pragma once

#include <cstdint>

#include "compiler/driver/request.h"

namespace pka::compiler {

// Takes the device's PKA_DEVICE_IMAGE_FORMATS and PKA_DEVICE_ARCHITECTURE.
Target targetForDevice(std::uint32_t formats, std::string_view architecture);

}  // namespace pka::compiler
