// Values that are made, used and changed at different waits, in a loop and in branches.
// block 64
// want: [3 * sum((i + 1) * (t ^ 1) for i in range(12)) + (t if t % 2 else 7) for t in range(64)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = in[threadIdx.x];
  int own[12], sum = 0;
#pragma unroll
  for (int i = 0; i < 12; ++i) own[i] = in[t * (i + 1)];
  for (int round = 0; round < in[3]; ++round) {
#pragma unroll
    for (int i = 0; i < 12; ++i) sum += __shfl_xor_sync(~0u, own[i], 1);
    if (round == in[1]) __syncthreads();
  }
  out[t] = sum + (t % 2 != 0 ? own[0] : in[7]);
}
