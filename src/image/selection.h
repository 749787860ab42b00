// Chooses among a container's images for one device.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "image/container.h"

namespace pka::image {

struct DeviceTarget {
  std::uint32_t formats = 0;  // the PKA_FORMAT_* bits that the driver takes
  std::string architecture;   // "sm_90", "gfx942:sramecc+:xnack-", "pvc", "x86_64"; empty if unknown
  std::string ptxVersion;     // the newest PTX that the driver compiles; if empty, the driver decides
};

// Whether one device could take both formats.
bool areForOneVendor(Format first, Format second);

// If some PTX would fit the device but for its version, says so and what to do. Otherwise returns an empty string.
std::string explainTooNewPtx(std::span<const Entry> entries, const DeviceTarget& device);

// Returns the indices of the entries that may run on the device, best first: native code before portable code, and then
// the nearest target. If there is none, throws PKA_ERROR_NO_IMAGE_FOR_DEVICE, which lists the file's targets and the
// device's, and says what to do.
std::vector<std::size_t> rankEntries(std::span<const Entry> entries, const DeviceTarget& device);

}  // namespace pka::image
