// Host code that calls the runtime API parses, and the API's structs and values are CUDA's.
// block 1
// want: [1008, 144, 160, 72, 700, 16, 13]
#include <cuda.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#include <device_launch_parameters.h>

__constant__ int factors[2];

template <typename T>
__global__ void scale(T* values) {
  *values *= factors[0];
}

cudaError_t prepare(cudaStream_t stream) {
  float* values;
  int grid, block;
  cudaMallocAsync(&values, 64, stream);
  cudaMemcpyToSymbol(factors, &grid, sizeof grid);
  cudaFuncSetAttribute(scale<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, 1024);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, scale<float>);
  const cudaLaunchConfig_t launch{dim3(grid), dim3(block), 0, stream};
  return cudaLaunchKernelEx(&launch, scale<float>, values);
}

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = sizeof(cudaDeviceProp);
  out[1] = sizeof(cudaFuncAttributes);
  out[2] = sizeof(cudaMemcpy3DParms);
  out[3] = sizeof(cudaLaunchAttribute);
  out[4] = cudaErrorIllegalAddress;
  out[5] = cudaDevAttrMultiProcessorCount;
#if defined(__NVCC__) && CUDART_VERSION / 1000 == __CUDACC_VER_MAJOR__
  out[6] = CUDA_VERSION / 1000;
#endif
}
