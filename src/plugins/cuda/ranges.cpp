// NVTX ranges. NVTX is header-only, and loads the tool that NVTX_INJECTION64_PATH names.
#include <atomic>
#include <cstdint>
#include <cstdlib>

#include "plugins/cuda/extensions.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

namespace pka::vendor {
namespace {

// NVTX reads the variable only at its first call, so that call is put off until a tool has set the variable.
// secure_getenv also keeps NVTX from trusting the variable in a setuid process.
std::atomic<bool> toolIsListening{false};

std::uint32_t lookForTool() {
  if (secure_getenv("NVTX_INJECTION64_PATH") != nullptr) toolIsListening = true;
  return toolIsListening ? 1 : 0;
}

}  // namespace

void addRangeFunctions(pkaPluginApi_t& table) {
  table.rangesWanted = lookForTool;
  table.rangePush = [](const char* label) {
    if (toolIsListening) nvtxRangePushA(label);
  };
  table.rangePop = [] {
    if (toolIsListening) nvtxRangePop();
  };
}

}  // namespace pka::vendor
#else
void pka::vendor::addRangeFunctions(pkaPluginApi_t& /*table*/) {}
#endif
