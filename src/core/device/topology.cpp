#include "core/device/topology.h"

#include <map>
#include <mutex>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/base/spin.h"
#include "support/hardware.h"

namespace pka::topology {
namespace {

constinit std::mutex sharingCores;

struct Machine {
  Hardware topology = loadHardware(PciDevices::Include);
  std::mutex mutex;
  std::map<std::string, Locality> localities;

  Machine() {
    if (!topology) fail(PKA_ERROR_DRIVER, "hwloc cannot read this machine's topology");
  }

  // Returns the part of the machine that the device is attached to, or the whole machine if hwloc cannot find it.
  [[nodiscard]] hwloc_obj_t nearest(const char* pciAddress) const {
    hwloc_obj_t pci = *pciAddress != '\0' ? hwloc_get_pcidev_by_busidstring(topology.get(), pciAddress) : nullptr;
    return pci != nullptr ? hwloc_get_non_io_ancestor_obj(topology.get(), pci) : hwloc_get_root_obj(topology.get());
  }

  // Groups the hardware threads by core. A thread that hwloc does not know counts as a core of its own.
  [[nodiscard]] std::vector<Cpus> coresOf(const Cpus& cpus) const {
    std::vector<Cpus> cores;
    std::map<hwloc_obj_t, std::size_t> positions;
    for (const unsigned cpu : cpus) {
      hwloc_obj_t unit = hwloc_get_pu_obj_by_os_index(topology.get(), cpu);
      hwloc_obj_t core = unit != nullptr ? hwloc_get_ancestor_obj_by_type(topology.get(), HWLOC_OBJ_CORE, unit) : unit;
      const std::size_t position = core != nullptr ? positions.emplace(core, cores.size()).first->second : cores.size();
      (position < cores.size() ? cores[position] : cores.emplace_back()).insert(cpu);
    }
    return cores;
  }
};

}  // namespace

const Locality& localityOf(const pkaPluginDeviceInfo_t& device) {
  auto& machine = neverDestroyed<Machine>();
  const std::lock_guard lock(machine.mutex);
  if (const auto found = machine.localities.find(device.pciAddress); found != machine.localities.end()) {
    return found->second;
  }
  const hwloc_obj* near = machine.nearest(device.pciAddress);
  Locality locality;
  if (hwloc_bitmap_weight(near->nodeset) == 1) locality.numaNode = hwloc_bitmap_first(near->nodeset);
  locality.cpus.resize(static_cast<std::size_t>(hwloc_bitmap_list_snprintf(nullptr, 0, near->cpuset)));
  hwloc_bitmap_list_snprintf(locality.cpus.data(), locality.cpus.size() + 1, near->cpuset);
  return machine.localities.emplace(device.pciAddress, std::move(locality)).first->second;
}

std::vector<Cpus> shareCoresNear(const pkaPluginDeviceInfo_t& device, unsigned most) {
  const std::lock_guard lock(sharingCores);
  if (process::exiting()) return {};
  const auto& machine = neverDestroyed<Machine>();
  const hwloc_obj* nearest = machine.nearest(device.pciAddress);
  Cpus near = processCpus();
  std::erase_if(near, [&](unsigned cpu) { return hwloc_bitmap_isset(nearest->cpuset, cpu) == 0; });
  std::vector<Cpus> cores = machine.coresOf(near);
  if (cores.size() < 2) cores = machine.coresOf(processCpus());
  std::vector<Cpus> shares(std::min<std::size_t>(cores.size(), most));
  for (std::size_t i = 0; i < cores.size(); ++i) shares[i % shares.size()].merge(cores[i]);
  return shares;
}

void stop() noexcept { waitForHolder(sharingCores); }

}  // namespace pka::topology
