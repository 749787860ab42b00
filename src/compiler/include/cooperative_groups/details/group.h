// thread_group, which stands for a group of any kind.
#pragma once

namespace pka::dialect {
// The counter that the driver keeps for a cooperative launch. Only NVIDIA's library defines this.
__device__ __attribute__((const)) unsigned* gridBarrier()
    __attribute__((error("only NVIDIA GPUs can synchronise a whole grid; end the kernel here and launch another")));
}  // namespace pka::dialect
extern "C" __device__ void __pka_sync_grid(unsigned* barrier);

namespace cooperative_groups {
namespace details {

PKA_INTRINSIC unsigned rankInBlock() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
PKA_INTRINSIC unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }
PKA_INTRINSIC unsigned lane() { return __nvvm_read_ptx_sreg_laneid(); }
// `count` is from 1 to 32.
PKA_INTRINSIC unsigned lanesFrom(unsigned first, unsigned count) { return 0xffffffff >> (32 - count) << first; }
PKA_INTRINSIC unsigned countBelow(unsigned lanes, unsigned lane) { return __popc(lanes & ((1U << lane) - 1)); }

// Lets the functions that make and use groups reach their protected parts.
struct Access {
  template <typename Group, typename... Arguments>
  PKA_INTRINSIC static Group make(Arguments... arguments) {
    return Group(arguments...);
  }
  template <typename Group>
  PKA_INTRINSIC static unsigned lanes(const Group& group) {
    return group.lanes_;
  }
};

}  // namespace details

class thread_group {
 public:
  PKA_INTRINSIC unsigned long long num_threads() const { return size_; }
  PKA_INTRINSIC unsigned long long size() const { return size_; }
  PKA_INTRINSIC unsigned long long thread_rank() const { return rank_; }
  PKA_INTRINSIC void sync() const {
    if (lanes_ != 0) {
      __syncwarp(lanes_);
    } else if (gridBarrier_ != nullptr) {
      __pka_sync_grid(gridBarrier_);
    } else {
      __syncthreads();
    }
  }

 protected:
  friend details::Access;

  PKA_INTRINSIC thread_group(unsigned long long rank, unsigned long long size, unsigned* gridBarrier = nullptr)
      : rank_(rank), size_(size), gridBarrier_(gridBarrier) {}
  PKA_INTRINSIC explicit thread_group(unsigned lanes)
      : rank_(details::countBelow(lanes, details::lane())), size_(__popc(lanes)), lanes_(lanes) {
    __builtin_assume(lanes != 0);
  }

  unsigned long long rank_, size_;
  unsigned* gridBarrier_ = nullptr;
  unsigned lanes_ = 0;  // 0 for a block or the grid
};

}  // namespace cooperative_groups
