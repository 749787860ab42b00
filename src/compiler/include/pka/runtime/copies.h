// Copying and filling memory, and the variables of a program's kernels.
#pragma once

#include <pka/runtime/memory.h>

typedef enum cudaMemcpyKind {
  cudaMemcpyHostToHost = 0,
  cudaMemcpyHostToDevice = 1,
  cudaMemcpyDeviceToHost = 2,
  cudaMemcpyDeviceToDevice = 3,
  cudaMemcpyDefault = 4,
} cudaMemcpyKind;

typedef struct cudaPos {
  size_t x, y, z;
} cudaPos;

typedef struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
} cudaMemcpy3DParms;

static __inline__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  const cudaPos position = {x, y, z};
  return position;
}

PKA_RUNTIME_CALL cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
PKA_RUNTIME_CALL cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                 cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                              size_t rows, cudaMemcpyKind kind);
PKA_RUNTIME_CALL cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t rowBytes,
                                   size_t rows, cudaMemcpyKind kind, cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemcpy3D(const cudaMemcpy3DParms* copy);
PKA_RUNTIME_CALL cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes);
PKA_RUNTIME_CALL cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice, size_t bytes,
                                     cudaStream_t stream PKA_DEFAULT(nullptr));

PKA_RUNTIME_CALL cudaMemset(void* pointer, int byte, size_t bytes);
PKA_RUNTIME_CALL cudaMemsetAsync(void* pointer, int byte, size_t bytes, cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemset2D(void* pointer, size_t pitch, int byte, size_t rowBytes, size_t rows);
PKA_RUNTIME_CALL cudaMemset2DAsync(void* pointer, size_t pitch, int byte, size_t rowBytes, size_t rows,
                                   cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemset3D(cudaPitchedPtr pointer, int byte, cudaExtent extent);
PKA_RUNTIME_CALL cudaMemset3DAsync(cudaPitchedPtr pointer, int byte, cudaExtent extent,
                                   cudaStream_t stream PKA_DEFAULT(nullptr));

PKA_RUNTIME_CALL cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset PKA_DEFAULT(0),
                                    cudaMemcpyKind kind PKA_DEFAULT(cudaMemcpyHostToDevice));
PKA_RUNTIME_CALL cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                         cudaMemcpyKind kind, cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset PKA_DEFAULT(0),
                                      cudaMemcpyKind kind PKA_DEFAULT(cudaMemcpyDeviceToHost));
PKA_RUNTIME_CALL cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind, cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaGetSymbolAddress(void** pointer, const void* symbol);
PKA_RUNTIME_CALL cudaGetSymbolSize(size_t* bytes, const void* symbol);
