// Blocks that work together. Only nvcc builds the kernel for clusters.
#include <cooperative_groups.h>

// Each block reads what the next one wrote, which needs all blocks to run at once.
extern "C" __global__ void passAround(unsigned* slots, unsigned* out) {
  slots[blockIdx.x] = blockIdx.x;
  cooperative_groups::this_grid().sync();
  out[blockIdx.x] = slots[(blockIdx.x + 1) % gridDim.x];
}

extern "C" __global__ void storeClusterSize(unsigned* out) {
#if __CUDA_ARCH__ >= 900
  *out = cooperative_groups::this_cluster().num_blocks();
#endif
}
