// Indices, barriers, fences and clocks.
#pragma once

extern "C" {

__device__ void __assert_fail(const char* text, const char* file, unsigned line, const char* function) noexcept {
  __pka_assert_fail(text, file, line, function);
}
__device__ clock_t clock() noexcept { return static_cast<clock_t>(__pka_clock()); }

#if !PKA_TARGET_NVIDIA

#define PKA_REGISTER(name, primitive)                                                \
  __device__ unsigned __pka_nvvm_read_ptx_sreg_##name##_x() { return primitive(0); } \
  __device__ unsigned __pka_nvvm_read_ptx_sreg_##name##_y() { return primitive(1); } \
  __device__ unsigned __pka_nvvm_read_ptx_sreg_##name##_z() { return primitive(2); }
PKA_REGISTER(tid, __pka_thread_index)
PKA_REGISTER(ctaid, __pka_block_index)
PKA_REGISTER(ntid, __pka_block_size)
PKA_REGISTER(nctaid, __pka_grid_size)
#undef PKA_REGISTER
__device__ unsigned __pka_nvvm_read_ptx_sreg_laneid() { return __pka_lane(); }
__device__ unsigned __pka_nvvm_read_ptx_sreg_warpsize() { return 32; }
__device__ unsigned __pka_nvvm_read_ptx_sreg_clock() { return __pka_clock(); }
__device__ unsigned long long __pka_nvvm_read_ptx_sreg_clock64() { return __pka_clock(); }
__device__ unsigned long long __pka_nvvm_read_ptx_sreg_globaltimer() { return __pka_nanoseconds(); }

// A block's 16 barriers differ only when some of its threads use one of them, which these forms cannot express.
__device__ void __pka_nvvm_barrier_cta_sync_aligned_all(unsigned) { __pka_barrier(); }
__device__ void __pka_nvvm_barrier_cta_sync_all(unsigned) { __pka_barrier(); }
__device__ unsigned __pka_nvvm_barrier_cta_red_popc_aligned_all(unsigned, bool vote) {
  return __pka_barrier_count(vote);
}
__device__ bool __pka_nvvm_barrier_cta_red_and_aligned_all(unsigned, bool vote) {
  return __pka_barrier_count(!vote) == 0;
}
__device__ bool __pka_nvvm_barrier_cta_red_or_aligned_all(unsigned, bool vote) {
  return __pka_barrier_count(vote) != 0;
}

__device__ void __pka_nvvm_membar_cta() { PKA_FENCE(__ATOMIC_SEQ_CST, BLOCK); }
__device__ void __pka_nvvm_membar_gl() { PKA_FENCE(__ATOMIC_SEQ_CST, DEVICE); }
__device__ void __pka_nvvm_membar_sys() { PKA_FENCE(__ATOMIC_SEQ_CST, SYSTEM); }

#endif
}
