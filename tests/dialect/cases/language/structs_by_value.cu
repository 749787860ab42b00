// A function that is not inlined has its own copy of a struct that it takes by value.
// block 1
// want: [16, 1, 40]
struct Range {
  int values[6];
};

__device__ __noinline__ int sumWithFirstDoubled(Range range, int first, int count) {
  range.values[first] *= 2;
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += range.values[i];
  return sum;
}

__device__ __noinline__ int repeatLast(Range range, const int* in, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += in[i] % 2 == 0 ? in[range.values[5]] : in[range.values[3]];
  return sum;
}

extern "C" __global__ void k(int* out, const int* in) {
  const Range range{{in[0], in[1], in[2], in[3], in[4], in[5]}};
  out[0] = sumWithFirstDoubled(range, in[1], in[6]);
  out[1] = range.values[1];
  out[2] = repeatLast(range, in, in[10]);
}
