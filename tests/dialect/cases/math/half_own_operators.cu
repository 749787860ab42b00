// A source may turn CUDA's operators off and define its own. These subtract, to show that they are the ones called.
// block 1
// flags -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF2_OPERATORS__
// want: [-1, -4, 1]
#define __CUDA_NO_HALF_OPERATORS__ 1
#define __CUDA_NO_HALF2_OPERATORS__ 1
#include <cuda_fp16.h>

static __device__ half operator+(const half& a, const half& b) { return __hsub(a, b); }
static __device__ half2 operator*(half2 a, half2 b) { return __hsub2(a, b); }
static __device__ bool operator<(half a, half b) { return __hgt(a, b); }

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = __half2float(__float2half(in[2]) + __float2half(in[3]));
  out[1] = __high2float(__float2half2_rn(in[1]) * __float2half2_rn(in[5]));
  out[2] = __float2half(in[3]) < __float2half(in[2]);
}
