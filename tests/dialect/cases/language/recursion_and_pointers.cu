// Recursion, calls through pointers, and placement new.
// block 4
// want: [1, 1, 2, 3, 0, -1, 4, -3]
// refused on spirv: recursive
#include <new>

__device__ int fibonacci(int n) { return n < 2 ? 1 : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int square(int x) { return x * x; }
__device__ int negate(int x) { return -x; }
__device__ int (*operations[2])(int) = {square, negate};

extern "C" __global__ void k(int* out, const int* in) {
  const int t = in[threadIdx.x];
  out[t] = fibonacci(t);
  new (out + 4 + t) int(operations[t % 2](t));
}
