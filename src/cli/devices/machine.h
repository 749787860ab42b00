// Describes this machine's devices and plugins, for `pka info` and for the heading of other reports.
#pragma once

#include <array>
#include <iosfwd>
#include <pka/pka.hpp>

namespace pka::cli {

struct DeviceField {
  const char* jsonName;  // a public JSON key: add new ones, but never change one
  std::uint32_t key;
};

inline constexpr std::array kFeatureFields = std::to_array<DeviceField>({
    {"pinned_memory", PKA_DEVICE_SUPPORT_PINNED_MEMORY},
    {"host_register", PKA_DEVICE_SUPPORT_HOST_REGISTER},
    {"managed_memory", PKA_DEVICE_SUPPORT_MANAGED_MEMORY},
    {"box_copy", PKA_DEVICE_SUPPORT_BOX_COPY},
    {"fill", PKA_DEVICE_SUPPORT_FILL},
    {"host_functions", PKA_DEVICE_SUPPORT_HOST_FUNCTIONS},
    {"graphs", PKA_DEVICE_SUPPORT_GRAPHS},
    {"queue_priorities", PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES},
    {"cooperative_launch", PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH},
    {"clusters", PKA_DEVICE_SUPPORT_CLUSTERS},
    {"variables", PKA_DEVICE_SUPPORT_VARIABLES},
    {"free_memory", PKA_DEVICE_SUPPORT_FREE_MEMORY},
    {"interop", PKA_DEVICE_SUPPORT_INTEROP},
});

std::string libraryVersion();
const char* typeName(Device device);
const char* supportName(std::int64_t support);
std::vector<std::string> formatNames(Device device);
// "cuda:0 (NVIDIA H100)".
std::string title(Device device);

// None of these creates a driver context.
void printDevice(std::ostream& out, Device device);
void printPlugins(std::ostream& out);
std::string machineAsJson();

}  // namespace pka::cli
