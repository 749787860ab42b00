// Managed variables, and a constant table that is larger than constant memory.
// block 1
// want: [9, 3, 0, 12]
__managed__ int counter = 8;
__device__ const int table[20000] = {1, 2, 3};
__constant__ int factors[2] = {3, 4};

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = counter + in[1];
  out[1] = table[in[2]];
  out[2] = table[in[4000] * 4];
  out[3] = factors[in[0]] * factors[in[1]];
}
