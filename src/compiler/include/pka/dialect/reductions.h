// Reductions over the lanes of a warp.
#pragma once

// CUDA has these from sm_80 on, where each is one instruction. For older GPUs a source may define its own.
#if __CUDA_ARCH__ >= 800
#define PKA_REDUCTION(T, name, operation) \
  PKA_INTRINSIC T __reduce_##name##_sync(unsigned mask, T value) { return __nvvm_redux_sync_##operation(value, mask); }
#else
#define PKA_REDUCTION(T, name, operation)                                                                         \
  extern "C" __device__ unsigned __pka_redux_##operation(unsigned mask, unsigned value);                          \
  namespace pka::fallback {                                                                                       \
  PKA_INTRINSIC T __reduce_##name##_sync(unsigned mask, T value) { return __pka_redux_##operation(mask, value); } \
  }
#endif
PKA_REDUCTION(int, add, add)
PKA_REDUCTION(int, min, min)
PKA_REDUCTION(int, max, max)
PKA_REDUCTION(unsigned, add, add)
PKA_REDUCTION(unsigned, min, umin)
PKA_REDUCTION(unsigned, max, umax)
PKA_REDUCTION(unsigned, and, and)
PKA_REDUCTION(unsigned, or, or)
PKA_REDUCTION(unsigned, xor, xor)
#undef PKA_REDUCTION
