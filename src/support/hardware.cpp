#include "support/hardware.h"

#include <new>

namespace pka {

Hardware loadHardware(PciDevices pciDevices) {
  hwloc_topology_t created = nullptr;
  if (hwloc_topology_init(&created) != 0) throw std::bad_alloc();
  Hardware hardware(created, hwloc_topology_destroy);
  // These would start vendors' drivers, read the table of PCI names, or move this thread from core to core.
  for (const char* component : {"opencl", "cuda", "nvml", "rsmi", "levelzero", "gl", "pci", "x86"}) {
    hwloc_topology_set_components(created, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, component);
  }
  if (pciDevices == PciDevices::Include) {
    hwloc_topology_set_type_filter(created, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  }
  if (hwloc_topology_load(created) != 0) hardware.reset();
  return hardware;
}

}  // namespace pka
