// One helper, called from both arms of a branch, sees each arm's own lanes. After the branch they are together again.
// block 32
// want: [8, 24] + [0x11111111 if t % 4 == 0 else 0xeeeeeeee for t in range(32)]
__device__ unsigned countTogether(int* counter) {
  const unsigned active = __activemask();
  if (threadIdx.x == __ffs(active) - 1) atomicAdd(counter, __popc(active));
  return active;
}

extern "C" __global__ void k(int* out, const int* in) {
  if (in[threadIdx.x] % 4 == 0) {
    out[2 + threadIdx.x] = countTogether(out);
  } else {
    out[2 + threadIdx.x] = countTogether(out + 1);
  }
}
