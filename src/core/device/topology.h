// Where devices lie among the machine's cores and memory. hwloc's topology is loaded by the first call that needs it.
#pragma once

#include <pka/plugin.h>

#include <string>
#include <vector>

#include "support/cpus.h"

namespace pka::topology {

struct Locality {
  int numaNode = -1;
  std::string cpus;  // "0-15,32-47"
};

// The result lasts as long as the process.
const Locality& localityOf(const pkaPluginDeviceInfo_t& device);

// Splits the cores that are near the device, and that this process may use, into at most `most` disjoint sets. If there
// are fewer than two such cores, it splits all cores that the process may use. Once the process is exiting, it
// returns no sets.
std::vector<Cpus> shareCoresNear(const pkaPluginDeviceInfo_t& device, unsigned most);

// For exit: waits for a `shareCoresNear` on one of pka's threads. hwloc loads and unloads libraries, whose destructors
// the exit is about to run.
void stop() noexcept;

}  // namespace pka::topology
