// Launching kernels, their attributes and their occupancy.
#include <algorithm>

#include "api/entry.h"

using namespace pka::cudart;

namespace {

Kernel& currentKernel(const void* stub) { return kernelOf(currentDevice(), stub); }

void apply(pkaLaunchConfig_t& config, const cudaLaunchAttribute& attribute) {
  switch (attribute.id) {
    case cudaLaunchAttributeCooperative:
      config.flags = attribute.val.cooperative != 0 ? PKA_LAUNCH_COOPERATIVE : 0;
      return;
    case cudaLaunchAttributeClusterDimension:
      std::ranges::copy(std::array{attribute.val.clusterDim.x, attribute.val.clusterDim.y, attribute.val.clusterDim.z},
                        config.cluster);
      return;
    // These are hints, or allow an overlap that a correct program cannot rely on.
    case cudaLaunchAttributeIgnore:
    case cudaLaunchAttributeAccessPolicyWindow:
    case cudaLaunchAttributeProgrammaticStreamSerialization:
    case cudaLaunchAttributePriority:
    case cudaLaunchAttributePreferredSharedMemoryCarveout:
      return;
    default:
      fail(cudaErrorNotSupported, "pka has no launch attribute ", attribute.id);
  }
}

// 0 if such a block cannot run.
int occupancy(const Kernel& kernel, int threads, size_t sharedBytes) {
  if (threads <= 0) fail(cudaErrorInvalidValue, "a block cannot have ", threads, " threads");
  if (threads > kernel.maxThreads || sharedBytes > kernel.maxDynamicSharedBytes) return 0;
  return static_cast<int>(outputOf(pkaKernelGetOccupancy, kernel.handle, threads, sharedBytes));
}

}  // namespace

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  return call(__func__, [&] { launch(kernel, launchConfig(grid, block, sharedBytes), arguments, *streamOf(stream)); });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                        cudaStream_t stream) {
  return call(__func__, [&] {
    pkaLaunchConfig_t config = launchConfig(grid, block, sharedBytes);
    config.flags = PKA_LAUNCH_COOPERATIVE;
    launch(kernel, config, arguments, *streamOf(stream));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel, void** arguments) {
  return call(__func__, [&] {
    const cudaLaunchConfig_t& given = required(launch, "config");
    pkaLaunchConfig_t config = launchConfig(given.gridDim, given.blockDim, given.dynamicSmemBytes);
    for (unsigned i = 0; i < given.numAttrs; ++i) apply(config, (&required(given.attrs, "config->attrs"))[i]);
    pka::cudart::launch(kernel, config, arguments, *streamOf(given.stream));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return get(__func__, attributes, [&] {
    const Kernel& found = currentKernel(kernel);
    cudaFuncAttributes all{};
    all.sharedSizeBytes = static_cast<size_t>(found.attribute(PKA_KERNEL_STATIC_SHARED_BYTES));
    all.localSizeBytes = static_cast<size_t>(found.attribute(PKA_KERNEL_PRIVATE_BYTES));
    all.maxThreadsPerBlock = static_cast<int>(found.maxThreads);
    // Programs divide by this, so it is 1 where the driver does not count registers.
    all.numRegs = std::max(static_cast<int>(found.attribute(PKA_KERNEL_REGISTERS)), 1);
    all.ptxVersion = found.architecture;
    all.binaryVersion = architectureIn(currentDevice().text(PKA_DEVICE_ARCHITECTURE));
    all.maxDynamicSharedSizeBytes = static_cast<int>(found.maxDynamicSharedBytes);
    all.preferredShmemCarveout = found.preferredCarveout;
    return all;
  });
}

cudaError_t cudaFuncGetName(const char** name, const void* kernel) {
  return get(__func__, name, [&] { return currentKernel(kernel).symbol; });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return call(__func__, [&] {
    Kernel& found = currentKernel(kernel);
    const auto requireWithin = [&](const char* what, std::int64_t least, std::int64_t most) {
      if (value < least || value > most)
        fail(cudaErrorInvalidValue, what, " is ", value, ", but on this device it must be from ", least, " to ", most);
    };
    switch (attribute) {
      case cudaFuncAttributeMaxDynamicSharedMemorySize:
        requireWithin("the kernel's dynamic shared memory", 0, found.attribute(PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES));
        found.maxDynamicSharedBytes = static_cast<size_t>(value);
        return;
      case cudaFuncAttributePreferredSharedMemoryCarveout:
        requireWithin("the carveout", cudaSharedmemCarveoutDefault, cudaSharedmemCarveoutMaxShared);
        found.preferredCarveout = value;
        return;
      case cudaFuncAttributeClusterSchedulingPolicyPreference:
        return;
      default:
        fail(cudaErrorNotSupported, "pka cannot set the function attribute ", attribute,
             "; give a cluster's size to cudaLaunchKernelEx");
    }
  });
}

// These two are preferences, which CUDA is free to ignore too.
cudaError_t cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference) {
  return call(__func__, [&] {
    currentKernel(kernel);
    checkFlags(preference, cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig /*banks*/) {
  return call(__func__, [&] { currentKernel(kernel); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                          size_t sharedBytes) {
  return get(__func__, blocks, [&] { return occupancy(currentKernel(kernel), threads, sharedBytes); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                   size_t sharedBytes, unsigned flags) {
  return get(__func__, blocks, [&] {
    checkFlags(flags, cudaOccupancyDisableCachingOverride);
    return occupancy(currentKernel(kernel), threads, sharedBytes);
  });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel, int blocks,
                                                      int threads) {
  return get(__func__, sharedBytes, [&] {
    const Kernel& found = currentKernel(kernel);
    if (const int most = occupancy(found, threads, 0); blocks <= 0 || blocks > most) {
      fail(cudaErrorInvalidValue, "a multiprocessor holds from 1 to ", most, " such blocks, not ", blocks);
    }
    size_t fits = 0;
    for (size_t tooMuch = found.maxDynamicSharedBytes + 1; tooMuch - fits > 1;) {
      const size_t middle = fits + (tooMuch - fits) / 2;
      (occupancy(found, threads, middle) >= blocks ? fits : tooMuch) = middle;
    }
    return fits;
  });
}
