// Warps follow the linear index, across rows and planes, and the last one is not full.
// block 5x3x3
// want: [(t ^ 1 if t < 44 else 44) + 100 * (32 if t < 32 else 13) for t in range(45)]
extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const unsigned lanes = t < 32 ? ~0U : 0x1fff;
  out[t] = __shfl_sync(lanes, in[t], t == 44 ? 12 : t % 32 ^ 1) + 100 * __popc(__ballot_sync(lanes, 1));
}
