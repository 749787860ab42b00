// The first warp reads a flag by adding zero to it, until one that starts later has set it.
// block 128
// want: [42] * 33
extern "C" __global__ void k(int* out, const int* in) {
  int* flag = out + 32;
  if (threadIdx.x < 32) {
    while (atomicAdd(flag, 0) == 0) {
    }
    out[threadIdx.x] = atomicAdd(flag, 0);
  } else if (threadIdx.x == 127) {
    atomicExch(flag, in[42]);
  }
}
