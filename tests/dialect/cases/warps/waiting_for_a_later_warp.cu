// The first warp spins until one that starts later has set a flag.
// block 128
// want: [42] * 32
extern "C" __global__ void k(int* out, const int* in) {
  __shared__ volatile int flag;
  if (threadIdx.x == 0) flag = 0;
  __syncthreads();
  if (threadIdx.x < 32) {
    while (flag == 0) {
    }
    out[threadIdx.x] = flag;
  } else if (threadIdx.x == 127) {
    flag = in[42];
  }
}
