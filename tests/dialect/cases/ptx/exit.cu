// `exit` ends the thread from within nested functions.
// block 4
// want: [1, 2, 1, 3]
__device__ static void exitIf(bool condition) {
  if (condition) asm volatile("exit;");
}

__device__ __noinline__ static void countIfOdd(int* counter, int value) {
  exitIf(value % 2 == 0);
  ++*counter;
}

extern "C" __global__ void k(int* out, const int* in) {
  const int self = in[threadIdx.x];
  out[self] = 1;
  countIfOdd(out + self, self);
  exitIf(self == 1);
  ++out[self];
}
