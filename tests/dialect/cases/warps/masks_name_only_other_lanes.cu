// Each lane passes a mask of its own, which leaves it out: the lanes before it, and then its partner.
// block 40
// not on: nvidia nvcc
// want: [t % 32 // 2 for t in range(40)] + [t ^ 1 for t in range(40)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x;
  const int lane = t % 32;
  out[t] = __popc(__ballot_sync((1U << lane) - 1, in[t] % 2));
  out[40 + t] = __shfl_sync(1U << (lane ^ 1), in[t], lane ^ 1);
}
