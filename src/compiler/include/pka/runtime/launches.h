// Launching kernels, their attributes, and how many of their blocks fit on a device.
#pragma once

#include <pka/dialect/vectors.h>
#include <pka/runtime/devices.h>

#define cudaOccupancyDefault 0
#define cudaOccupancyDisableCachingOverride 1

typedef enum cudaFuncAttribute {
  cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
  cudaFuncAttributePreferredSharedMemoryCarveout = 9,
  cudaFuncAttributeClusterDimMustBeSet = 10,
  cudaFuncAttributeRequiredClusterWidth = 11,
  cudaFuncAttributeRequiredClusterHeight = 12,
  cudaFuncAttributeRequiredClusterDepth = 13,
  cudaFuncAttributeNonPortableClusterSizeAllowed = 14,
  cudaFuncAttributeClusterSchedulingPolicyPreference = 15,
} cudaFuncAttribute;

typedef enum cudaSharedCarveout {
  cudaSharedmemCarveoutDefault = -1,
  cudaSharedmemCarveoutMaxL1 = 0,
  cudaSharedmemCarveoutMaxShared = 100,
} cudaSharedCarveout;

typedef struct cudaFuncAttributes {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA;
  int maxDynamicSharedSizeBytes, preferredShmemCarveout;
  int clusterDimMustBeSet, requiredClusterWidth, requiredClusterHeight, requiredClusterDepth;
  int clusterSchedulingPolicyPreference, nonPortableClusterSizeAllowed;
  int reserved[16];
} cudaFuncAttributes;

typedef enum cudaAccessProperty {
  cudaAccessPropertyNormal = 0,
  cudaAccessPropertyStreaming = 1,
  cudaAccessPropertyPersisting = 2,
} cudaAccessProperty;

typedef struct cudaAccessPolicyWindow {
  void* base_ptr;
  size_t num_bytes;
  float hitRatio;
  cudaAccessProperty hitProp, missProp;
} cudaAccessPolicyWindow;

typedef enum cudaSynchronizationPolicy {
  cudaSyncPolicyAuto = 1,
  cudaSyncPolicySpin = 2,
  cudaSyncPolicyYield = 3,
  cudaSyncPolicyBlockingSync = 4,
} cudaSynchronizationPolicy;

typedef enum cudaLaunchAttributeID {
  cudaLaunchAttributeIgnore = 0,
  cudaLaunchAttributeAccessPolicyWindow = 1,
  cudaLaunchAttributeCooperative = 2,
  cudaLaunchAttributeSynchronizationPolicy = 3,
  cudaLaunchAttributeClusterDimension = 4,
  cudaLaunchAttributeProgrammaticStreamSerialization = 6,
  cudaLaunchAttributePriority = 8,
  cudaLaunchAttributePreferredSharedMemoryCarveout = 14,
} cudaLaunchAttributeID;

typedef union cudaLaunchAttributeValue {
  char pad[64];
  cudaAccessPolicyWindow accessPolicyWindow;
  cudaSynchronizationPolicy syncPolicy;
  int cooperative, priority, programmaticStreamSerializationAllowed;
  unsigned sharedMemCarveout;
  struct {
    unsigned x, y, z;
  } clusterDim;
} __attribute__((aligned(8))) cudaLaunchAttributeValue;

typedef struct cudaLaunchAttribute_st {
  cudaLaunchAttributeID id;
  cudaLaunchAttributeValue val;
} cudaLaunchAttribute;

typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim;
  size_t dynamicSmemBytes;
  cudaStream_t stream;
  cudaLaunchAttribute* attrs;
  unsigned numAttrs;
} cudaLaunchConfig_t;

// A stream has some of the same attributes.
#define cudaStreamAttrID cudaLaunchAttributeID
#define cudaStreamAttrValue cudaLaunchAttributeValue
#define cudaStreamAttributeAccessPolicyWindow cudaLaunchAttributeAccessPolicyWindow
#define cudaStreamAttributeSynchronizationPolicy cudaLaunchAttributeSynchronizationPolicy
PKA_RUNTIME_CALL cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute,
                                        const cudaStreamAttrValue* value);

// clang turns the <<<>>> of a launch into a call of this.
PKA_C_LINKAGE unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes PKA_DEFAULT(0),
                                                   cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                                  cudaStream_t stream);
PKA_RUNTIME_CALL cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                             size_t sharedBytes, cudaStream_t stream);
PKA_RUNTIME_CALL cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel, void** arguments);

PKA_RUNTIME_CALL cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel);
PKA_RUNTIME_CALL cudaFuncGetName(const char** name, const void* kernel);
PKA_RUNTIME_CALL cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value);
PKA_RUNTIME_CALL cudaFuncSetCacheConfig(const void* kernel, cudaFuncCache preference);
PKA_RUNTIME_CALL cudaFuncSetSharedMemConfig(const void* kernel, cudaSharedMemConfig banks);

PKA_RUNTIME_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads,
                                                               size_t sharedBytes);
PKA_RUNTIME_CALL cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* kernel, int threads,
                                                                        size_t sharedBytes, unsigned flags);
PKA_RUNTIME_CALL cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* kernel, int blocks,
                                                           int threads);
