// Kernels that print, and kernels that fail.
#include <cassert>
#include <cstdio>

__global__ void prints(int one) {
  const char* names[] = {"zero", "one"};
  printf("thread %u: %d %c %lld %#x %s|%-4s|%5.2f %g 100%%\n", threadIdx.x, -one, 'x', -(1LL << 40) * one, 255 * one,
         names[threadIdx.x], "ab", 0.5F * one, 1e-7 * one);
}

__global__ void asserts(unsigned bad) {
  assert(threadIdx.x != bad && "this thread is bad");
  __syncthreads();
}

__global__ void traps(unsigned bad) {
  if (threadIdx.x == bad) __trap();
}
