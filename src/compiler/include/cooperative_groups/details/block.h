// The threads of one block.
#pragma once

#include <cooperative_groups/details/group.h>

namespace cooperative_groups {

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  PKA_INTRINSIC static void sync() { __syncthreads(); }
  // As with nvcc, the waiting is all done by barrier_wait.
  PKA_INTRINSIC arrival_token barrier_arrive() const { return {}; }
  PKA_INTRINSIC void barrier_wait(arrival_token&&) const { sync(); }

  PKA_INTRINSIC static unsigned thread_rank() { return details::rankInBlock(); }
  PKA_INTRINSIC static unsigned num_threads() { return details::threadsInBlock(); }
  PKA_INTRINSIC static unsigned size() { return num_threads(); }
  PKA_INTRINSIC static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  PKA_INTRINSIC static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  PKA_INTRINSIC static dim3 dim_threads() { return {blockDim.x, blockDim.y, blockDim.z}; }
  PKA_INTRINSIC static dim3 group_dim() { return dim_threads(); }

 private:
  friend details::Access;
  PKA_INTRINSIC thread_block() : thread_group(thread_rank(), num_threads()) {}
};

// Sources pass this for tiles of more than a warp. pka's tiles have shared memory of their own.
template <unsigned kMaxBlockSize = 1024>
struct block_tile_memory {};

PKA_INTRINSIC thread_block this_thread_block() { return details::Access::make<thread_block>(); }
template <unsigned kMaxBlockSize>
PKA_INTRINSIC thread_block this_thread_block(block_tile_memory<kMaxBlockSize>&) {
  return this_thread_block();
}

}  // namespace cooperative_groups
