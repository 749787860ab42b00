#include "plugins/host/machine.h"

#include <hwloc.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <memory>

#include "support/thread.h"

namespace pka::host {
namespace {

using Topology =
    std::unique_ptr<hwloc_topology, decltype([](hwloc_topology_t owned) { hwloc_topology_destroy(owned); })>;
using CpuSet = std::unique_ptr<hwloc_bitmap_s, decltype([](hwloc_bitmap_t owned) { hwloc_bitmap_free(owned); })>;

Topology loadTopology() {
  hwloc_topology_t raw = nullptr;
  if (hwloc_topology_init(&raw) != 0) throw std::bad_alloc();
  Topology topology(raw);
#if HWLOC_API_VERSION >= 0x20500
  hwloc_topology_set_flags(raw, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
#endif
  if (hwloc_topology_load(raw) != 0) fail(PKA_ERROR_NO_DEVICE, "hwloc cannot read this machine's topology");
  return topology;
}

struct Survey {
  Survey() {
    if (!allowed) throw std::bad_alloc();
    if (hwloc_get_cpubind(topology.get(), allowed.get(), HWLOC_CPUBIND_PROCESS) != 0) hwloc_bitmap_fill(allowed.get());
    hwloc_bitmap_and(allowed.get(), allowed.get(), hwloc_topology_get_allowed_cpuset(topology.get()));
    machine.cores = std::max(1, hwloc_bitmap_weight(allowed.get()));
    machine.memoryBytes = hwloc_get_root_obj(topology.get())->total_memory;
    if (machine.memoryBytes == 0) machine.memoryBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);

    const unsigned firstCpu = hwloc_bitmap_first(allowed.get());
    for (hwloc_obj_t level = hwloc_get_pu_obj_by_os_index(topology.get(), firstCpu); level; level = level->parent) {
      if (hwloc_obj_type_is_dcache(level->type) != 0) machine.cacheBytes = level->attr->cache.size;
      if (const char* model = hwloc_obj_get_info_by_name(level, "CPUModel")) machine.model = model;
      if (const char* vendor = hwloc_obj_get_info_by_name(level, "CPUVendor")) machine.vendor = vendor;
    }
    machine.model.erase(machine.model.find_last_not_of(' ') + 1);
  }

  Topology topology = loadTopology();
  CpuSet allowed{hwloc_bitmap_alloc()};
  Machine machine;
};

// Never destroyed, since threads may still start while the process exits.
const Survey& survey() {
  static const Survey* const instance = new Survey;
  return *instance;
}

}  // namespace

const Machine& machine() { return survey().machine; }

std::thread startKernelThread(const char* name, std::function<void()> body) {
  return startThread(name, [&found = survey(), run = std::move(body)] {
    hwloc_set_cpubind(found.topology.get(), found.allowed.get(), HWLOC_CPUBIND_THREAD);
    std::fesetenv(FE_DFL_ENV);
    run();
  });
}

}  // namespace pka::host
