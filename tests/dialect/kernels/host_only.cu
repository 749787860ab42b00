// What only the host defines or can survive. It is built for debugging, and a test steps through `stepped`.
#include <cassert>

extern "C" __global__ void stepped(int* out, int factor) {
  const int before = threadIdx.x * factor;  // first line
  __shared__ int addend;
  addend = 1;
  __syncthreads();
  out[threadIdx.x] = before + addend;  // after the barrier
}

extern "C" __global__ void faulty(int kind) {
  const bool guilty = blockIdx.x == 2 && threadIdx.x == 33;
  if (kind == 1 && guilty) __trap();
  __syncthreads();
  assert(kind != 2 || !guilty);
  if (kind == 3 && guilty) __syncwarp();
  __syncthreads();
}

__device__ int calls = 10;
extern "C" __global__ void count() { atomicAdd(&calls, 1); }

// Two launches finish only if they run at the same time.
extern "C" __global__ void meet(int* arrivals) {
  if (blockIdx.x != 0) return;
  atomicAdd(arrivals, 1);
  while (atomicAdd(arrivals, 0) < 2) __nanosleep(1000);
}

// A barrier for the whole grid, as kernels made it before there were cooperative launches. One block may trap instead.
extern "C" __global__ void waitForAllBlocks(int* arrivals, int* seen, int trappingBlock) {
  if (static_cast<int>(blockIdx.x) == trappingBlock) __trap();
  if (threadIdx.x == 0) {
    atomicAdd(arrivals, 1);
    while (atomicAdd(arrivals, 0) < static_cast<int>(gridDim.x)) {
    }
  }
  __syncthreads();
  if (threadIdx.x == blockDim.x - 1) seen[blockIdx.x] = atomicAdd(arrivals, 0);
}

extern "C" __global__ void activeLanes(unsigned* out) {
  if (threadIdx.x % 3 == 0) out[threadIdx.x] = __activemask();
  out[warpSize + threadIdx.x] = __activemask();
}

namespace checks {
template <int Limit>
__global__ void below(int n) {
  assert(n < Limit);
}
template __global__ void below<4>(int);
}  // namespace checks
