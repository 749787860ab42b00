// There is no barrier, but PoCL 7.1 adds its own to a loop that all threads run alike, and then shares the array.
// block 8
// want: [0] + list(range(7))
extern "C" __global__ void k(int* out, const int* in) {
  int local[100];
  for (int i = 0; i < in[100]; ++i) local[i] = in[i];
  for (int i = in[99]; i > 0; --i) local[i] = local[i - 1];
  out[threadIdx.x] = local[threadIdx.x];
}
