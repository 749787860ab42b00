// Kernels whose result depends on every launch, on its arguments and shape, and on the order of the launches.

extern "C" __global__ void stir(unsigned* words, unsigned value) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  words[i] = words[i] * 31 + value + gridDim.x;
}

extern "C" __global__ void blend(unsigned* words, const unsigned* others) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  words[i] = words[i] * 33 + others[i];
}

extern "C" __global__ void say(unsigned value) { printf("%u ", value); }

extern "C" __global__ void insist(unsigned value) { assert(value != 0); }
