// Like vectors.cu, for the indices that vector code guesses, and for the kernels whose blocks the plugin may cut anew.

#define KERNEL(name) extern "C" __global__ void name(unsigned* out, const unsigned* in, int n, int bound)

namespace {

__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return (blockIdx.y * blockDim.y + threadIdx.y) * blockDim.z + threadIdx.z; }
// It names its block, so a kernel that calls this keeps the width of its blocks.
__device__ unsigned* ownWords(unsigned* out) {
  return out + 16 * ((row() * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x);
}

}  // namespace

KERNEL(clamped) {
  const int x = column(), y = row(), last = min(max(bound, 0), 200);
  unsigned* mine = ownWords(out);
  mine[0] = in[min(max(x - 2, 0), last)] + 3 * in[min(y + 1, 3) * 50 + min(x + 1, last)];
  mine[1] = in[x == 0 ? last : min(x - 1, last)];
  if (x % 3 != 0) mine[2] = in[min(static_cast<unsigned>(x - 9), static_cast<unsigned>(last))];
  const int near = bound - 40U + x;
  mine[3] = in[static_cast<unsigned>(min(near, bound)) % 77] + in[static_cast<unsigned>(max(near, bound)) % 99];
}

KERNEL(divided) {
  const int x = column(), i = x - 100, near = bound - 40U + x;
  const unsigned count = n;
  unsigned* mine = ownWords(out);
  mine[0] = i / bound, mine[1] = i % bound, mine[2] = near / bound, mine[3] = static_cast<unsigned>(near) % bound;
  mine[4] = in[static_cast<unsigned>(i % bound) % count] + 3 * in[static_cast<size_t>(near) / 64 % count];
  mine[5] = in[static_cast<unsigned>(x / bound * n + row() / bound) % count];
}

// Each thread counts itself in its own word.
KERNEL(anyWidth) {
  const int step = n / 64 % 2;
  const size_t shifted = step + threadIdx.x + static_cast<size_t>(blockIdx.x) * blockDim.x;
  atomicAdd(&out[(n + 3) / (gridDim.y * blockDim.y * blockDim.z) * row() + column()], 1 + shifted);
}

KERNEL(anyWidthInGridStrides) {
  for (int i = column(); i < n; i += gridDim.x * blockDim.x) atomicAdd(&out[i], in[i] + row() + column());
}

KERNEL(ownWidth) { atomicAdd(&out[column()], threadIdx.x + 1); }

KERNEL(ownWidthByRounding) { atomicAdd(&out[blockIdx.x * blockDim.x / 2 * 2 + threadIdx.x], 1); }

__device__ double factors[] = {2, 3};
__device__ double* chosenFactor = &factors[1];
extern "C" __global__ void cubeRoot(double* number) { *number = *chosenFactor * cbrt(*number); }
