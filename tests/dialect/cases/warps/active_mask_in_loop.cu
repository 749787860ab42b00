// Lanes leave a loop one by one, and those that skip a branch inside it do not run ahead.
// block 32
// want: [sum(32 - i for i in range(t + 1)) for t in range(32)]
//       + [sum((t + i) % 2 for i in range(32) for t in range(i, 32))]
extern "C" __global__ void k(int* out, const int* in) {
  int sum = 0;
  for (int round = 0; round <= in[threadIdx.x]; ++round) {
    sum += __popc(__activemask());
    if ((threadIdx.x + round) % 2 != 0) {
      const unsigned odd = __activemask();
      if (threadIdx.x == __ffs(odd) - 1) atomicAdd(out + 32, __popc(odd));
    }
  }
  out[threadIdx.x] = sum;
}
