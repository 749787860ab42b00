// Allocating device, host and managed memory.
#pragma once

#include <pka/runtime/base.h>

#define cudaHostAllocDefault 0
#define cudaHostAllocPortable 1
#define cudaHostAllocMapped 2
#define cudaHostAllocWriteCombined 4

#define cudaHostRegisterDefault 0
#define cudaHostRegisterPortable 1
#define cudaHostRegisterMapped 2
#define cudaHostRegisterIoMemory 4
#define cudaHostRegisterReadOnly 8

#define cudaMemAttachGlobal 1
#define cudaMemAttachHost 2
#define cudaMemAttachSingle 4

typedef enum cudaMemoryType {
  cudaMemoryTypeUnregistered = 0,
  cudaMemoryTypeHost = 1,
  cudaMemoryTypeDevice = 2,
  cudaMemoryTypeManaged = 3,
} cudaMemoryType;

typedef enum cudaMemoryAdvise {
  cudaMemAdviseSetReadMostly = 1,
  cudaMemAdviseUnsetReadMostly = 2,
  cudaMemAdviseSetPreferredLocation = 3,
  cudaMemAdviseUnsetPreferredLocation = 4,
  cudaMemAdviseSetAccessedBy = 5,
  cudaMemAdviseUnsetAccessedBy = 6,
} cudaMemoryAdvise;

typedef enum cudaMemRangeAttribute {
  cudaMemRangeAttributeReadMostly = 1,
  cudaMemRangeAttributePreferredLocation = 2,
  cudaMemRangeAttributeAccessedBy = 3,
  cudaMemRangeAttributeLastPrefetchLocation = 4,
  cudaMemRangeAttributePreferredLocationType = 5,
  cudaMemRangeAttributePreferredLocationId = 6,
  cudaMemRangeAttributeLastPrefetchLocationType = 7,
  cudaMemRangeAttributeLastPrefetchLocationId = 8,
} cudaMemRangeAttribute;

typedef enum cudaMemLocationType {
  cudaMemLocationTypeInvalid = 0,
  cudaMemLocationTypeNone = 0,
  cudaMemLocationTypeDevice = 1,
  cudaMemLocationTypeHost = 2,
  cudaMemLocationTypeHostNuma = 3,
  cudaMemLocationTypeHostNumaCurrent = 4,
} cudaMemLocationType;

typedef struct cudaMemLocation {
  cudaMemLocationType type;
  int id;
} cudaMemLocation;

typedef struct cudaPointerAttributes {
  cudaMemoryType type;
  int device;
  void *devicePointer, *hostPointer;
  long reserved[8];
} cudaPointerAttributes;

typedef struct cudaExtent {
  size_t width, height, depth;
} cudaExtent;

typedef struct cudaPitchedPtr {
  void* ptr;
  size_t pitch, xsize, ysize;
} cudaPitchedPtr;

static __inline__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  const cudaExtent extent = {width, height, depth};
  return extent;
}

static __inline__ cudaPitchedPtr make_cudaPitchedPtr(void* pointer, size_t pitch, size_t width, size_t height) {
  const cudaPitchedPtr pitched = {pointer, pitch, width, height};
  return pitched;
}

PKA_RUNTIME_CALL cudaMalloc(void** pointer, size_t bytes);
PKA_RUNTIME_CALL cudaMallocPitch(void** pointer, size_t* pitch, size_t rowBytes, size_t rows);
PKA_RUNTIME_CALL cudaMalloc3D(cudaPitchedPtr* pointer, cudaExtent extent);
PKA_RUNTIME_CALL cudaFree(void* pointer);
PKA_RUNTIME_CALL cudaMemGetInfo(size_t* freeBytes, size_t* totalBytes);
PKA_RUNTIME_CALL cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer);

PKA_RUNTIME_CALL cudaMallocHost(void** pointer, size_t bytes);
PKA_RUNTIME_CALL cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);
PKA_RUNTIME_CALL cudaFreeHost(void* pointer);
PKA_RUNTIME_CALL cudaHostRegister(void* pointer, size_t bytes, unsigned flags);
PKA_RUNTIME_CALL cudaHostUnregister(void* pointer);
PKA_RUNTIME_CALL cudaHostGetDevicePointer(void** onDevice, void* onHost, unsigned flags);
PKA_RUNTIME_CALL cudaHostGetFlags(unsigned* flags, void* pointer);

PKA_RUNTIME_CALL cudaMallocManaged(void** pointer, size_t bytes, unsigned flags PKA_DEFAULT(cudaMemAttachGlobal));
PKA_RUNTIME_CALL cudaMemPrefetchAsync(const void* pointer, size_t bytes, cudaMemLocation location, unsigned flags,
                                      cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation location);
PKA_RUNTIME_CALL PKA_LACKING cudaMemRangeGetAttribute(void* value, size_t valueBytes, cudaMemRangeAttribute attribute,
                                                      const void* pointer, size_t bytes);
PKA_RUNTIME_CALL cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t bytes PKA_DEFAULT(0),
                                          unsigned flags PKA_DEFAULT(cudaMemAttachSingle));
