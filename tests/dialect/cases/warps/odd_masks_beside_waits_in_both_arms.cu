// Masks that leave out their callers, in a kernel that AMD's GPUs run as a state machine.
// block 64
// not on: nvidia nvcc
// want: [t % 32 // 2 for t in range(64)] + [t // 32 * 32 for t in range(64)] + [(t ^ 1) + t % 2 for t in range(64)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x;
  out[t] = __popc(__ballot_sync((1U << t % 32) - 1, in[t] % 2));
  out[64 + t] = __shfl_sync(1, in[t], 0);
  if (in[t] % 2 == 0) {
    out[128 + t] = __shfl_xor_sync(0xffffffff, in[t] + 1, 1);
  } else {
    out[128 + t] = __shfl_xor_sync(0xffffffff, in[t], 1);
  }
}
