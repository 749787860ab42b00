// A kernel with an assert takes a hidden parameter, here beside the one for dynamic shared memory.
// block 8
// shared 32
// want: [7 - t for t in range(8)]
#include <assert.h>
extern "C" __global__ void k(int* out, const int* in) {
  extern __shared__ int tile[];
  assert((size_t)tile % 16 == 0);
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (tile[0] != 0) __trap();
  const long long start = clock64();
  while (clock64() - start < 1000) continue;
  out[threadIdx.x] = tile[7 - threadIdx.x];
}
