// The intrinsics that clang's __nvvm_atom_cta_* and __nvvm_atom_sys_* produce. CUDA's own atomics need no library.
#pragma once

#if !PKA_TARGET_NVIDIA
extern "C" {

#define PKA_ATOMIC(name, kind, T, type, cudaName)                                             \
  __device__ T __pka_nvvm_atomic_##name##_gen_##kind##_cta_##type##_p0(T* address, T value) { \
    return cudaName##_block(address, value);                                                  \
  }                                                                                           \
  __device__ T __pka_nvvm_atomic_##name##_gen_##kind##_sys_##type##_p0(T* address, T value) { \
    return cudaName##_system(address, value);                                                 \
  }
#define PKA_INTEGER_ATOMICS(T, type)                                                          \
  PKA_ATOMIC(add, i, T, type, atomicAdd)                                                      \
  PKA_ATOMIC(exch, i, T, type, atomicExch)                                                    \
  PKA_ATOMIC(min, i, T, type, atomicMin)                                                      \
  PKA_ATOMIC(max, i, T, type, atomicMax)                                                      \
  PKA_ATOMIC(and, i, T, type, atomicAnd)                                                      \
  PKA_ATOMIC(or, i, T, type, atomicOr)                                                        \
  PKA_ATOMIC(xor, i, T, type, atomicXor)                                                      \
  __device__ T __pka_nvvm_atomic_cas_gen_i_cta_##type##_p0(T* address, T expected, T value) { \
    return atomicCAS_block(address, expected, value);                                         \
  }                                                                                           \
  __device__ T __pka_nvvm_atomic_cas_gen_i_sys_##type##_p0(T* address, T expected, T value) { \
    return atomicCAS_system(address, expected, value);                                        \
  }
PKA_INTEGER_ATOMICS(int, i32)
PKA_INTEGER_ATOMICS(long long, i64)
PKA_ATOMIC(inc, i, unsigned, i32, atomicInc)
PKA_ATOMIC(dec, i, unsigned, i32, atomicDec)
PKA_ATOMIC(add, f, float, f32, atomicAdd)
PKA_ATOMIC(add, f, double, f64, atomicAdd)
#undef PKA_INTEGER_ATOMICS
#undef PKA_ATOMIC
}
#endif
