#include "plugins/common/cuda_like/table.h"

#include "plugins/common/cuda_like/vendor.h"

namespace pka::cuda_like {
namespace {

pkaPluginApi_t makeTable() {
  pkaPluginApi_t table{};
  addDeviceFunctions(table);
  addQueueFunctions(table);
  addHostCallFunctions(table);
  addEventFunctions(table);
  addMemoryFunctions(table);
  addModuleFunctions(table);
  addKernelFunctions(table);
  addGraphFunctions(table);
  vendor::completeTable(table);
  return table;
}

}  // namespace
}  // namespace pka::cuda_like

extern "C" pkaResult_t pkaPluginGetApi(const pkaPluginApi_t** api, const pkaPluginHost_t* host) {
  static pkaPluginApi_t table = pka::cuda_like::makeTable();
  return pka::plugin::negotiate(api, host, table);
}
