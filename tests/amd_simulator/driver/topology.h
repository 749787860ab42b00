// The files under /sys in which the kernel driver describes the machine. Node 0 is the CPU, and the GPUs follow.
#pragma once

#include <string>
#include <string_view>

namespace pka::amd_simulator {

constexpr std::string_view kTopologyFolder = "/sys/devices/virtual/kfd/kfd/topology/";

// The text of a file below kTopologyFolder, or null if there is no such file.
const std::string* topologyFile(std::string_view relativePath);
// A real folder with one entry for each node, which is all that the runtime wants from the folder "nodes".
std::string nodesFolder();

}  // namespace pka::amd_simulator
