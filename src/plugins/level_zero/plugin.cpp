// The Level Zero plugin's entry point.
#include "plugins/common/object_table.h"
#include "plugins/level_zero/event.h"
#include "plugins/level_zero/kernel.h"

namespace pka::level_zero {
namespace {

using Table = plugin::ObjectTable<adapters, Device, Queue, Gate, Event, Module, Kernel>;

void deviceGetFreeMemory(std::uint64_t* bytes, pkaPluginDevice_t device) { *bytes = Table::of(device).freeMemory(); }

void deviceCanAccessPeer(std::uint32_t* canAccess, pkaPluginDevice_t device, pkaPluginDevice_t peer) {
  *canAccess = Table::of(device).canAccess(Table::of(peer)) ? 1 : 0;
}

// Nothing needs enabling: devices in one context have peer access whenever they can reach each other.
void deviceEnablePeerAccess(pkaPluginDevice_t device, pkaPluginDevice_t peer) {
  if (!Table::of(device).canAccess(Table::of(peer))) {
    fail(PKA_ERROR_NOT_SUPPORTED, "the two devices are in different contexts, or have no link between them");
  }
}

pkaPluginApi_t makeTable() {
  pkaPluginApi_t table = Table::make();
  table.deviceGetFreeMemory = plugin::guarded<deviceGetFreeMemory>;
  table.deviceCanAccessPeer = plugin::guarded<deviceCanAccessPeer>;
  table.deviceEnablePeerAccess = plugin::guarded<deviceEnablePeerAccess>;
  return table;
}

}  // namespace
}  // namespace pka::level_zero

pkaResult_t pkaPluginGetApi(const pkaPluginApi_t** api, const pkaPluginHost_t* host) {
  static pkaPluginApi_t table = pka::level_zero::makeTable();
  return pka::plugin::negotiate(api, host, table);
}
