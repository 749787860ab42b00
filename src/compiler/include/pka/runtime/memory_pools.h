// Allocating memory in a stream's order.
#pragma once

#include <pka/runtime/memory.h>

typedef enum cudaMemPoolAttr {
  cudaMemPoolReuseFollowEventDependencies = 1,
  cudaMemPoolReuseAllowOpportunistic = 2,
  cudaMemPoolReuseAllowInternalDependencies = 3,
  cudaMemPoolAttrReleaseThreshold = 4,
  cudaMemPoolAttrReservedMemCurrent = 5,
  cudaMemPoolAttrReservedMemHigh = 6,
  cudaMemPoolAttrUsedMemCurrent = 7,
  cudaMemPoolAttrUsedMemHigh = 8,
} cudaMemPoolAttr;

typedef enum cudaMemAllocationType {
  cudaMemAllocationTypeInvalid = 0,
  cudaMemAllocationTypePinned = 1,
  cudaMemAllocationTypeManaged = 2,
} cudaMemAllocationType;

typedef enum cudaMemAllocationHandleType {
  cudaMemHandleTypeNone = 0,
  cudaMemHandleTypePosixFileDescriptor = 1,
  cudaMemHandleTypeWin32 = 2,
  cudaMemHandleTypeWin32Kmt = 4,
  cudaMemHandleTypeFabric = 8,
} cudaMemAllocationHandleType;

typedef struct cudaMemPoolProps {
  cudaMemAllocationType allocType;
  cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location;
  void* win32SecurityAttributes;
  size_t maxSize;
  unsigned short usage;
  unsigned char reserved[54];
} cudaMemPoolProps;

typedef enum cudaMemAccessFlags {
  cudaMemAccessFlagsProtNone = 0,
  cudaMemAccessFlagsProtRead = 1,
  cudaMemAccessFlagsProtReadWrite = 3,
} cudaMemAccessFlags;

typedef struct cudaMemAccessDesc {
  cudaMemLocation location;
  cudaMemAccessFlags flags;
} cudaMemAccessDesc;

PKA_RUNTIME_CALL cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t stream);
PKA_RUNTIME_CALL cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t stream);
PKA_RUNTIME_CALL cudaFreeAsync(void* pointer, cudaStream_t stream);

PKA_RUNTIME_CALL cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties);
PKA_RUNTIME_CALL cudaMemPoolDestroy(cudaMemPool_t pool);
PKA_RUNTIME_CALL cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytesToKeep);
PKA_RUNTIME_CALL cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
PKA_RUNTIME_CALL cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value);
PKA_RUNTIME_CALL cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list, size_t count);
PKA_RUNTIME_CALL cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool, cudaMemLocation* location);
PKA_RUNTIME_CALL cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device);
PKA_RUNTIME_CALL cudaDeviceGetMemPool(cudaMemPool_t* pool, int device);
PKA_RUNTIME_CALL cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
