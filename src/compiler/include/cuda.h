// The version, types and most used functions of CUDA's driver API. Many programs include this and use none of it.
#pragma once

#define __cuda_cuda_h__

#include <pka/runtime/base.h>
#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION CUDART_VERSION
#define CUDAAPI

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUfunc_st* CUfunction;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;

typedef enum cudaError_enum {
  CUDA_SUCCESS = 0,
  CUDA_ERROR_INVALID_VALUE = 1,
  CUDA_ERROR_OUT_OF_MEMORY = 2,
  CUDA_ERROR_NOT_INITIALIZED = 3,
  CUDA_ERROR_DEINITIALIZED = 4,
  CUDA_ERROR_PROFILER_NOT_INITIALIZED = 6,
  CUDA_ERROR_NO_DEVICE = 100,
  CUDA_ERROR_INVALID_DEVICE = 101,
  CUDA_ERROR_INVALID_IMAGE = 200,
  CUDA_ERROR_INVALID_CONTEXT = 201,
  CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
  CUDA_ERROR_INVALID_PTX = 218,
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND = 221,
  CUDA_ERROR_FILE_NOT_FOUND = 301,
  CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND = 302,
  CUDA_ERROR_INVALID_HANDLE = 400,
  CUDA_ERROR_NOT_FOUND = 500,
  CUDA_ERROR_NOT_READY = 600,
  CUDA_ERROR_ILLEGAL_ADDRESS = 700,
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
  CUDA_ERROR_LAUNCH_TIMEOUT = 702,
  CUDA_ERROR_LAUNCH_FAILED = 719,
  CUDA_ERROR_NOT_SUPPORTED = 801,
  CUDA_ERROR_SYSTEM_NOT_READY = 802,
  CUDA_ERROR_MPS_SERVER_NOT_READY = 807,
  CUDA_ERROR_CDP_NOT_SUPPORTED = 811,
  CUDA_ERROR_UNKNOWN = 999,
} CUresult;

typedef enum CUdevice_attribute_enum {
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y = 3,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z = 4,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y = 6,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z = 7,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
  CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY = 9,
  CU_DEVICE_ATTRIBUTE_WARP_SIZE = 10,
  CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK = 12,
  CU_DEVICE_ATTRIBUTE_CLOCK_RATE = 13,
  CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
  CU_DEVICE_ATTRIBUTE_COMPUTE_MODE = 20,
  CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36,
  CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH = 37,
  CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE = 38,
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81,
  CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR = 82,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
} CUdevice_attribute;

// These have symbols of their own, so that they never stand in for those of NVIDIA's driver in the same process.
#define PKA_DRIVER_CALL(name, ...) PKA_C_LINKAGE CUresult name(__VA_ARGS__) __asm__("pka_" #name)
PKA_DRIVER_CALL(cuInit, unsigned flags);
PKA_DRIVER_CALL(cuDriverGetVersion, int* version);
PKA_DRIVER_CALL(cuGetErrorName, CUresult error, const char** name);
PKA_DRIVER_CALL(cuGetErrorString, CUresult error, const char** text);
PKA_DRIVER_CALL(cuDeviceGet, CUdevice* device, int index);
PKA_DRIVER_CALL(cuDeviceGetCount, int* count);
PKA_DRIVER_CALL(cuDeviceGetName, char* name, int capacity, CUdevice device);
PKA_DRIVER_CALL(cuDeviceGetAttribute, int* value, CUdevice_attribute attribute, CUdevice device);
PKA_DRIVER_CALL(cuDeviceTotalMem, size_t* bytes, CUdevice device);
PKA_DRIVER_CALL(cuCtxSynchronize, void);
PKA_DRIVER_CALL(cuMemGetInfo, size_t* freeBytes, size_t* totalBytes);
PKA_DRIVER_CALL(cuMemAlloc, CUdeviceptr* pointer, size_t bytes);
PKA_DRIVER_CALL(cuMemFree, CUdeviceptr pointer);
PKA_DRIVER_CALL(cuMemcpyHtoD, CUdeviceptr to, const void* from, size_t bytes);
PKA_DRIVER_CALL(cuMemcpyDtoH, void* to, CUdeviceptr from, size_t bytes);
#undef PKA_DRIVER_CALL

PKA_C_LINKAGE PKA_LACKING CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device);
PKA_C_LINKAGE PKA_LACKING CUresult cuDevicePrimaryCtxRelease(CUdevice device);
PKA_C_LINKAGE PKA_LACKING CUresult cuCtxGetCurrent(CUcontext* context);
PKA_C_LINKAGE PKA_LACKING CUresult cuCtxSetCurrent(CUcontext context);
