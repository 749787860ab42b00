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
  std::string ptxVersion;     // the newest that the driver compiles; empty if unknown, and then the driver judges
};

// Whether one device could take both formats.
bool areForOneVendor(Format first, Format second);

// Indices of the entries that may run on the device, best first: native before portable, nearest target first. If there
// is none, throws PKA_ERROR_NO_IMAGE_FOR_DEVICE with the file's targets, the device's, and what to do.
std::vector<std::size_t> rankEntries(std::span<const Entry> entries, const DeviceTarget& device);

}  // namespace pka::image
