// The CUDA driver API under the names that plugins/common/cuda_like uses.
#pragma once

#include <cuda.h>
#include <cudaTypedefs.h>

#include <array>
#include <cstdint>

#include "plugins/common/cuda_like/entry_point.h"

// Each row has a member of Api, the exported symbol and its signature. The last two include their version, because the
// plain names mean different functions in different toolkits. All of them exist in the 12.0 driver.
#define PKA_CUDA_FUNCTIONS(X)                                                                           \
  X(init, "cuInit", cuInit_v2000)                                                                       \
  X(getErrorName, "cuGetErrorName", cuGetErrorName_v6000)                                               \
  X(getErrorString, "cuGetErrorString", cuGetErrorString_v6000)                                         \
  X(deviceGetCount, "cuDeviceGetCount", cuDeviceGetCount_v2000)                                         \
  X(deviceGet, "cuDeviceGet", cuDeviceGet_v2000)                                                        \
  X(deviceGetName, "cuDeviceGetName", cuDeviceGetName_v2000)                                            \
  X(deviceGetUuid, "cuDeviceGetUuid_v2", cuDeviceGetUuid_v11040)                                        \
  X(deviceGetPciAddress, "cuDeviceGetPCIBusId", cuDeviceGetPCIBusId_v4010)                              \
  X(deviceGetAttribute, "cuDeviceGetAttribute", cuDeviceGetAttribute_v2000)                             \
  X(deviceGetTotalMemory, "cuDeviceTotalMem_v2", cuDeviceTotalMem_v3020)                                \
  X(deviceCanAccessPeer, "cuDeviceCanAccessPeer", cuDeviceCanAccessPeer_v4000)                          \
  X(primaryContextRetain, "cuDevicePrimaryCtxRetain", cuDevicePrimaryCtxRetain_v7000)                   \
  X(primaryContextRelease, "cuDevicePrimaryCtxRelease_v2", cuDevicePrimaryCtxRelease_v11000)            \
  X(getCurrent, "cuCtxGetCurrent", cuCtxGetCurrent_v4000)                                               \
  X(setCurrent, "cuCtxSetCurrent", cuCtxSetCurrent_v4000)                                               \
  X(getCurrentDevice, "cuCtxGetDevice", cuCtxGetDevice_v2000)                                           \
  X(deviceSynchronize, "cuCtxSynchronize", cuCtxSynchronize_v2000)                                      \
  X(enablePeerAccess, "cuCtxEnablePeerAccess", cuCtxEnablePeerAccess_v4000)                             \
  X(getLimit, "cuCtxGetLimit", cuCtxGetLimit_v3010)                                                     \
  X(setLimit, "cuCtxSetLimit", cuCtxSetLimit_v3010)                                                     \
  X(getStreamPriorityRange, "cuCtxGetStreamPriorityRange", cuCtxGetStreamPriorityRange_v5050)           \
  X(exchangeCaptureMode, "cuThreadExchangeStreamCaptureMode", cuThreadExchangeStreamCaptureMode_v10010) \
  X(streamCreate, "cuStreamCreateWithPriority", cuStreamCreateWithPriority_v5050)                       \
  X(streamDestroy, "cuStreamDestroy_v2", cuStreamDestroy_v4000)                                         \
  X(streamGetContext, "cuStreamGetCtx", cuStreamGetCtx_v9020)                                           \
  X(streamQuery, "cuStreamQuery", cuStreamQuery_v2000)                                                  \
  X(streamSynchronize, "cuStreamSynchronize", cuStreamSynchronize_v2000)                                \
  X(streamWaitEvent, "cuStreamWaitEvent", cuStreamWaitEvent_v3020)                                      \
  X(streamWaitValue, "cuStreamWaitValue32_v2", cuStreamWaitValue32_v11070)                              \
  X(streamAddCallback, "cuStreamAddCallback", cuStreamAddCallback_v5000)                                \
  X(streamIsCapturing, "cuStreamIsCapturing", cuStreamIsCapturing_v10000)                               \
  X(eventCreate, "cuEventCreate", cuEventCreate_v2000)                                                  \
  X(eventDestroy, "cuEventDestroy_v2", cuEventDestroy_v4000)                                            \
  X(eventRecord, "cuEventRecord", cuEventRecord_v2000)                                                  \
  X(eventQuery, "cuEventQuery", cuEventQuery_v2000)                                                     \
  X(eventSynchronize, "cuEventSynchronize", cuEventSynchronize_v2000)                                   \
  X(eventGetElapsedTime, "cuEventElapsedTime", cuEventElapsedTime_v2000)                                \
  X(getMemoryInfo, "cuMemGetInfo_v2", cuMemGetInfo_v3020)                                               \
  X(allocateDevice, "cuMemAlloc_v2", cuMemAlloc_v3020)                                                  \
  X(allocateManaged, "cuMemAllocManaged", cuMemAllocManaged_v6000)                                      \
  X(allocatePinned, "cuMemHostAlloc", cuMemHostAlloc_v2020)                                             \
  X(freeDevice, "cuMemFree_v2", cuMemFree_v3020)                                                        \
  X(freePinned, "cuMemFreeHost", cuMemFreeHost_v2000)                                                   \
  X(hostRegister, "cuMemHostRegister_v2", cuMemHostRegister_v6050)                                      \
  X(hostUnregister, "cuMemHostUnregister", cuMemHostUnregister_v4000)                                   \
  X(getMappedAddress, "cuMemHostGetDevicePointer_v2", cuMemHostGetDevicePointer_v3020)                  \
  X(prefetch, "cuMemPrefetchAsync", cuMemPrefetchAsync_v8000)                                           \
  X(advise, "cuMemAdvise", cuMemAdvise_v8000)                                                           \
  X(getPointerAttributes, "cuPointerGetAttributes", cuPointerGetAttributes_v7000)                       \
  X(copyRow, "cuMemcpyAsync", cuMemcpyAsync_v4000)                                                      \
  X(copyBox, "cuMemcpy3DAsync_v2", cuMemcpy3DAsync_v3020)                                               \
  X(fillRow8, "cuMemsetD8Async", cuMemsetD8Async_v3020)                                                 \
  X(fillRow16, "cuMemsetD16Async", cuMemsetD16Async_v3020)                                              \
  X(fillRow32, "cuMemsetD32Async", cuMemsetD32Async_v3020)                                              \
  X(fillRows8, "cuMemsetD2D8Async", cuMemsetD2D8Async_v3020)                                            \
  X(fillRows16, "cuMemsetD2D16Async", cuMemsetD2D16Async_v3020)                                         \
  X(fillRows32, "cuMemsetD2D32Async", cuMemsetD2D32Async_v3020)                                         \
  X(moduleLoad, "cuModuleLoadDataEx", cuModuleLoadDataEx_v2010)                                         \
  X(moduleUnload, "cuModuleUnload", cuModuleUnload_v2000)                                               \
  X(moduleGetFunction, "cuModuleGetFunction", cuModuleGetFunction_v2000)                                \
  X(moduleGetVariable, "cuModuleGetGlobal_v2", cuModuleGetGlobal_v3020)                                 \
  X(functionGetAttribute, "cuFuncGetAttribute", cuFuncGetAttribute_v2020)                               \
  X(functionSetAttribute, "cuFuncSetAttribute", cuFuncSetAttribute_v9000)                               \
  X(functionGetOccupancy, "cuOccupancyMaxActiveBlocksPerMultiprocessor",                                \
    cuOccupancyMaxActiveBlocksPerMultiprocessor_v6050)                                                  \
  X(launchKernel, "cuLaunchKernel", cuLaunchKernel_v4000)                                               \
  X(launchKernelWithAttributes, "cuLaunchKernelEx", cuLaunchKernelEx_v11060)                            \
  X(graphCreate, "cuGraphCreate", cuGraphCreate_v10000)                                                 \
  X(graphAddKernelNode, "cuGraphAddKernelNode_v2", cuGraphAddKernelNode_v12000)                         \
  X(graphAddCopyNode, "cuGraphAddMemcpyNode", cuGraphAddMemcpyNode_v10000)                              \
  X(graphAddFillNode, "cuGraphAddMemsetNode", cuGraphAddMemsetNode_v10000)                              \
  X(graphSetKernelAttribute, "cuGraphKernelNodeSetAttribute", cuGraphKernelNodeSetAttribute_v11000)     \
  X(graphInstantiate, "cuGraphInstantiateWithFlags", cuGraphInstantiateWithFlags_v11040)                \
  X(graphSetKernelNode, "cuGraphExecKernelNodeSetParams_v2", cuGraphExecKernelNodeSetParams_v12000)     \
  X(graphLaunch, "cuGraphLaunch", cuGraphLaunch_v10000)                                                 \
  X(graphExecDestroy, "cuGraphExecDestroy", cuGraphExecDestroy_v10000)                                  \
  X(graphDestroy, "cuGraphDestroy", cuGraphDestroy_v10000)

