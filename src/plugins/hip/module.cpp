// Loads code objects, and makes cooperative launches.
#include <elf.h>

#include "plugins/common/cuda_like/status.h"
#include "plugins/hip/platform.h"
#include "support/error.h"

namespace pka::vendor {
namespace {

int codeObjectVersion(const pkaPluginImage_t& image) {
  return static_cast<const unsigned char*>(image.data)[EI_ABIVERSION] + 2;
}

}  // namespace

Module loadModule(const pkaPluginImage_t& image) {
  if (image.buildOptions != nullptr) {
    fail(PKA_ERROR_NOT_SUPPORTED, "HIP compiles nothing when it loads a module, so build options cannot apply");
  }
  Module module = nullptr;
  const Outcome outcome = api.moduleLoad(&module, image.data);
  if (outcome.ok()) return module;
  if (image.format != PKA_FORMAT_HSACO || outcome.status == hipErrorOutOfMemory) cuda_like::raise(outcome);

  const int version = codeObjectVersion(image);
  if (version >= 6 && api.runtimeVersion < abi::kFirstWithCodeObjectV6) {
    cuda_like::raiseAs(PKA_ERROR_NO_IMAGE_FOR_DEVICE, outcome,
                       concat("code object version ", version, " needs ROCm 6.3, and this is ", runtimeRelease(),
                              ": build with -mcode-object-version=5"));
  }
  cuda_like::raise(outcome, concat("ROCm ", runtimeRelease(), " refused a code object of version ", version,
                                   "; AMD_LOG_LEVEL=1 makes it say why"));
}

// On AMD a kernel may use all of a compute unit's shared memory without opting in. The launch itself refuses more.
Outcome allowDynamicSharedBytes(Function /*function*/, std::uint32_t /*bytes*/) { return {}; }

Outcome launchWithAttributes(Function function, const pkaPluginLaunch_t& launch, void** params, void** extra,
                             Stream stream) {
  if (extra != nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "HIP's cooperative launch takes no raw argument block");
  return api.launchCooperative(function, launch.grid[0], launch.grid[1], launch.grid[2], launch.block[0],
                               launch.block[1], launch.block[2], launch.sharedBytes, stream, params);
}

}  // namespace pka::vendor
