// Loads code objects, and adds to a launch what only HIP needs.
#include <elf.h>

#include <cstring>
#include <vector>

#include "image/amd_targets.h"
#include "plugins/common/cuda_like/status.h"
#include "plugins/hip/platform.h"
#include "support/error.h"

namespace pka::vendor {
namespace {

int codeObjectVersion(const pkaPluginImage_t& image) {
  return static_cast<const unsigned char*>(image.data)[EI_ABIVERSION] + 2;
}

}  // namespace

// ROCm loads version 6 only from 6.2 on and generic targets only after 6.3, and learns of a family's members late.
void adaptImage(std::span<std::byte> code, std::uint32_t format, DeviceId device) {
  if (format != PKA_FORMAT_HSACO) return;
  pkaPluginDeviceInfo_t info{};
  cuda_like::DeviceText text;
  platform::describeTarget(info, text, device);
  image::relabelAsVersion5(code, text.architecture);
}

Module loadModule(const pkaPluginImage_t& image, DeviceId /*device*/) {
  if (image.buildOptions != nullptr) {
    fail(PKA_ERROR_NOT_SUPPORTED, "HIP compiles nothing when it loads a module, so build options cannot apply");
  }
  Module module = nullptr;
  const Outcome outcome = api.moduleLoad(&module, image.data);
  if (outcome.ok()) return module;
  if (image.format != PKA_FORMAT_HSACO || outcome.status == hipErrorOutOfMemory) cuda_like::raise(outcome);

  const int version = codeObjectVersion(image);
  if (version >= 5 && api.runtimeVersion < abi::kFirstWithCodeObjectV5) {
    cuda_like::raiseAs(PKA_ERROR_NO_IMAGE_FOR_DEVICE, outcome,
                       concat("code objects of version 5 and later need ROCm 5.3, and this is ", runtimeRelease(),
                              ": update ROCm, or build for this processor with -mcode-object-version=4"));
  }
  cuda_like::raise(outcome, concat("ROCm ", runtimeRelease(), " refused a code object of version ", version,
                                   "; AMD_LOG_LEVEL=1 makes it say why"));
}

bool mayStartEarly(Module /*module*/, const char* /*symbol*/) { return false; }

// On AMD a kernel may use all of a compute unit's shared memory without opting in. The launch itself refuses more.
Outcome allowDynamicSharedBytes(Function /*function*/, std::uint32_t /*bytes*/) { return {}; }

bool readsPastArguments() { return api.runtimeVersion < abi::kFirstWithDynamicSharedSize; }

// What the runtime reads there becomes the size of the dynamic shared memory, so that is what it is given.
pkaPluginLaunch_t padArguments(const pkaPluginLaunch_t& launch, std::uint32_t paramCount) {
  thread_local std::vector<void*> params;
  thread_local std::vector<std::byte> block;
  thread_local std::uint32_t sharedBytes = 0;
  sharedBytes = launch.sharedBytes;
  pkaPluginLaunch_t padded = launch;
  if (launch.rawArguments == nullptr) {
    params.assign(launch.params, launch.params + paramCount);
    params.push_back(&sharedBytes);
    padded.params = params.data();
  } else {
    const std::size_t offset = (launch.rawBytes + 7) / 8 * 8 + abi::kDynamicSharedSizeOffset;
    block.assign(offset + sizeof sharedBytes, std::byte{});
    std::memcpy(block.data(), launch.rawArguments, launch.rawBytes);
    std::memcpy(&block[offset], &sharedBytes, sizeof sharedBytes);
    padded.rawArguments = block.data();
  }
  return padded;
}

Outcome launchWithAttributes(Function function, const pkaPluginLaunch_t& launch, void** params, void** extra,
                             Stream stream) {
  if (extra != nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "HIP's cooperative launch takes no raw argument block");
  return api.launchCooperative(function, launch.grid[0], launch.grid[1], launch.grid[2], launch.block[0],
                               launch.block[1], launch.block[2], launch.sharedBytes, stream, params);
}

}  // namespace pka::vendor
