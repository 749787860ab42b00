#include "posing_layer.h"

#pragma GCC visibility push(default)
#include <CL/cl_ext.h>
#include <CL/cl_layer.h>
#pragma GCC visibility pop

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace {

using Buffers = std::set<const char*>;

struct Declared {
  std::set<cl_kernel_exec_info> usmFlags;
  std::shared_ptr<Buffers> buffers = std::make_shared<Buffers>();
};

struct Launch {
  cl_event event;
  cl_context context;
  std::shared_ptr<Buffers> buffers;
};

struct UsmAllocation {
  std::size_t bytes;
  cl_context context;
};

struct State {
  const std::string pose = std::getenv("OPENCL_POSE");
  std::mutex mutex;
  std::map<const char*, std::size_t> sizes;
  std::map<const char*, UsmAllocation, std::greater<>> usm;
  std::map<cl_kernel, Declared> kernels;
  std::list<Launch> launches;
  std::shared_ptr<Buffers> lastList;
  std::uint64_t valuesSet = 0;
  std::uint64_t listsDeclared = 0;
  std::uint64_t usmFreed = 0;
};

State& state = *new State;  // never freed: pka may clean up in static destructors
const cl_icd_dispatch* below = nullptr;
cl_icd_dispatch dispatch{};

void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "OpenCL violation: %s\n", rule);
  std::_Exit(70);
}

cl_int getDeviceInfo(cl_device_id device, cl_device_info key, std::size_t bytes, void* value, std::size_t* written) {
  const cl_int status = below->clGetDeviceInfo(device, key, bytes, value, written);
  if (status != CL_SUCCESS || value == nullptr) return status;
  const bool onlySvm = state.pose == "svm";
  const bool noPointers = state.pose == "no_pointers";
  if (key == CL_DEVICE_TYPE && (onlySvm || noPointers || state.pose == "usm")) {
    *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  } else if (key == CL_DEVICE_SVM_CAPABILITIES && (onlySvm || noPointers)) {
    *static_cast<cl_device_svm_capabilities*>(value) = onlySvm ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0;
  } else if (key == CL_DEVICE_EXTENSIONS && (onlySvm || noPointers)) {
    constexpr std::string_view kUsm = "cl_intel_unified_shared_memory";
    std::memset(std::strstr(static_cast<char*>(value), kUsm.data()), ' ', kUsm.size());  // NOLINT(*-data-usage)
  } else if (key == CL_DEVICE_IL_VERSION && state.pose == "no_spirv") {
    std::memset(value, 0, bytes);
  }
  return status;
}

void* allocate(cl_context context, cl_svm_mem_flags flags, std::size_t bytes, cl_uint alignment) {
  require(state.pose != "svm" || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) == 0, "the device has no fine-grained SVM");
  void* pointer = below->clSVMAlloc(context, flags, bytes, alignment);
  const std::lock_guard lock(state.mutex);
  if (pointer != nullptr) state.sizes[static_cast<char*>(pointer)] = bytes;
  return pointer;
}

