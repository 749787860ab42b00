// Each thread keeps 8 KiB across a barrier. test_spirv.py goes beyond a thread's usual stack, where PoCL puts them.
// block 768
// want: [2 * t + 1 for t in range(768)]
extern "C" __global__ void k(int* out, const int* in) {
  int table[2048];
  for (int i = 0; i < 2048; ++i) table[i] = in[i % 1024] + threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = table[in[threadIdx.x] + 1];
}
