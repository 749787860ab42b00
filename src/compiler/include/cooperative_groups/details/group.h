// thread_group, which stands for a group of any kind.
#pragma once

extern "C" __device__ void __pka_sync_grid();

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
    } else if (isGrid_) {
      __pka_sync_grid();
    } else {
      __syncthreads();
    }
  }

 protected:
  friend details::Access;

  PKA_INTRINSIC thread_group(unsigned long long rank, unsigned long long size, bool isGrid = false)
      : rank_(rank), size_(size), isGrid_(isGrid) {}
  PKA_INTRINSIC explicit thread_group(unsigned lanes)
      : rank_(details::countBelow(lanes, details::lane())), size_(__popc(lanes)), lanes_(lanes) {
    __builtin_assume(lanes != 0);
  }

  unsigned long long rank_, size_;
  unsigned lanes_ = 0;  // 0 for a block or the grid
  bool isGrid_ = false;
};

}  // namespace cooperative_groups
