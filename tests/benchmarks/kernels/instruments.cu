// Kernels that set up and check the CUDA measurements.

// Small whole numbers without a short period: sums and products of them are exact, in any order.
__device__ double sampleAt(size_t index, size_t seed) { return (((index + seed) * 0x9E3779B97F4A7C15ULL) >> 56) + 1; }

template <typename Visit>
__device__ void forEach(size_t n, Visit visit) {
  const size_t stride = size_t{gridDim.x} * blockDim.x;
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += stride) visit(i);
}

extern "C" __global__ void writeSamples(double* values, size_t n, size_t seed) {
  forEach(n, [&](size_t i) { values[i] = sampleAt(i, seed); });
}

extern "C" __global__ void writeNoise(size_t* words, size_t n, size_t seed) {
  forEach(n, [&](size_t i) { words[i] = (i + seed) * 0x9E3779B97F4A7C15ULL; });
}

// Adds a hash of the words and their places to *sum.
extern "C" __global__ void checksum(unsigned long long* sum, const size_t* words, size_t n) {
  unsigned long long own = 0;
  forEach(n, [&](size_t i) { own += (words[i] ^ (words[i] >> 29)) * (2 * i + 1); });
  atomicAdd(sum, own);
}

// About the least that a kernel can do.
extern "C" __global__ void addAmount(int n, float amount, float* sums) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) sums[i] += amount;
}

// Keeps its queue busy until the host sets *released.
extern "C" __global__ void hold(const volatile int* released) {
  const long long start = clock64();
  constexpr long long kPatience = 2'000'000'000;  // about a second, in case the host is waiting for this queue
  while (*released == 0 && clock64() - start < kPatience) {
  }
}