namespace pka::vendor {

// CUgraphEdgeData, which headers before 12.3 lack.
struct GraphEdge {
  unsigned char fromPort;
  unsigned char toPort;
  unsigned char type;
  std::array<unsigned char, 5> reserved;
};

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define PKA_DECLARE(member, symbol, signature) cuda_like::EntryPoint<PFN_##signature> member{symbol};
  PKA_CUDA_FUNCTIONS(PKA_DECLARE)
#undef PKA_DECLARE
  // Null in drivers before 12.3.
  cuda_like::EntryPoint<CUresult (*)(CUgraph, const CUgraphNode*, const CUgraphNode*, const GraphEdge*, std::size_t)>
      graphAddEdges{"cuGraphAddDependencies_v2"};
  int driverVersion = 0;  // 12040 is 12.4
};
inline constinit Api api;

using Status = CUresult;
using Outcome = cuda_like::BasicOutcome<Status>;
using DeviceId = CUdevice;
using Context = CUcontext;
using Stream = CUstream;
using Event = CUevent;
using Module = CUmodule;
using Function = CUfunction;
using Graph = CUgraph;
using GraphExec = CUgraphExec;
using GraphNode = CUgraphNode;
using DevicePointer = CUdeviceptr;
using ManagedPointer = CUdeviceptr;
using Limit = CUlimit;
using Advice = CUmem_advise;
using Uuid = CUuuid;
using CaptureMode = CUstreamCaptureMode;
using CaptureStatus = CUstreamCaptureStatus;
using DeviceAttribute = CUdevice_attribute;
using FunctionAttribute = CUfunction_attribute;

