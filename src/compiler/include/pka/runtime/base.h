// What every part of CUDA's runtime API uses: its version, its handles, and the means to be both C and C++.
#pragma once

#include <pka/dialect/qualifiers.h>
#include <pka/runtime/errors.h>
#include <stddef.h>

#define CUDART_VERSION 13000
#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define PKA_C_LINKAGE extern "C"
#define PKA_DEFAULT(value) = value
#else
#define PKA_C_LINKAGE
#define PKA_DEFAULT(value)
#endif
#define PKA_RUNTIME_CALL PKA_C_LINKAGE cudaError_t

// Marks a function that libpka_cudart lacks. `pka build` ignores host code, and only a whole program may not call it.
#ifdef PKA_CC
#define PKA_LACKING __attribute__((error("pka's CUDA runtime lacks this function; its manual lists what it has")))
#else
#define PKA_LACKING
#endif

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;

typedef struct CUuuid_st {
  char bytes[16];
} CUuuid, cudaUUID_t;

PKA_RUNTIME_CALL cudaGetLastError(void);
PKA_RUNTIME_CALL cudaPeekAtLastError(void);
PKA_C_LINKAGE const char* cudaGetErrorName(cudaError_t error);
PKA_C_LINKAGE const char* cudaGetErrorString(cudaError_t error);
PKA_RUNTIME_CALL cudaRuntimeGetVersion(int* version);
PKA_RUNTIME_CALL cudaDriverGetVersion(int* version);
