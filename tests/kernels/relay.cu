// Kernels that hand values on from launch to launch, in the ways that a kernel which started too early would miss.

// Each word comes from another block. Reading `to` first leaves its old values in this multiprocessor's cache.
extern "C" __global__ void relay(unsigned* to, const unsigned* __restrict__ from) {
  const unsigned count = gridDim.x * blockDim.x;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned source = (i + count / 2 + 1) % count;
  if (__ldca(to + source) != ~0U) to[i] = __ldg(from + source) + 1;
}

__constant__ unsigned slots[2];

// `to` is the address of `slots`.
extern "C" __global__ void relayConstant(unsigned* to, unsigned from) {
  const unsigned value = slots[from];
  if (blockIdx.x == from * (gridDim.x - 1) && threadIdx.x == 0) to[1 - from] = value + 1;
}
