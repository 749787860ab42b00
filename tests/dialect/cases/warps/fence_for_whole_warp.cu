// Each warp writes a row under a lock that one lane takes and gives back, with fences and no __syncwarp. That lane
// must find the whole row written before it lets the next warp in.
// block 32
// grid 4
// want: [4 * t for t in range(32)] + [0, 0]
extern "C" __global__ void k(int* out, const int* in) {
  int* lock = out + 32;
  int* tornRows = out + 33;
  const int t = threadIdx.x;
  for (int isTaken = 1; isTaken != 0; isTaken = __shfl_sync(0xffffffff, isTaken, 0)) {
    if (t == 0) isTaken = atomicExch(lock, 1);
  }
  __threadfence();
  out[t] += in[t];
  __threadfence();
  if (t == 0) {
    if (out[31] != 31 * out[1] || out[1] == 0) ++*tornRows;
    __threadfence();
    atomicExch(lock, 0);
  }
}
