// The pointer may point to shared or to global memory, which Intel's runtime for CPUs once could not link.
// block 64
// want: [32, 16] + [32 + (t ^ 1) for t in range(64)]
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int count;
  __shared__ float total;
  const int t = threadIdx.x;
  if (t == 0) total = count = 0;
  __syncthreads();
  atomicAdd(in[t] % 2 == 0 ? &count : out, 1);
  atomicAdd(&total, 0.25F);
  __syncthreads();
  if (t == 0) out[1] = total;
  out[2 + t] = __shfl_xor_sync(~0U, count + t, 1);
}
