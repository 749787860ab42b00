// Choosing a device, its settings, and its access to other devices.
#pragma once

#include <pka/runtime/base.h>

#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

#define cudaDeviceScheduleAuto 0
#define cudaDeviceScheduleSpin 1
#define cudaDeviceScheduleYield 2
#define cudaDeviceScheduleBlockingSync 4
#define cudaDeviceBlockingSync 4
#define cudaDeviceScheduleMask 7
#define cudaDeviceMapHost 8
#define cudaDeviceLmemResizeToMax 16
#define cudaPeerAccessDefault 0
#define cudaInitDeviceFlagsAreValid 1

typedef enum cudaLimit {
  cudaLimitStackSize = 0,
  cudaLimitPrintfFifoSize = 1,
  cudaLimitMallocHeapSize = 2,
  cudaLimitDevRuntimeSyncDepth = 3,
  cudaLimitDevRuntimePendingLaunchCount = 4,
  cudaLimitMaxL2FetchGranularity = 5,
  cudaLimitPersistingL2CacheSize = 6,
} cudaLimit;

typedef enum cudaFuncCache {
  cudaFuncCachePreferNone = 0,
  cudaFuncCachePreferShared = 1,
  cudaFuncCachePreferL1 = 2,
  cudaFuncCachePreferEqual = 3,
} cudaFuncCache;

typedef enum cudaSharedMemConfig {
  cudaSharedMemBankSizeDefault = 0,
  cudaSharedMemBankSizeFourByte = 1,
  cudaSharedMemBankSizeEightByte = 2,
} cudaSharedMemConfig;

typedef enum cudaDeviceP2PAttr {
  cudaDevP2PAttrPerformanceRank = 1,
  cudaDevP2PAttrAccessSupported = 2,
  cudaDevP2PAttrNativeAtomicSupported = 3,
  cudaDevP2PAttrCudaArrayAccessSupported = 4,
  cudaDevP2PAttrOnlyPartialNativeAtomicSupported = 5,
} cudaDeviceP2PAttr;

PKA_RUNTIME_CALL cudaGetDeviceCount(int* count);
PKA_RUNTIME_CALL cudaGetDevice(int* device);
PKA_RUNTIME_CALL cudaSetDevice(int device);
PKA_RUNTIME_CALL cudaInitDevice(int device, unsigned deviceFlags, unsigned flags);
PKA_RUNTIME_CALL cudaDeviceSynchronize(void);
PKA_RUNTIME_CALL cudaDeviceReset(void);
// The names that those two had before CUDA 4.
PKA_RUNTIME_CALL cudaThreadSynchronize(void);
PKA_RUNTIME_CALL cudaThreadExit(void);

PKA_RUNTIME_CALL cudaGetDeviceFlags(unsigned* flags);
PKA_RUNTIME_CALL cudaSetDeviceFlags(unsigned flags);
PKA_RUNTIME_CALL cudaDeviceGetLimit(size_t* value, cudaLimit limit);
PKA_RUNTIME_CALL cudaDeviceSetLimit(cudaLimit limit, size_t value);
PKA_RUNTIME_CALL cudaDeviceGetCacheConfig(cudaFuncCache* preference);
PKA_RUNTIME_CALL cudaDeviceSetCacheConfig(cudaFuncCache preference);
PKA_RUNTIME_CALL cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks);
PKA_RUNTIME_CALL cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks);
PKA_RUNTIME_CALL cudaCtxResetPersistingL2Cache(void);

PKA_RUNTIME_CALL cudaDeviceCanAccessPeer(int* can, int device, int peer);
PKA_RUNTIME_CALL cudaDeviceEnablePeerAccess(int peer, unsigned flags);
PKA_RUNTIME_CALL cudaDeviceDisablePeerAccess(int peer);
PKA_RUNTIME_CALL cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int source, int destination);
