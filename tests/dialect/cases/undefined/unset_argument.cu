// Passing a pointer that is unset, and never read through, does not make the branch that sets it unconditional.
// block 4
// want: [100, 101, 7, 7]
__device__ __noinline__ void copyWords(int* to, const int* from, int count) {
  for (int i = 0; i < count; ++i) to[i] = from[i];
}

extern "C" __global__ void k(int* out, const int* in) {
  const int t = threadIdx.x;
  const int* from;
  int count = 0;
  out[t] = 7;
  if (in[t] < 2) from = in + 100 + t, count = in[1];
  copyWords(out + t, from, count);
}
