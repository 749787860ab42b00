// A function that stays a call uses shared memory beside the kernel's own, static and dynamic.
// not on: nvidia amd spirv
// block 64
// shared 256
// want: [3 * (63 - t) + 6 for t in range(64)]
static __device__ int mirror(int value, int depth) {
  __shared__ int cells[64];
  if (depth > 0) return mirror(value + 1, depth - 1) + mirror(0, 0);
  __syncthreads();
  cells[threadIdx.x] = value;
  __syncthreads();
  return cells[63 - threadIdx.x];
}

extern "C" __global__ void k(int* out, const int* in) {
  __shared__ int own[64];
  extern __shared__ int dynamic[];
  own[threadIdx.x] = dynamic[threadIdx.x] = threadIdx.x;
  const int mirrored = mirror(threadIdx.x + 4, in[2]);
  out[threadIdx.x] = mirrored + own[63 - threadIdx.x] + dynamic[63 - threadIdx.x];
}
