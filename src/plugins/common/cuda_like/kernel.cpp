#include "plugins/common/cuda_like/kernel.h"

#include <algorithm>
#include <span>

#include "plugins/common/cuda_like/graph.h"
#include "plugins/common/cuda_like/table.h"

namespace pka::cuda_like {

using vendor::api;

Kernel::Kernel(const Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info)
    : device_(module.device()),
      paramCount_(desc.paramCount),
      hasLocalParams_(std::ranges::any_of(std::span(desc.params, desc.paramCount),
                                          [](const auto& param) { return param.kind == PKA_PARAM_LOCAL; })) {
  const DeviceScope scope(device_.context());
  if (failedWith(vendor::kNotFound, api.moduleGetFunction(&function_, module.native(), desc.symbol))) {
    fail(PKA_ERROR_NOT_FOUND, "the driver finds no kernel ", abbreviate(desc.symbol), " in the module");
  }
  const auto read = [&](vendor::FunctionAttribute attribute) {
    int value = 0;
    check(api.functionGetAttribute(&value, attribute, function_));
    return static_cast<std::uint32_t>(std::max(value, 0));
  };
  info.maxThreadsPerBlock = read(vendor::kKernelMaxThreads);
  info.staticSharedBytes = read(vendor::kKernelStaticSharedBytes);
  info.registers = read(vendor::kKernelRegisters);
  info.privateBytes = read(vendor::kKernelPrivateBytes);
  info.subGroupSize = vendor::kFixedSubGroupSize;
  allowedSharedBytes_ = read(vendor::kKernelMaxDynamicSharedBytes);
  mayStartEarly_ = vendor::mayStartEarly(module.native(), desc.symbol);
}

void Kernel::prepareLaunch(std::uint32_t sharedBytes) {
  if (hasLocalParams_) {
    fail(PKA_ERROR_NOT_SUPPORTED, "the kernel has local-memory parameters, which only OpenCL can pass; use the opencl ",
         "backend, or extern __shared__ memory");
  }
  const vendor::Outcome outcome = allowSharedBytes(sharedBytes);
  if (outcome.status == vendor::kInvalidValue) {
    raiseAs(PKA_ERROR_INVALID_LAUNCH_CONFIG, outcome, concat("the kernel cannot have ", sharedBytes, " shared bytes"));
  }
  check(outcome);
}

// The limit belongs to the function, and another thread may be about to rely on it, so it only ever rises.
vendor::Outcome Kernel::allowSharedBytes(std::uint32_t bytes) {
  if (bytes <= allowedSharedBytes_.load(std::memory_order_acquire)) return {};
  const std::lock_guard lock(limitMutex_);
  if (bytes <= allowedSharedBytes_.load(std::memory_order_relaxed)) return {};
  const vendor::Outcome outcome = vendor::allowDynamicSharedBytes(function_, bytes);
  if (outcome.ok()) allowedSharedBytes_.store(bytes, std::memory_order_release);
  return outcome;
}

namespace {

void createKernel(pkaPluginKernel_t* kernel, pkaPluginKernelInfo_t* info, pkaPluginModule_t module,
                  const pkaPluginKernelDesc_t* desc) {
  *kernel = toHandle(std::make_unique<Kernel>(as<Module>(module), *desc, *info));
}

void getOccupancy(std::uint32_t* blocksPerUnit, pkaPluginKernel_t handle, std::uint32_t threadsPerBlock,
                  std::uint32_t sharedBytes) {
  auto& kernel = as<Kernel>(handle);
  const DeviceScope scope(kernel.device().context());
  int blocks = 0;
  if (!failedWith(vendor::kInvalidValue, kernel.allowSharedBytes(sharedBytes))) {
    check(api.functionGetOccupancy(&blocks, kernel.function(), static_cast<int>(threadsPerBlock), sharedBytes));
  }
  *blocksPerUnit = static_cast<std::uint32_t>(blocks);
}

inline vendor::Outcome launchWithoutAttributes(Queue& queue, const pkaPluginLaunch_t& launch, void** params,
                                               void** extra) {
  return queue.call(CallKind::Launch, [&](vendor::Stream on) {
    return api.launchKernel(as<Kernel>(launch.kernel).function(), launch.grid[0], launch.grid[1], launch.grid[2],
                            launch.block[0], launch.block[1], launch.block[2], launch.sharedBytes, on, params, extra);
  });
}

[[gnu::noinline]] vendor::Outcome launchSlowPath(Queue& queue, Kernel& kernel, pkaPluginLaunch_t launch) {
  if (vendor::readsPastArguments()) launch = vendor::padArguments(launch, kernel.paramCount());
  if (!kernel.isReadyFor(launch.sharedBytes)) {
    const DeviceScope scope(kernel.device().context());
    kernel.prepareLaunch(launch.sharedBytes);
  }
  LaunchArguments arguments(launch);
  if (!hasAttributes(launch)) return launchWithoutAttributes(queue, launch, arguments.params(), arguments.extra());
  const CurrentContext current(kernel.device().context());
  return vendor::launchWithAttributes(kernel.function(), launch, arguments.params(), arguments.extra(), queue.stream());
}

[[gnu::always_inline, gnu::flatten]] inline void launch(pkaPluginQueue_t handle, const pkaPluginLaunch_t* launch) {
  auto& queue = as<Queue>(handle);
  if (queue.isRecorder()) [[unlikely]] {
    return asRecorder(queue)->add(*launch);
  }
  auto& kernel = as<Kernel>(launch->kernel);
  if (!hasAttributes(*launch) && launch->rawArguments == nullptr && kernel.isReadyFor(launch->sharedBytes)) [[likely]] {
    check(launchWithoutAttributes(queue, *launch, const_cast<void**>(launch->params), nullptr));
  } else {
    check(launchSlowPath(queue, kernel, *launch));
  }
}

}  // namespace

void addKernelFunctions(pkaPluginApi_t& table) {
  table.kernelCreate = guarded<createKernel>;
  table.kernelGetOccupancy = guarded<getOccupancy>;
  table.kernelDestroy = destroy<Kernel>;
  table.launch = guarded<launch>;
}

}  // namespace pka::cuda_like
