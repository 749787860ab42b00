// The primitives on NVIDIA's GPUs.
#pragma once

namespace pka::library {
// The real target's __CUDA_ARCH__. A branch on it is resolved before any instruction is chosen.
PKA_INTRINSIC int architecture() { return __nvvm_reflect("__CUDA_ARCH"); }
}  // namespace pka::library

extern "C" {

#define PKA_REGISTER(primitive, name)                       \
  __device__ unsigned primitive(unsigned axis) {            \
    return axis == 0   ? __nvvm_read_ptx_sreg_##name##_x()  \
           : axis == 1 ? __nvvm_read_ptx_sreg_##name##_y()  \
                       : __nvvm_read_ptx_sreg_##name##_z(); \
  }
PKA_REGISTER(__pka_thread_index, tid)
PKA_REGISTER(__pka_block_index, ctaid)
PKA_REGISTER(__pka_block_size, ntid)
PKA_REGISTER(__pka_grid_size, nctaid)
#undef PKA_REGISTER
__device__ unsigned __pka_lane() { return __nvvm_read_ptx_sreg_laneid(); }

__device__ void __pka_barrier() { __syncthreads(); }
__device__ unsigned __pka_barrier_count(bool vote) { return __nvvm_bar0_popc(vote); }
__device__ unsigned __pka_shuffle(unsigned mask, unsigned value, unsigned lane) {
  return __nvvm_shfl_sync_idx_i32(mask, value, lane, 31);
}
__device__ unsigned __pka_ballot(unsigned mask, bool vote) { return __nvvm_vote_ballot_sync(mask, vote); }
__device__ void __pka_sync_warp(unsigned mask) { __nvvm_bar_warp_sync(mask); }
__device__ unsigned __pka_active_mask() { return __nvvm_activemask(); }

// For a cooperative launch the driver puts the address of two words in these registers. The second is the counter.
__device__ unsigned* __pka_grid_counter() {
  unsigned* words;
  asm("{ .reg .u32 high, low; mov.u32 high, %%envreg1; mov.u32 low, %%envreg2; mov.b64 %0, {low, high}; }"
      : "=l"(words));
  return words != nullptr ? words + 1 : nullptr;
}

__device__ void __assertfail(const char* text, const char* file, unsigned line, const char* function, size_t charSize);
__device__ void __pka_trap() { __builtin_trap(); }
__device__ void __pka_assert_fail(const char* text, const char* file, unsigned line, const char* function) {
  __assertfail(text, file, line, function, 1);
  __builtin_trap();
}

__device__ unsigned long long __pka_clock() { return __nvvm_read_ptx_sreg_clock64(); }
__device__ unsigned long long __pka_nanoseconds() { return __nvvm_read_ptx_sreg_globaltimer(); }
__device__ void __pka_sleep(unsigned nanoseconds) {
  if (pka::library::architecture() >= 700) asm volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}

using PkaSharedPointer = __attribute__((address_space(3))) void*;
__device__ unsigned __pka_shared_address(const void* pointer) { return (size_t)(PkaSharedPointer)pointer; }
__device__ void* __pka_shared_pointer(unsigned address) { return (void*)(PkaSharedPointer)(size_t)address; }
__device__ bool __pka_is_shared(const void* pointer) { return __nvvm_isspacep_shared(pointer); }
__device__ bool __pka_is_private(const void* pointer) { return __nvvm_isspacep_local(pointer); }
}
