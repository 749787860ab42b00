// The program's kernels and variables. Each compiled source registers its own before `main`, under the host addresses
// by which the program names them. A source's code is loaded on a device when that device first needs it.
#pragma once

#include <algorithm>

#include "state/allocations.h"

namespace pka::cudart {

// One compiled source.
struct Source;

// `bundle` is a .pka file in memory, which several sources may share. It is empty if there is no device code.
Source* addSource(const void* bundle, std::size_t bytes);
void addKernel(Source& source, const void* stub, const char* symbol);
void addVariable(Source& source, const void* shadow, const char* symbol);
// Allocates a `__managed__` variable, and stores its address in `slot`, through which the host's code reaches it.
void addManagedVariable(Source& source, void** slot, void* initialValue, const char* symbol, std::size_t bytes);
void removeSource(Source* source);

// What a block may have without asking for more.
inline constexpr std::int64_t kUsualSharedBytes = std::int64_t{48} << 10;
// OpenCL on a CPU allows larger blocks than this, but programs size their arrays by CUDA's limit.
inline constexpr std::int64_t kMostThreads = 1024;
inline constexpr std::int64_t kRegistersPerBlock = 65536;

// A kernel on one device.
struct Kernel {
  Kernel(pkaKernel_t found, pkaModule_t module, const Source& from, const char* registeredSymbol);

  [[nodiscard]] std::int64_t attribute(std::uint32_t key) const { return outputOf(pkaKernelGetAttribute, handle, key); }

  pkaKernel_t handle;
  const Source* source;
  const char* symbol;
  std::vector<pkaArg_t> parameters;  // each one's type and size
  int architecture;                  // the __CUDA_ARCH__ that it was compiled with, divided by 10
  std::int64_t maxThreads = std::min(attribute(PKA_KERNEL_MAX_THREADS_PER_BLOCK), kMostThreads);
  std::atomic<std::size_t> maxDynamicSharedBytes;
  std::atomic<int> preferredCarveout{-1};
};

// The compute capability, times 10, of a target such as "sm_90". Other vendors' targets are compiled as for 7.0.
int architectureIn(const char* target);

// The kernel lasts until its source is removed or its device is reset.
Kernel& kernelOf(Device& device, const void* stub);
std::shared_ptr<Allocation> variableOf(Device& device, const void* shadow);
// Makes the variables of every loaded module known by their device addresses, which a kernel may have given out.
void findLoadedVariables(Device& device);
void unloadModules(Device& device);

}  // namespace pka::cudart
