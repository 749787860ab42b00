// hwloc's map of the machine's cores, caches and buses.
#pragma once

#include <hwloc.h>

#include <memory>

namespace pka {

using Hardware = std::unique_ptr<hwloc_topology, void (*)(hwloc_topology_t)>;

enum class PciDevices : bool { Omit, Include };

// Starts no vendor's driver, and moves no thread to another core. Returns null if hwloc fails. Under HWLOC_XMLFILE or
// HWLOC_SYNTHETIC the map may describe another machine, so ask support/cpus.h and support/cgroup.h what the process may
// use.
Hardware loadHardware(PciDevices pciDevices);

}  // namespace pka
