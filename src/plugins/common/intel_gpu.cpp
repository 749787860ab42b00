#include "plugins/common/intel_gpu.h"

#include "support/error.h"

namespace pka::plugin {

// The compiler emulates double where it can. Elsewhere it empties the kernels that use double, and marks them.
std::string IntelGpu::optionsForDoubles(std::string_view prefix) const {
  return hasDoubles ? "" : concat(' ', prefix, "-fp64-gen-emu ", prefix, "-poison-unsupported-fp64-kernels");
}

// Older drivers walk a block such as 24 x 4 along y first, and neither SPIR-V nor a build option can ask for an order.
// But their compiler fixes the order x, y, z for a kernel that calls a sub-group block function, which it knows by
// name.
void IntelGpu::keepThreadsInOrder(SpirvModule& module) const {
  if (build < kWalksXFirst) {
    module.beginKernelsWithCall("pka_like__builtin_spirv_OpSubgroupBlock", SpirvModule::Body::Empty);
  }
}

void IntelGpu::requireCompiled(std::string_view symbol, std::string_view attributes) {
  if (attributes.find("invalid_kernel") == std::string_view::npos) return;
  fail(PKA_ERROR_NOT_SUPPORTED, "the kernel ", abbreviate(symbol),
       " uses double, which this GPU lacks and its driver does not emulate; use float, with literals such as 0.1f "
       "(drivers of 2023 or later emulate double on Arc A-series GPUs)");
}

}  // namespace pka::plugin
