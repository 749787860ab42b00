// The whole warp calls a shuffle whose mask names only the lanes that are read. The others get their values too.
// block 64
// want: [t // 32 * 32 + t % 16 for t in range(64)] + [100 + t // 32 * 32 for t in range(64)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x;
  out[t] = __shfl_up_sync(0xffff, in[t], 16);
  out[64 + t] = __shfl_sync(1, in[100 + t], 0);
}
