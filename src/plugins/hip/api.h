// The HIP runtime under the names that plugins/common/cuda_like uses.
#pragma once

#include <array>
#include <cstdint>

#include "plugins/common/cuda_like/entry_point.h"
#include "plugins/hip/abi.h"

// Each row has a member of Api and the exported symbol. All exist in ROCm 5.2, with the same signatures as in ROCm 7.
#define PKA_HIP_FUNCTIONS(X)                                                  \
  X(getRuntimeVersion, hipRuntimeGetVersion)                                  \
  X(getErrorName, hipGetErrorName)                                            \
  X(getErrorString, hipGetErrorString)                                        \
  X(getLastError, hipGetLastError)                                            \
  X(deviceGetCount, hipGetDeviceCount)                                        \
  X(deviceGet, hipDeviceGet)                                                  \
  X(deviceGetName, hipDeviceGetName)                                          \
  X(deviceGetUuid, hipDeviceGetUuid)                                          \
  X(deviceGetPciAddress, hipDeviceGetPCIBusId)                                \
  X(deviceGetAttribute, hipDeviceGetAttribute)                                \
  X(deviceGetTotalMemory, hipDeviceTotalMem)                                  \
  X(deviceCanAccessPeer, hipDeviceCanAccessPeer)                              \
  X(getCurrent, hipGetDevice)                                                 \
  X(setCurrent, hipSetDevice)                                                 \
  X(deviceSynchronize, hipDeviceSynchronize)                                  \
  X(enablePeerAccess, hipDeviceEnablePeerAccess)                              \
  X(getStreamPriorityRange, hipDeviceGetStreamPriorityRange)                  \
  X(exchangeCaptureMode, hipThreadExchangeStreamCaptureMode)                  \
  X(streamCreate, hipStreamCreateWithPriority)                                \
  X(streamDestroy, hipStreamDestroy)                                          \
  X(streamGetDevice, hipGetStreamDeviceId)                                    \
  X(streamQuery, hipStreamQuery)                                              \
  X(streamSynchronize, hipStreamSynchronize)                                  \
  X(streamWaitEvent, hipStreamWaitEvent)                                      \
  X(streamWaitValue, hipStreamWaitValue32)                                    \
  X(streamAddCallback, hipStreamAddCallback)                                  \
  X(streamIsCapturing, hipStreamIsCapturing)                                  \
  X(eventCreate, hipEventCreateWithFlags)                                     \
  X(eventDestroy, hipEventDestroy)                                            \
  X(eventRecord, hipEventRecord)                                              \
  X(eventQuery, hipEventQuery)                                                \
  X(eventSynchronize, hipEventSynchronize)                                    \
  X(eventGetElapsedTime, hipEventElapsedTime)                                 \
  X(getMemoryInfo, hipMemGetInfo)                                             \
  X(allocateDevice, hipMalloc)                                                \
  X(allocateManaged, hipMallocManaged)                                        \
  X(allocatePinned, hipHostMalloc)                                            \
  X(freeDevice, hipFree)                                                      \
  X(freePinned, hipHostFree)                                                  \
  X(hostRegister, hipHostRegister)                                            \
  X(hostUnregister, hipHostUnregister)                                        \
  X(getMappedAddress, hipHostGetDevicePointer)                                \
  X(getAddressRange, hipMemGetAddressRange)                                   \
  X(getPointerAttribute, hipPointerGetAttribute)                              \
  X(copyRow, hipMemcpyAsync)                                                  \
  X(copyRows, hipMemcpy2DAsync)                                               \
  X(fillRow8, hipMemsetD8Async)                                               \
  X(fillRow16, hipMemsetD16Async)                                             \
  X(fillRow32, hipMemsetD32Async)                                             \
  X(moduleLoad, hipModuleLoadData)                                            \
  X(moduleUnload, hipModuleUnload)                                            \
  X(moduleGetFunction, hipModuleGetFunction)                                  \
  X(moduleGetVariable, hipModuleGetGlobal)                                    \
  X(functionGetAttribute, hipFuncGetAttribute)                                \
  X(functionGetOccupancy, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor) \
  X(graphCreate, hipGraphCreate)                                              \
  X(graphAddKernelNode, hipGraphAddKernelNode)                                \
  X(graphInstantiate, hipGraphInstantiateWithFlags)                           \
  X(graphLaunch, hipGraphLaunch)                                              \
  X(graphExecDestroy, hipGraphExecDestroy)                                    \
  X(graphDestroy, hipGraphDestroy)                                            \
  X(launchKernel, hipModuleLaunchKernel)

namespace pka::vendor {

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a name
#define PKA_DECLARE(member, symbol) cuda_like::EntryPoint<decltype(&(symbol))> member{#symbol};
  PKA_HIP_FUNCTIONS(PKA_DECLARE)
#undef PKA_DECLARE
  cuda_like::EntryPoint<abi::LaunchCooperative> launchCooperative{"hipModuleLaunchCooperativeKernel"};  // optional
  // These are optional too.
  cuda_like::EntryPoint<abi::GetLimit> getLimit{"hipDeviceGetLimit"};
  cuda_like::EntryPoint<abi::SetLimit> setLimit{"hipDeviceSetLimit"};
  cuda_like::EntryPoint<abi::Prefetch> prefetch{"hipMemPrefetchAsync"};
  cuda_like::EntryPoint<abi::Advise> advise{"hipMemAdvise"};
  int runtimeVersion = 0;
};
inline constinit Api api;

