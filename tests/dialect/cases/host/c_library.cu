// not on: nvidia amd spirv
// block 4
// want: [x for t in range(4) for x in (len(str(37 ** t)), 37 ** t, 6, 4, t + 3, 1)]
#if PKA_TARGET_HOST
// The C library calls this back, so it has to find the thread's index by itself.
static __device__ int byDistance(const void* a, const void* b) {
  const int center = threadIdx.x + 3;
  return abs(*static_cast<const int*>(a) - center) - abs(*static_cast<const int*>(b) - center);
}

extern "C" __global__ void k(int* out, const int* in) {
  int* mine = out + 6 * threadIdx.x;
  char text[16];
  mine[0] = snprintf(text, sizeof text, "%.0f", pow(in[37], threadIdx.x));
  mine[1] = strtol(text, nullptr, 10);
  const div_t parts = div(in[46], in[7]);
  mine[2] = parts.quot, mine[3] = parts.rem;
  int numbers[] = {9, 3, 0, 6, 4, 5};
  __syncthreads();
  qsort(numbers, 6, sizeof(int), byDistance);
  mine[4] = numbers[0];
  mine[5] = lroundl(expl(in[0]));
}
#endif
