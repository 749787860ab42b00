#include "plugins/host/machine.h"

#include <unistd.h>

#include <algorithm>

#include "support/cpus.h"
#include "support/hardware.h"

namespace pka::host {
namespace {

Machine detectMachine() {
  Machine found;
  found.cores = usableCpuCount();
  if (found.cores == processCpus().size()) found.cpus.assign(processCpus().begin(), processCpus().end());
  found.installedBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  const Hardware hardware = loadHardware(PciDevices::Omit);
  if (!hardware) return found;

  // hwloc leaves out the NUMA nodes that a cpuset forbids.
  const std::uint64_t allowedBytes = hwloc_get_root_obj(hardware.get())->total_memory;
  if (allowedBytes != 0 && hwloc_topology_is_thissystem(hardware.get()) != 0) {
    found.installedBytes = std::min(found.installedBytes, allowedBytes);
  }
  std::ranges::sort(found.cpus, {}, [&](unsigned cpu) {
    const hwloc_obj* unit = hwloc_get_pu_obj_by_os_index(hardware.get(), cpu);
    return unit != nullptr ? unit->logical_index : cpu;
  });
  const unsigned firstCpu = *processCpus().begin();
  for (hwloc_obj_t level = hwloc_get_pu_obj_by_os_index(hardware.get(), firstCpu); level; level = level->parent) {
    if (hwloc_obj_type_is_dcache(level->type) != 0) found.cacheBytes = level->attr->cache.size;
    if (const char* model = hwloc_obj_get_info_by_name(level, "CPUModel")) found.model = model;
    if (const char* vendor = hwloc_obj_get_info_by_name(level, "CPUVendor")) found.vendor = vendor;
  }
  found.model.erase(found.model.find_last_not_of(' ') + 1);
  return found;
}

}  // namespace

// Never destroyed, since threads may still start while the process exits.
const Machine& machine() {
  static const Machine* const instance = new Machine(detectMachine());
  return *instance;
}

}  // namespace pka::host