inline constexpr bool kStreamsKnowTheirDevice = true;
inline constexpr bool kModulesBorrowTheirImage = false;
inline constexpr std::uint32_t kFixedSubGroupSize = 32;

inline constexpr Status kNotReady = CUDA_ERROR_NOT_READY;
inline constexpr Status kNotFound = CUDA_ERROR_NOT_FOUND;
inline constexpr Status kNotSupported = CUDA_ERROR_NOT_SUPPORTED;
inline constexpr Status kUnsupportedLimit = CUDA_ERROR_UNSUPPORTED_LIMIT;
inline constexpr Status kInvalidValue = CUDA_ERROR_INVALID_VALUE;
inline constexpr Status kInvalidHandle = CUDA_ERROR_INVALID_HANDLE;
inline constexpr Status kAlreadyRegistered = CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED;
inline constexpr Status kPeerAccessAlreadyEnabled = CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED;
inline constexpr Status kCaptureIsolation = CUDA_ERROR_STREAM_CAPTURE_ISOLATION;
inline constexpr Status kCaptureImplicit = CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;

// Whether a call may have failed only because no context, or another, was current.
constexpr bool mayLackContext(Status status) {
  return status == CUDA_ERROR_INVALID_CONTEXT || status == CUDA_ERROR_INVALID_HANDLE ||
         status == CUDA_ERROR_CONTEXT_IS_DESTROYED;
}

inline constexpr unsigned kStreamNonBlocking = CU_STREAM_NON_BLOCKING;
inline constexpr unsigned kEventWithoutTiming = CU_EVENT_DISABLE_TIMING;
inline constexpr unsigned kEventBlockingSync = CU_EVENT_BLOCKING_SYNC;
inline constexpr unsigned kRegisterPortableAndMapped = CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP;
inline constexpr CaptureMode kCaptureRelaxed = CU_STREAM_CAPTURE_MODE_RELAXED;
inline constexpr CaptureStatus kNotCapturing = CU_STREAM_CAPTURE_STATUS_NONE;

inline void* rawPointerKey() { return CU_LAUNCH_PARAM_BUFFER_POINTER; }
inline void* rawSizeKey() { return CU_LAUNCH_PARAM_BUFFER_SIZE; }
inline void* endKey() { return CU_LAUNCH_PARAM_END; }

inline constexpr DeviceAttribute kCacheBytes = CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
inline constexpr DeviceAttribute kComputeUnits = CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
inline constexpr DeviceAttribute kClockKhz = CU_DEVICE_ATTRIBUTE_CLOCK_RATE;
inline constexpr DeviceAttribute kMemoryClockKhz = CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE;
inline constexpr DeviceAttribute kMemoryBusBits = CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH;
inline constexpr DeviceAttribute kMaxThreadsPerBlock = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
inline constexpr DeviceAttribute kMaxThreadsPerUnit = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR;
inline constexpr DeviceAttribute kMaxSharedBytes = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
inline constexpr DeviceAttribute kMaxPitch = CU_DEVICE_ATTRIBUTE_MAX_PITCH;
inline constexpr DeviceAttribute kWarpSize = CU_DEVICE_ATTRIBUTE_WARP_SIZE;
// Without concurrent access, touching managed memory while any kernel runs kills the process.
inline constexpr DeviceAttribute kHasManagedMemory = CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS;
inline constexpr std::array kMaxBlock{CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y,
                                      CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z};
inline constexpr std::array kMaxGrid{CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
                                     CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z};

inline constexpr FunctionAttribute kKernelMaxThreads = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
inline constexpr FunctionAttribute kKernelStaticSharedBytes = CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
inline constexpr FunctionAttribute kKernelMaxDynamicSharedBytes = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
inline constexpr FunctionAttribute kKernelRegisters = CU_FUNC_ATTRIBUTE_NUM_REGS;
inline constexpr FunctionAttribute kKernelPrivateBytes = CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;

}  // namespace pka::vendor
