// The functions of the OpenCL ICD loader, the handling of their errors, and RAII owners for their handles.
#pragma once

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <memory>
#include <string>
#include <type_traits>

#include "support/error.h"

namespace pka::opencl {

// Every loader of OpenCL 2.0 or later has these.
#define PKA_OPENCL_REQUIRED_FUNCTIONS(X)      \
  X(clBuildProgram)                           \
  X(clCreateBuffer)                           \
  X(clCreateCommandQueueWithProperties)       \
  X(clCreateContext)                          \
  X(clCreateKernel)                           \
  X(clCreateProgramWithBinary)                \
  X(clCreateUserEvent)                        \
  X(clEnqueueBarrierWithWaitList)             \
  X(clEnqueueCopyBufferRect)                  \
  X(clEnqueueMarkerWithWaitList)              \
  X(clEnqueueNDRangeKernel)                   \
  X(clEnqueueNativeKernel)                    \
  X(clEnqueueReadBufferRect)                  \
  X(clEnqueueSVMMemFill)                      \
  X(clEnqueueSVMMemcpy)                       \
  X(clEnqueueWriteBufferRect)                 \
  X(clFlush)                                  \
  X(clGetCommandQueueInfo)                    \
  X(clGetContextInfo)                         \
  X(clGetDeviceIDs)                           \
  X(clGetDeviceInfo)                          \
  X(clGetEventInfo)                           \
  X(clGetEventProfilingInfo)                  \
  X(clGetExtensionFunctionAddressForPlatform) \
  X(clGetKernelInfo)                          \
  X(clGetKernelWorkGroupInfo)                 \
  X(clGetPlatformIDs)                         \
  X(clGetPlatformInfo)                        \
  X(clGetProgramBuildInfo)                    \
  X(clReleaseCommandQueue)                    \
  X(clReleaseContext)                         \
  X(clReleaseEvent)                           \
  X(clReleaseKernel)                          \
  X(clReleaseMemObject)                       \
  X(clReleaseProgram)                         \
  X(clRetainCommandQueue)                     \
  X(clRetainContext)                          \
  X(clRetainEvent)                            \
  X(clSVMAlloc)                               \
  X(clSVMFree)                                \
  X(clSetEventCallback)                       \
  X(clSetKernelArg)                           \
  X(clSetKernelArgSVMPointer)                 \
  X(clSetKernelExecInfo)                      \
  X(clSetUserEventStatus)                     \
  X(clWaitForEvents)

// These are null with an older loader. Check the driver's version too, because the loader calls through the driver's
// table without checking the entry.
#define PKA_OPENCL_OPTIONAL_FUNCTIONS(X) \
  X(clCreateProgramWithIL)               \
  X(clGetKernelSubGroupInfo)             \
  X(clSetProgramSpecializationConstant)

struct Api {
#define PKA_DECLARE(name) decltype(::name)* name;  // NOLINT(bugprone-macro-parentheses)
  PKA_OPENCL_REQUIRED_FUNCTIONS(PKA_DECLARE)
  PKA_OPENCL_OPTIONAL_FUNCTIONS(PKA_DECLARE)
#undef PKA_DECLARE
};

// Filled by loadApi, and constant from then on.
inline Api api{};
void loadApi();

std::string statusName(cl_int status);  // "CL_INVALID_VALUE (-30)"
[[noreturn]] void failCall(cl_int status, const char* call);

inline void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) [[unlikely]] {
    failCall(status, call);
  }
}

struct Release {
  void operator()(cl_context context) const { api.clReleaseContext(context); }
  void operator()(cl_command_queue queue) const { api.clReleaseCommandQueue(queue); }
  void operator()(cl_event event) const { api.clReleaseEvent(event); }
  void operator()(cl_mem buffer) const { api.clReleaseMemObject(buffer); }
  void operator()(cl_program program) const { api.clReleaseProgram(program); }
  void operator()(cl_kernel kernel) const { api.clReleaseKernel(kernel); }
};

// One reference to an OpenCL object.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

// Calls a function that returns a new object and reports its status through its last parameter.
template <typename Function, typename... Args>
auto create(const char* call, Function* function, Args... args) {
  cl_int status = CL_SUCCESS;
  Owned<decltype(function(args..., &status))> object(function(args..., &status));
  check(status, call);
  return object;
}

// Calls a clEnqueue* function with an empty wait list, and returns the command's event.
template <typename Function, typename... Args>
Owned<cl_event> enqueue(const char* call, Function* function, Args... args) {
  cl_event event = nullptr;
  check(function(args..., 0, nullptr, &event), call);
  return Owned<cl_event>(event);
}

inline Owned<cl_event> retain(cl_event event) {
  check(api.clRetainEvent(event), "clRetainEvent");
  return Owned<cl_event>(event);
}

// Reads a value through one of the clGet*Info functions; zero if the driver does not give it.
template <typename Value, typename Getter, typename... Keys>
Value query(Getter* getter, Keys... keys) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the value may be a handle
  return getter(keys..., sizeof(Value), &value, nullptr) == CL_SUCCESS ? value : Value{};
}

// Whether a command has finished or failed.
inline bool hasEnded(cl_event command) {
  return query<cl_int>(api.clGetEventInfo, command, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_COMPLETE;
}

// Like `query`, for a vector or string of any length; empty if the driver does not give it.
template <typename List, typename Getter, typename... Keys>
List queryList(Getter* getter, Keys... keys) {
  constexpr std::size_t kItemBytes = sizeof(typename List::value_type);  // NOLINT(bugprone-sizeof-expression)
  std::size_t bytes = 0;
  if (getter(keys..., 0, nullptr, &bytes) != CL_SUCCESS) return {};
  List list(bytes / kItemBytes, {});
  if (list.empty() || getter(keys..., list.size() * kItemBytes, list.data(), nullptr) != CL_SUCCESS) return {};
  return list;
}

// Reads a string, and removes its NUL and the white space that some drivers pad it with.
template <typename Getter, typename... Keys>
std::string queryText(Getter* getter, Keys... keys) {
  auto text = queryList<std::string>(getter, keys...);
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return text.erase(0, text.find_first_not_of(" \n"));
}

}  // namespace pka::opencl
