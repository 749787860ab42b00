// The few functions of CUDA's driver API that programs use beside the runtime, over the runtime. cuda.h gives them
// symbols of their own, so that they never stand in for those of NVIDIA's driver.
#include <cuda.h>

#include <cstdio>

#include "api/entry.h"

using namespace pka::cudart;

namespace {

// The two APIs number their errors alike.
CUresult asResult(cudaError_t error) { return static_cast<CUresult>(error); }

void* pointerTo(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

const char* nameOf(CUresult error) {
  switch (error) {
#define PKA_NAME(code) \
  case code:           \
    return #code;
    PKA_NAME(CUDA_SUCCESS)
    PKA_NAME(CUDA_ERROR_INVALID_VALUE)
    PKA_NAME(CUDA_ERROR_OUT_OF_MEMORY)
    PKA_NAME(CUDA_ERROR_NOT_INITIALIZED)
    PKA_NAME(CUDA_ERROR_DEINITIALIZED)
    PKA_NAME(CUDA_ERROR_PROFILER_NOT_INITIALIZED)
    PKA_NAME(CUDA_ERROR_NO_DEVICE)
    PKA_NAME(CUDA_ERROR_INVALID_DEVICE)
    PKA_NAME(CUDA_ERROR_INVALID_IMAGE)
    PKA_NAME(CUDA_ERROR_INVALID_CONTEXT)
    PKA_NAME(CUDA_ERROR_NO_BINARY_FOR_GPU)
    PKA_NAME(CUDA_ERROR_INVALID_PTX)
    PKA_NAME(CUDA_ERROR_JIT_COMPILER_NOT_FOUND)
    PKA_NAME(CUDA_ERROR_FILE_NOT_FOUND)
    PKA_NAME(CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND)
    PKA_NAME(CUDA_ERROR_INVALID_HANDLE)
    PKA_NAME(CUDA_ERROR_NOT_FOUND)
    PKA_NAME(CUDA_ERROR_NOT_READY)
    PKA_NAME(CUDA_ERROR_ILLEGAL_ADDRESS)
    PKA_NAME(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES)
    PKA_NAME(CUDA_ERROR_LAUNCH_TIMEOUT)
    PKA_NAME(CUDA_ERROR_LAUNCH_FAILED)
    PKA_NAME(CUDA_ERROR_NOT_SUPPORTED)
    PKA_NAME(CUDA_ERROR_SYSTEM_NOT_READY)
    PKA_NAME(CUDA_ERROR_MPS_SERVER_NOT_READY)
    PKA_NAME(CUDA_ERROR_CDP_NOT_SUPPORTED)
    PKA_NAME(CUDA_ERROR_UNKNOWN)
#undef PKA_NAME
  }
  return nullptr;
}

}  // namespace

CUresult cuInit(unsigned flags) {
  return asResult(call(__func__, [&] {
    checkFlags(flags, 0);
    devices();
  }));
}

CUresult cuDriverGetVersion(int* version) { return asResult(cudaDriverGetVersion(version)); }

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (name == nullptr) return CUDA_ERROR_INVALID_VALUE;
  noteErrorWasRead(static_cast<cudaError_t>(error));
  *name = nameOf(error);
  return *name != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char** text) {
  const CUresult result = cuGetErrorName(error, text);
  if (result == CUDA_SUCCESS) *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return result;
}

CUresult cuDeviceGet(CUdevice* device, int index) {
  return asResult(get(__func__, device, [&] { return deviceAt(index).ordinal; }));
}

CUresult cuDeviceGetCount(int* count) { return asResult(cudaGetDeviceCount(count)); }

CUresult cuDeviceGetName(char* name, int capacity, CUdevice device) {
  return asResult(call(__func__, [&] {
    if (capacity <= 0) fail(cudaErrorInvalidValue, "the name has room for ", capacity, " bytes");
    std::snprintf(&required(name, "name"), static_cast<size_t>(capacity), "%s", deviceAt(device).text(PKA_DEVICE_NAME));
  }));
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return asResult(cudaDeviceGetAttribute(value, static_cast<cudaDeviceAttr>(attribute), device));
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return asResult(get(__func__, bytes, [&] { return deviceAt(device).attribute(PKA_DEVICE_MEMORY_BYTES); }));
}

CUresult cuCtxSynchronize() { return asResult(cudaDeviceSynchronize()); }

CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes) { return asResult(cudaMemGetInfo(freeBytes, totalBytes)); }

CUresult cuMemAlloc(CUdeviceptr* pointer, size_t bytes) {
  return asResult(cudaMalloc(reinterpret_cast<void**>(pointer), bytes));
}

CUresult cuMemFree(CUdeviceptr pointer) { return asResult(cudaFree(pointerTo(pointer))); }

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  return asResult(cudaMemcpy(pointerTo(to), from, bytes, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  return asResult(cudaMemcpy(to, pointerTo(from), bytes, cudaMemcpyDeviceToHost));
}