void forgetFinishedLaunches() {
  state.launches.remove_if([](const Launch& launch) {
    cl_int status = CL_QUEUED;
    below->clGetEventInfo(launch.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
    return status == CL_COMPLETE && below->clReleaseEvent(launch.event) == CL_SUCCESS;
  });
}

void freeSvm(cl_context context, void* pointer) {
  const std::lock_guard lock(state.mutex);
  forgetFinishedLaunches();
  for (const Launch& launch : state.launches) {
    require(!launch.buffers->contains(static_cast<char*>(pointer)), "a buffer is freed that a pending launch names");
  }
  state.sizes.erase(static_cast<char*>(pointer));
  below->clSVMFree(context, pointer);
}

// The driver's own versions of the extension's functions that the layer checks.
struct {
  decltype(clHostMemAllocINTEL)* allocateHost;
  decltype(clMemFreeINTEL)* free;
  decltype(clEnqueueMemcpyINTEL)* copy;
} usmBelow;

void* allocateHostUsm(cl_context context, const cl_mem_properties_intel* properties, std::size_t bytes,
                      cl_uint alignment, cl_int* status) {
  void* pointer = usmBelow.allocateHost(context, properties, bytes, alignment, status);
  const std::lock_guard lock(state.mutex);
  if (pointer != nullptr) state.usm[static_cast<char*>(pointer)] = {bytes, context};
  return pointer;
}

// The events of the context's unfinished launches, each with a reference. All of them may use any USM of the context.
std::vector<cl_event> launchesIn(cl_context context) {
  const std::lock_guard lock(state.mutex);
  forgetFinishedLaunches();
  std::vector<cl_event> events;
  for (const Launch& launch : state.launches) {
    if (launch.context == context && below->clRetainEvent(launch.event) == CL_SUCCESS) events.push_back(launch.event);
  }
  return events;
}

template <bool kBlocks>
cl_int freeUsm(cl_context context, void* pointer) {
  for (cl_event launch : launchesIn(context)) {
    require(kBlocks, "USM is freed while a kernel may reach it indirectly");
    below->clWaitForEvents(1, &launch);
    below->clReleaseEvent(launch);
  }
  const std::lock_guard lock(state.mutex);
  state.usm.erase(static_cast<char*>(pointer));
  ++state.usmFreed;
  return usmBelow.free(context, pointer);
}

cl_context contextOf(cl_command_queue queue) {
  cl_context context = nullptr;
  below->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
  return context;
}

cl_int copyUsm(cl_command_queue queue, cl_bool blocks, void* dst, const void* src, std::size_t bytes, cl_uint waitCount,
               const cl_event* waits, cl_event* event) {
  for (const char* side : {static_cast<const char*>(dst), static_cast<const char*>(src)}) {
    const std::lock_guard lock(state.mutex);
    const auto found = state.usm.lower_bound(side);
    const bool isUsm = found != state.usm.end() && side < found->first + found->second.bytes;
    require(!isUsm || found->second.context == contextOf(queue), "a copy names USM of another context");
  }
  return usmBelow.copy(queue, blocks, dst, src, bytes, waitCount, waits, event);
}

void* getExtensionFunction(cl_platform_id platform, const char* name) {
  void* const own = below->clGetExtensionFunctionAddressForPlatform(platform, name);
  const auto intercept = [&]<typename Function>(Function*& original, Function* checked) {
    original = reinterpret_cast<Function*>(own);
    return reinterpret_cast<void*>(checked);
  };
  const std::string_view wanted = name;
  if (own == nullptr) return nullptr;
  if (wanted == "clHostMemAllocINTEL") return intercept(usmBelow.allocateHost, allocateHostUsm);
  if (wanted == "clMemFreeINTEL") return intercept(usmBelow.free, freeUsm<false>);
  if (wanted == "clMemBlockingFreeINTEL") return reinterpret_cast<void*>(freeUsm<true>);
  if (wanted == "clEnqueueMemcpyINTEL") return intercept(usmBelow.copy, copyUsm);
  return own;
}

cl_int setArgument(cl_kernel kernel, cl_uint index, std::size_t bytes, const void* value) {
  const std::lock_guard lock(state.mutex);
  ++state.valuesSet;
  return below->clSetKernelArg(kernel, index, bytes, value);
}

cl_int setExecInfo(cl_kernel kernel, cl_kernel_exec_info key, std::size_t bytes, const void* value) {
  const std::lock_guard lock(state.mutex);
  if (key == CL_KERNEL_EXEC_INFO_SVM_PTRS) {
    const auto* pointers = static_cast<const char* const*>(value);
    const std::size_t count = bytes / sizeof(void*);
    state.kernels[kernel].buffers = std::make_shared<Buffers>(pointers, pointers + count);
    ++state.listsDeclared;
    return CL_SUCCESS;  // PoCL needs no list, and would walk it at every launch
  }
  if (*static_cast<const cl_bool*>(value) == CL_TRUE) state.kernels[kernel].usmFlags.insert(key);
  return below->clSetKernelExecInfo(kernel, key, bytes, value);
}

cl_int releaseKernel(cl_kernel kernel) {
  const std::lock_guard lock(state.mutex);
  state.kernels.erase(kernel);
  return below->clReleaseKernel(kernel);
}

cl_int launchKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes, const std::size_t* offset,
                    const std::size_t* global, const std::size_t* local, cl_uint waitCount, const cl_event* waits,
                    cl_event* event) {
  const std::lock_guard lock(state.mutex);
  const Declared& declared = state.kernels[kernel];
  require(state.pose != "usm" || declared.usmFlags.size() == 3, "a kernel may not reach USM indirectly");
  require(std::ranges::all_of(*declared.buffers, [](const char* buffer) { return state.sizes.contains(buffer); }),
          "a launch names a buffer that was freed");
  const cl_int status =
      below->clEnqueueNDRangeKernel(queue, kernel, axes, offset, global, local, waitCount, waits, event);
  state.lastList = declared.buffers;
  if (status == CL_SUCCESS && event != nullptr && (state.pose == "usm" || !declared.buffers->empty())) {
    below->clRetainEvent(*event);
    state.launches.push_back({*event, contextOf(queue), declared.buffers});
  }
  return status;
}

bool lastLaunchReached(const void* svm) {
  const std::lock_guard lock(state.mutex);
  return std::ranges::any_of(
      *state.lastList, [&](const char* buffer) { return svm >= buffer && svm < buffer + state.sizes.at(buffer); });
}

template <auto Member>
std::uint64_t read() {
  const std::lock_guard lock(state.mutex);
  return state.*Member;
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const pka::test::LayerReport* pkaPosingLayerReport() {
  static const pka::test::LayerReport report{read<&State::valuesSet>, read<&State::listsDeclared>, lastLaunchReached,
                                             read<&State::usmFreed>};
  return &report;
}

cl_int clGetLayerInfo(cl_layer_info key, std::size_t /*bytes*/, void* value, std::size_t* written) {
  if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (value != nullptr) *static_cast<cl_layer_api_version*>(value) = CL_LAYER_API_VERSION_100;
  if (written != nullptr) *written = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint /*count*/, const cl_icd_dispatch* target, cl_uint* ownCount, const cl_icd_dispatch** own) {
  below = target;
  dispatch.clGetDeviceInfo = getDeviceInfo;
  dispatch.clGetExtensionFunctionAddressForPlatform = getExtensionFunction;
  dispatch.clSVMAlloc = allocate;
  dispatch.clSVMFree = freeSvm;
  dispatch.clSetKernelArg = setArgument;
  dispatch.clSetKernelExecInfo = setExecInfo;
  dispatch.clReleaseKernel = releaseKernel;
  dispatch.clEnqueueNDRangeKernel = launchKernel;
  *ownCount = sizeof dispatch / sizeof(void*);
  *own = &dispatch;
  return CL_SUCCESS;
}
