// Device code that nvcc at most warns of.
// block 1
// want: [5, 6, 7, 4, 2, 1, 3, 10, 5]
#define ROUNDS 2
#define UNROLL #pragma unroll ROUNDS

__device__ int store(int* to, int value) {
  *to = value;
  return;
}

extern "C" __global__ void k(int* out, const int* in) {
  switch (in[1]) {
    case 0:
      int skipped = in[9];
      out[0] = skipped;
      break;
    case 1:
      out[0] = 5;
  }
#pragma unroll
  out[1] = in[6];
#pragma unroll
#pragma unroll 2
  for (int i = 0; i < in[7]; ++i) ++out[2];
  out[3] = (unsigned)(out + 1) - (unsigned)out;
  const float narrowed[] = {in[2], 1.5};
  out[4] = narrowed[0];
  typeof(in[0] + 1) one = in[1];
  out[5] = one;
  store(out + 6, in[3]);
#pragma unroll - 1
  for (int i = 0; i < in[4]; ++i) ++out[7];
#pragma unroll 0
  for (int i = 0; i < in[6]; ++i) ++out[7];
  UNROLL
  for (int i = 0; i < in[5]; ++i) ++out[8];
}
