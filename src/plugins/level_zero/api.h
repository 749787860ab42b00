// The functions of the Level Zero loader, the handling of their errors, and RAII owners for their handles.
#pragma once

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "plugins/level_zero/beyond_headers.h"
#include "plugins/level_zero/teardown.h"
#include "support/error.h"

namespace pka::level_zero {

// Every loader has these.
#define PKA_LEVEL_ZERO_REQUIRED_FUNCTIONS(X)    \
  X(zeCommandListAppendBarrier)                 \
  X(zeCommandListAppendLaunchCooperativeKernel) \
  X(zeCommandListAppendLaunchKernel)            \
  X(zeCommandListAppendMemoryCopy)              \
  X(zeCommandListAppendMemoryCopyRegion)        \
  X(zeCommandListAppendMemoryFill)              \
  X(zeCommandListAppendWriteGlobalTimestamp)    \
  X(zeCommandListCreateImmediate)               \
  X(zeCommandListDestroy)                       \
  X(zeContextCreate)                            \
  X(zeContextDestroy)                           \
  X(zeDeviceCanAccessPeer)                      \
  X(zeDeviceGet)                                \
  X(zeDeviceGetCacheProperties)                 \
  X(zeDeviceGetCommandQueueGroupProperties)     \
  X(zeDeviceGetComputeProperties)               \
  X(zeDeviceGetMemoryAccessProperties)          \
  X(zeDeviceGetMemoryProperties)                \
  X(zeDeviceGetModuleProperties)                \
  X(zeDeviceGetProperties)                      \
  X(zeDriverGet)                                \
  X(zeDriverGetApiVersion)                      \
  X(zeDriverGetExtensionProperties)             \
  X(zeDriverGetProperties)                      \
  X(zeEventCreate)                              \
  X(zeEventDestroy)                             \
  X(zeEventHostReset)                           \
  X(zeEventHostSignal)                          \
  X(zeEventHostSynchronize)                     \
  X(zeEventPoolCreate)                          \
  X(zeEventPoolDestroy)                         \
  X(zeEventQueryStatus)                         \
  X(zeInit)                                     \
  X(zeKernelCreate)                             \
  X(zeKernelDestroy)                            \
  X(zeKernelGetProperties)                      \
  X(zeKernelGetSourceAttributes)                \
  X(zeKernelSetArgumentValue)                   \
  X(zeKernelSetGroupSize)                       \
  X(zeKernelSetIndirectAccess)                  \
  X(zeKernelSuggestMaxCooperativeGroupCount)    \
  X(zeMemAllocDevice)                           \
  X(zeMemAllocHost)                             \
  X(zeMemAllocShared)                           \
  X(zeMemFree)                                  \
  X(zeModuleBuildLogDestroy)                    \
  X(zeModuleBuildLogGetString)                  \
  X(zeModuleCreate)                             \
  X(zeModuleDestroy)                            \
  X(zeModuleGetGlobalPointer)                   \
  X(zeModuleGetProperties)

// These are null with an older loader. Check the driver's version too before calling one.
#define PKA_LEVEL_ZERO_OPTIONAL_FUNCTIONS(X)                              \
  X(CommandListGetContextHandle, zeCommandListGetContextHandle)           \
  X(CommandListGetDeviceHandle, zeCommandListGetDeviceHandle)             \
  X(CommandListHostSynchronize, zeCommandListHostSynchronize)             \
  X(CommandListImmediateGetFlags, zeCommandListImmediateGetFlags)         \
  X(CommandListIsImmediate, zeCommandListIsImmediate)                     \
  X(decltype(::zeDevicePciGetPropertiesExt), zeDevicePciGetPropertiesExt) \
  X(InitDrivers, zeInitDrivers)                                           \
  X(LoaderIsInTearDown, zelCheckIsLoaderInTearDown)

// NOLINTBEGIN(bugprone-macro-parentheses)
struct Api {
#define PKA_DECLARE(name) decltype(::name)* name;
  PKA_LEVEL_ZERO_REQUIRED_FUNCTIONS(PKA_DECLARE)
#undef PKA_DECLARE
#define PKA_DECLARE(type, name) type* name;
  PKA_LEVEL_ZERO_OPTIONAL_FUNCTIONS(PKA_DECLARE)
#undef PKA_DECLARE
};
// NOLINTEND(bugprone-macro-parentheses)

// Filled by loadApi, and constant from then on.
inline Api api{};
void loadApi();

std::string resultName(ze_result_t result);  // "ZE_RESULT_ERROR_UNKNOWN (0x7ffffffe)"
[[noreturn]] void failCall(ze_result_t result, const char* call);

// Logs a failure instead of throwing, for code that has no caller to report to.
void logIfFailed(ze_result_t result, const char* call) noexcept;

inline void check(ze_result_t result, const char* call) {
  if (result != ZE_RESULT_SUCCESS) [[unlikely]] {
    failCall(result, call);
  }
}

// Calls a function of the loader, and throws if it fails.
#define PKA_ZE(function, ...) ::pka::level_zero::check(::pka::level_zero::api.function(__VA_ARGS__), #function)

// For the result of a query: whether the work has finished. Throws on a failure.
inline bool isReady(ze_result_t result, const char* call) {
  if (result == ZE_RESULT_NOT_READY) return false;
  check(result, call);
  return true;
}

struct Destroy {
  template <typename Handle>
  void operator()(Handle handle) const {
    if (driverIsAlive()) destroy(handle);
  }

 private:
  static void destroy(ze_context_handle_t context) { api.zeContextDestroy(context); }
  static void destroy(ze_command_list_handle_t list) { api.zeCommandListDestroy(list); }
  static void destroy(ze_event_pool_handle_t pool) { api.zeEventPoolDestroy(pool); }
  static void destroy(ze_event_handle_t event) { api.zeEventDestroy(event); }
  static void destroy(ze_module_handle_t module) { api.zeModuleDestroy(module); }
  static void destroy(ze_module_build_log_handle_t log) { api.zeModuleBuildLogDestroy(log); }
  static void destroy(ze_kernel_handle_t kernel) { api.zeKernelDestroy(kernel); }
};

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy>;

struct FreeMemory {
  ze_context_handle_t context = nullptr;
  void operator()(void* pointer) const {
    if (driverIsAlive()) api.zeMemFree(context, pointer);
  }
};

// Calls a function whose last parameter receives a new handle.
template <typename Handle, typename Function, typename... Args>
Owned<Handle> create(const char* call, Function* function, Args... args) {
  Handle handle = nullptr;
  check(function(args..., &handle), call);
  return Owned<Handle>(handle);
}

// Calls a function whose last parameters are a count and an array: once to get the count, and once to fill the array.
// The items start as copies of `blank`.
template <typename Item, typename Function, typename... Args>
std::vector<Item> enumerate(const char* call, const Item& blank, Function function, Args... args) {
  std::uint32_t count = 0;
  check(function(args..., &count, nullptr), call);
  std::vector<Item> items(count, blank);
  if (count != 0) check(function(args..., &count, items.data()), call);
  items.resize(count, blank);
  return items;
}

}  // namespace pka::level_zero
