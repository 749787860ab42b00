// Devices, their properties and settings, and the last error.
#include <cuda.h>

#include <string>

#include "check.h"

namespace {

void propertiesAreUsable() {
  cudaDeviceProp p{};
  CHECK_OK(cudaGetDeviceProperties(&p, 0));
  CHECK(p.name[0] != '\0');
  CHECK(p.major >= 7);
  CHECK(p.warpSize == 32);
  CHECK(p.maxThreadsPerBlock == 1024 && p.maxThreadsDim[0] == 1024 && p.maxThreadsDim[2] >= 64);
  CHECK(p.maxGridSize[0] >= 1 << 20 && p.maxGridSize[1] >= 65535 && p.maxGridSize[2] >= 65535);
  CHECK(p.sharedMemPerBlock == 48 << 10 && p.sharedMemPerBlockOptin >= p.sharedMemPerBlock);
  CHECK(p.sharedMemPerMultiprocessor >= p.sharedMemPerBlockOptin);
  CHECK(p.maxThreadsPerMultiProcessor >= p.maxThreadsPerBlock && p.maxBlocksPerMultiProcessor >= 1);
  CHECK(p.totalGlobalMem >= 64 << 20 && p.totalConstMem == 65536 && p.regsPerBlock == 65536);
  CHECK(p.multiProcessorCount >= 1 && p.l2CacheSize > 0 && p.memoryBusWidth > 0 && p.textureAlignment > 0);
  CHECK(p.unifiedAddressing == 1 && p.canMapHostMemory == 1 && p.managedMemory == 1 && p.memoryPoolsSupported == 1);
  CHECK(attribute(cudaDevAttrClockRate) > 0 && attribute(cudaDevAttrMemoryClockRate) > 0);
  CHECK(attribute(cudaDevAttrMultiProcessorCount) == p.multiProcessorCount);
  CHECK(attribute(cudaDevAttrComputeMode) == cudaComputeModeDefault);

  int found = -1;
  CHECK_OK(cudaChooseDevice(&found, &p));
  CHECK(found == 0);
  std::string address(32, '\0');
  CHECK_OK(cudaDeviceGetPCIBusId(address.data(), 32, 0));
  CHECK(std::stoi(address.substr(5, 2), nullptr, 16) == p.pciBusID);
  CHECK_OK(cudaDeviceGetByPCIBusId(&found, address.c_str()));
  CHECK(found == 0);
}

void badRequestsAreRefused() {
  int count = 0;
  int value = 0;
  cudaDeviceProp properties{};
  CHECK_OK(cudaGetDeviceCount(&count));
  CHECK_GIVES(cudaErrorInvalidDevice, cudaSetDevice(count));
  CHECK_GIVES(cudaErrorInvalidDevice, cudaSetDevice(-1));
  CHECK_GIVES(cudaErrorInvalidDevice, cudaGetDeviceProperties(&properties, count));
  CHECK_GIVES(cudaErrorInvalidValue, cudaGetDeviceProperties(nullptr, 0));
  CHECK_GIVES(cudaErrorInvalidValue, cudaGetDeviceCount(nullptr));
  CHECK_GIVES(cudaErrorInvalidValue, cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(0), 0));
  CHECK_GIVES(cudaErrorInvalidValue, cudaSetDeviceFlags(1U << 20));
  CHECK_GIVES(cudaErrorInvalidDevice, cudaDeviceEnablePeerAccess(count, 0));
  CHECK_OK(cudaGetDevice(&value));
  CHECK(value == 0);
}

void theLastErrorStaysUntilItIsRead() {
  CHECK(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  CHECK(cudaDeviceSynchronize() == cudaSuccess);
  std::thread([] { CHECK(cudaGetLastError() == cudaSuccess); }).join();
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaSuccess);

  CHECK(std::string(cudaGetErrorName(cudaErrorMemoryAllocation)) == "cudaErrorMemoryAllocation");
  CHECK(std::string(cudaGetErrorString(cudaErrorMemoryAllocation)) == "out of memory");
  CHECK(std::string(cudaGetErrorString(cudaSuccess)) == "no error");
  CHECK(std::string(cudaGetErrorString(static_cast<cudaError_t>(5000))) == "unrecognized error code");
}

void settingsAreKept() {
  unsigned flags = 0;
  CHECK_OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  CHECK_OK(cudaGetDeviceFlags(&flags));
  CHECK(flags == (cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  size_t bytes = 0;
  CHECK_OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  CHECK_OK(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  CHECK(bytes == 4096);
  cudaFuncCache cache = cudaFuncCachePreferNone;
  CHECK_OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  CHECK_OK(cudaDeviceGetCacheConfig(&cache));
  CHECK(cache == cudaFuncCachePreferL1);
}

void theDriverApiAgrees() {
  CUdevice device = -1;
  int units = 0;
  CHECK(cuInit(0) == CUDA_SUCCESS && cuDeviceGet(&device, 0) == CUDA_SUCCESS);
  CHECK(cuDeviceGetAttribute(&units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device) == CUDA_SUCCESS);
  CHECK(units == attribute(cudaDevAttrMultiProcessorCount));
  CUdeviceptr memory = 0;
  int back = 0;
  CHECK(cuMemAlloc(&memory, sizeof units) == CUDA_SUCCESS &&
        cuMemcpyHtoD(memory, &units, sizeof units) == CUDA_SUCCESS);
  CHECK(cuMemcpyDtoH(&back, memory, sizeof back) == CUDA_SUCCESS && back == units);
  CHECK(cuMemFree(memory) == CUDA_SUCCESS);
  const char* name = nullptr;
  CHECK(cuGetErrorName(cuDeviceGet(&device, 1000), &name) == CUDA_SUCCESS);
  CHECK(std::string(name) == "CUDA_ERROR_INVALID_DEVICE");
}

void aResetEndsEverything() {
  void* memory = nullptr;
  cudaStream_t stream = nullptr;
  std::atomic<bool> hasEnded{false};
  CHECK_OK(cudaMalloc(&memory, 1 << 20));
  CHECK_OK(cudaStreamCreate(&stream));
  stall(stream, &hasEnded);
  CHECK_OK(cudaDeviceReset());
  CHECK(hasEnded);
  CHECK_GIVES(cudaErrorInvalidValue, cudaFree(memory));
  CHECK(OnDevice<int>().read()[0] == 0);
}

}  // namespace

// With an argument, it only checks that the program sees that many devices.
int main(int argumentCount, char** arguments) {
  if (argumentCount > 1) {
    int count = 0;
    CHECK(cudaGetDeviceCount(&count) == cudaSuccess && count == std::stoi(arguments[1]));
    return verdict();
  }
  propertiesAreUsable();
  badRequestsAreRefused();
  theLastErrorStaysUntilItIsRead();
  settingsAreKept();
  theDriverApiAgrees();
  aResetEndsEverything();
  return verdict();
}