using Status = hipError_t;
using Outcome = cuda_like::BasicOutcome<Status>;
using DeviceId = hipDevice_t;
using Context = int;  // HIP has a current device instead
using Stream = hipStream_t;
using Event = hipEvent_t;
using Module = hipModule_t;
using Function = hipFunction_t;
using Graph = hipGraph_t;
using GraphExec = hipGraphExec_t;
using GraphNode = hipGraphNode_t;
using DevicePointer = hipDeviceptr_t;
using ManagedPointer = const void*;
using Limit = int;
using Advice = int;
using Uuid = hipUUID;
using CaptureMode = hipStreamCaptureMode;
using CaptureStatus = hipStreamCaptureStatus;
using DeviceAttribute = hipDeviceAttribute_t;
using FunctionAttribute = hipFunction_attribute;

inline constexpr bool kStreamsKnowTheirDevice = false;
inline constexpr bool kModulesBorrowTheirImage = true;
inline constexpr std::uint32_t kFixedSubGroupSize = 0;  // not fixed: the image gives it for each kernel

inline constexpr Status kNotReady = hipErrorNotReady;
inline constexpr Status kNotFound = hipErrorNotFound;
inline constexpr Status kNotSupported = hipErrorNotSupported;
inline constexpr Status kUnsupportedLimit = hipErrorUnsupportedLimit;
inline constexpr Status kInvalidValue = hipErrorInvalidValue;
inline constexpr Status kInvalidHandle = hipErrorInvalidHandle;
inline constexpr Status kAlreadyRegistered = hipErrorHostMemoryAlreadyRegistered;
inline constexpr Status kPeerAccessAlreadyEnabled = hipErrorPeerAccessAlreadyEnabled;
inline constexpr Status kCaptureIsolation = hipErrorStreamCaptureIsolation;
inline constexpr Status kCaptureImplicit = hipErrorStreamCaptureImplicit;

constexpr bool mayLackContext(Status /*status*/) { return false; }

inline constexpr unsigned kStreamNonBlocking = hipStreamNonBlocking;
// ROCm takes a time stamp either way, and during a capture only an event with timing can be asked about.
inline constexpr unsigned kEventWithoutTiming = hipEventDefault;
inline constexpr unsigned kEventBlockingSync = hipEventBlockingSync;
inline constexpr unsigned kRegisterPortableAndMapped = hipHostRegisterPortable | hipHostRegisterMapped;
inline constexpr CaptureMode kCaptureRelaxed = hipStreamCaptureModeRelaxed;
inline constexpr CaptureStatus kNotCapturing = hipStreamCaptureStatusNone;

inline void* rawPointerKey() { return HIP_LAUNCH_PARAM_BUFFER_POINTER; }
inline void* rawSizeKey() { return HIP_LAUNCH_PARAM_BUFFER_SIZE; }
inline void* endKey() { return HIP_LAUNCH_PARAM_END; }

inline constexpr DeviceAttribute kCacheBytes = hipDeviceAttributeL2CacheSize;
inline constexpr DeviceAttribute kComputeUnits = hipDeviceAttributeMultiprocessorCount;
inline constexpr DeviceAttribute kClockKhz = hipDeviceAttributeClockRate;
inline constexpr DeviceAttribute kMemoryClockKhz = hipDeviceAttributeMemoryClockRate;
inline constexpr DeviceAttribute kMemoryBusBits = hipDeviceAttributeMemoryBusWidth;
inline constexpr DeviceAttribute kMaxThreadsPerBlock = hipDeviceAttributeMaxThreadsPerBlock;
inline constexpr DeviceAttribute kMaxThreadsPerUnit = hipDeviceAttributeMaxThreadsPerMultiProcessor;
inline constexpr DeviceAttribute kMaxSharedBytes = hipDeviceAttributeMaxSharedMemoryPerBlock;
inline constexpr DeviceAttribute kMaxPitch = hipDeviceAttributeMaxPitch;
inline constexpr DeviceAttribute kWarpSize = hipDeviceAttributeWarpSize;
inline constexpr DeviceAttribute kHasManagedMemory = hipDeviceAttributeManagedMemory;
inline constexpr std::array kMaxBlock{hipDeviceAttributeMaxBlockDimX, hipDeviceAttributeMaxBlockDimY,
                                      hipDeviceAttributeMaxBlockDimZ};
inline constexpr std::array kMaxGrid{hipDeviceAttributeMaxGridDimX, hipDeviceAttributeMaxGridDimY,
                                     hipDeviceAttributeMaxGridDimZ};

inline constexpr FunctionAttribute kKernelMaxThreads = HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
inline constexpr FunctionAttribute kKernelStaticSharedBytes = HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES;
inline constexpr FunctionAttribute kKernelMaxDynamicSharedBytes = HIP_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
inline constexpr FunctionAttribute kKernelRegisters = HIP_FUNC_ATTRIBUTE_NUM_REGS;
inline constexpr FunctionAttribute kKernelPrivateBytes = HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES;

}  // namespace pka::vendor
