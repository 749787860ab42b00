// A loop that waits for a clock ends, and each thread sees the clock advance.
// grid 2
// block 40
// want: [80, 80, 80, 80]
extern "C" __global__ void k(int* out, const int* in) {
  const long long start = clock64();
  while (clock64() - start < 100 * in[20]) continue;
  const long long middle = clock64();
  atomicAdd(out, middle - start >= 2000);

  const unsigned narrowStart = clock();
  unsigned passed = 0;
  while (passed < 2000) passed = unsigned(clock()) - narrowStart;
  atomicAdd(out + 1, passed < 1u << 31);

  const long long deadline = clock64() + 2000;
  while (clock64() < deadline) __nanosleep(20);
  atomicAdd(out + 2, clock64() > middle);

  __syncthreads();
  atomicAdd(out + 3, clock64() >= deadline);
}
