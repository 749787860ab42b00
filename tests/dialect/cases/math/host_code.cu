// Host code may use CUDA's math and its small floats.
// block 1
// want: [3]
#include <cuda_bf16.h>
#include <cuda_fp8.h>

inline float decay(float time) { return max(expf(-time), rsqrtf(time)) + erfinv(time) + normcdf(1.0); }
inline half narrow(float x) { return __hmax(__float2half(x) * half(2), half(__nv_fp8_e4m3(x))); }
static __host__ __device__ float viaBfloat(float x) { return __bfloat162float(__float2bfloat16(x) + nv_bfloat16(1)); }

extern "C" __global__ void k(int* out, const int* in) { out[0] = viaBfloat(in[2]); }
