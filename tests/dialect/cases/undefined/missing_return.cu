// A function that falls off its end still runs, and returns.
// block 4
// want: [1, 11, 21, 31, 5, 5, 0, 0]
#pragma clang diagnostic ignored "-Wreturn-type"
__device__ int put(int* to, int value) { *to = value; }
__device__ int putIfSmall(int* to, int value) {
  if (value < 2) return *to = 5;
}

extern "C" __global__ void k(int* out, const int* in) {
  put(out + threadIdx.x, in[threadIdx.x] * 10 + 1);
  putIfSmall(out + 4 + threadIdx.x, in[threadIdx.x]);
}
