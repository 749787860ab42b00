// All the threads of a launch.
#pragma once

#include <cooperative_groups/details/group.h>

extern "C" __device__ __attribute__((const)) bool __pka_launch_is_cooperative();

namespace cooperative_groups {

// It converts to thread_group instead of deriving from it, so that its ranks and sizes need no barrier.
class grid_group {
 public:
  struct arrival_token {};

  PKA_INTRINSIC bool is_valid() const { return __pka_launch_is_cooperative(); }
  PKA_INTRINSIC void sync() const { __pka_sync_grid(); }
  PKA_INTRINSIC arrival_token barrier_arrive() const { return {}; }
  PKA_INTRINSIC void barrier_wait(arrival_token&&) const { sync(); }

  PKA_INTRINSIC static unsigned long long num_blocks() { return 1ULL * gridDim.x * (gridDim.y * gridDim.z); }
  PKA_INTRINSIC static unsigned long long block_rank() {
    return 1ULL * (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  PKA_INTRINSIC static unsigned long long num_threads() { return num_blocks() * details::threadsInBlock(); }
  PKA_INTRINSIC static unsigned long long size() { return num_threads(); }
  PKA_INTRINSIC static unsigned long long thread_rank() {
    return block_rank() * details::threadsInBlock() + details::rankInBlock();
  }
  PKA_INTRINSIC static dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  PKA_INTRINSIC static dim3 group_dim() { return dim_blocks(); }
  PKA_INTRINSIC static dim3 block_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  PKA_INTRINSIC static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  PKA_INTRINSIC static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

  PKA_INTRINSIC operator thread_group() const {
    return details::Access::make<thread_group>(thread_rank(), num_threads(), true);
  }
};

PKA_INTRINSIC grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
