// Calls of host functions do no harm where no kernel gets to them.
// block 1
// want: [4, 6]
int onHost(int value) { return value; }

__host__ __device__ int neverOnDevice(int value) { return onHost(value); }

template <bool IsOnHost>
__host__ __device__ int twice(int value) {
  return IsOnHost ? onHost(value) : 2 * value;
}

__host__ __device__ int thrice(int value) { return 3 * value; }

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = twice<false>(in[2]);
  out[1] = thrice(in[2]);
}
