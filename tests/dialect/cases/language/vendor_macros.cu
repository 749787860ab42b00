// Every target is a CUDA device of compute capability 7.0 or later, and none is HIP.
// block 1
// want: [1, 1, 1]
#if defined(__HIPCC__) || defined(__HIP__) || defined(__HIP_DEVICE_COMPILE__) || defined(__AMDGCN__)
#include <hip/hip_runtime.h>
#endif
#if __CUDA_ARCH__ < 600
__device__ double atomicAdd(double* to, double more) { return -1; }
#endif

extern "C" __global__ void k(int* out, const int* in) {
#if __CUDA_ARCH__ >= 700
  out[0] = 1;
#endif
#ifdef __CUDACC__
  out[1] = 1;
#endif
  __shared__ double sum;
  sum = 0;
  atomicAdd(&sum, 1.0);
  out[2] = sum;
}
