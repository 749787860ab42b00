// Each atomic addition keeps the value beside its own, in global and in shared memory.
// block 64
// want: [0x5400_5000, 0x4280_4200, 0x5800_5400, 0x4300_4280, 64, 128]
#include <cuda_bf16.h>

extern "C" __global__ void k(int* out, const int* in) {
  __shared__ __align__(4) half shared[2];
  const int t = threadIdx.x;
  if (t < 2) shared[t] = 0;
  __syncthreads();
  atomicAdd(reinterpret_cast<half*>(out) + t % 2, half(1 + t % 2));
  atomicAdd(reinterpret_cast<nv_bfloat16*>(out + 1) + t % 2, nv_bfloat16(1 + t % 2));
  atomicAdd(reinterpret_cast<half2*>(out + 2), make_half2(in[1], in[2]));
  atomicAdd(reinterpret_cast<nv_bfloat162*>(out + 3), make_bfloat162(in[1], in[2]));
  atomicAdd(shared + t % 2, half(2 + 2 * (t % 2)));
  __syncthreads();
  if (t < 2) out[4 + t] = shared[t];
}
