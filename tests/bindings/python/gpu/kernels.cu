// Built by nvcc.
#include <cuda_fp16.h>

extern "C" __global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// Appends a decimal digit after about 20 ms, so that work which fails to wait for it overtakes it.
extern "C" __global__ void appendSlowly(int* number, int digit) {
  for (const long long start = clock64(); clock64() - start < 40'000'000;) {
  }
  *number = *number * 10 + digit;
}

// Their symbols tell their types, unlike those of the kernels above.
__global__ void addFloats(float* to, float* from) { to[threadIdx.x] += from[threadIdx.x]; }
__global__ void addHalves(__half* to, __half value) { to[threadIdx.x] += value; }
