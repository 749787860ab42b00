// Finds the plugins' files. Nothing is loaded until a Backend is asked for its devices.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/device/backend.h"

namespace pka {

// In order of preference: the GPU vendors' own, third parties', OpenCL, the host.
std::span<const std::unique_ptr<Backend>> backends();
Backend* findBackend(std::string_view name);

// <folder of libpka.so>/pka, which also holds pka's own kernels.
const std::string& ownPluginFolder();

}  // namespace pka
