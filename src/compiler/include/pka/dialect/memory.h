// Loads and stores with a hint for the caches, and CUDA's functions about address spaces.
#pragma once

extern "C" {
__device__ unsigned __isGlobal(const void* pointer);
__device__ unsigned __isShared(const void* pointer);
__device__ unsigned __isLocal(const void* pointer);
__device__ unsigned __isConstant(const void* pointer);
__device__ size_t __cvta_generic_to_global(const void* pointer);
__device__ size_t __cvta_generic_to_shared(const void* pointer);
__device__ size_t __cvta_generic_to_constant(const void* pointer);
__device__ size_t __cvta_generic_to_local(const void* pointer);
__device__ void* __cvta_global_to_generic(size_t address);
__device__ void* __cvta_shared_to_generic(size_t address);
__device__ void* __cvta_constant_to_generic(size_t address);
__device__ void* __cvta_local_to_generic(size_t address);
}

PKA_INTRINSIC unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
PKA_INTRINSIC unsigned __isClusterShared(const void* pointer) { return __nvvm_isspacep_shared_cluster(pointer); }

// Each hint has a function for 1, 2, 4, 8 and 16 bytes, which copies between global memory and a local variable.
#define PKA_HINTED_COPY(name)                                                                                   \
  extern "C" __device__ void __pka_##name##_1(void*, const void*), __pka_##name##_2(void*, const void*),        \
      __pka_##name##_4(void*, const void*), __pka_##name##_8(void*, const void*),                               \
      __pka_##name##_16(void*, const void*);                                                                    \
  namespace pka::dialect {                                                                                      \
  template <typename T>                                                                                         \
  PKA_INTRINSIC void name(void* to, const void* from) {                                                         \
    constexpr size_t kStep = alignof(T) < 16 ? alignof(T) : 16;                                                 \
    _Pragma("unroll") for (size_t done = 0; done < sizeof(T); done += kStep) {                                  \
      (kStep == 1   ? __pka_##name##_1                                                                          \
       : kStep == 2 ? __pka_##name##_2                                                                          \
       : kStep == 4 ? __pka_##name##_4                                                                          \
       : kStep == 8 ? __pka_##name##_8                                                                          \
                    : __pka_##name##_16)(static_cast<char*>(to) + done, static_cast<const char*>(from) + done); \
    }                                                                                                           \
  }                                                                                                             \
  }

namespace pka::dialect {
// Room for a T whose constructor does not run.
template <typename T>
union Unconstructed {
  using Type = T;
  PKA_INTRINSIC Unconstructed() {}
  T value;
};
}  // namespace pka::dialect

// The unused pack makes these less special than a source's own template for the types that CUDA leaves out.
#define PKA_HINTED_LOAD(name)                           \
  PKA_HINTED_COPY(name)                                 \
  template <typename T, typename... None>               \
  PKA_INTRINSIC T __##name(const T* address, None...) { \
    pka::dialect::Unconstructed<T> result;              \
    pka::dialect::name<T>(&result, address);            \
    return result.value;                                \
  }
#define PKA_HINTED_STORE(name)                                                                            \
  PKA_HINTED_COPY(name)                                                                                   \
  template <typename T, typename... None>                                                                 \
  PKA_INTRINSIC void __##name(T* address, typename pka::dialect::Unconstructed<T>::Type value, None...) { \
    pka::dialect::name<T>(address, __builtin_addressof(value));                                           \
  }
// Threads cannot meet through memory that nobody writes; see pka/kernel.h.
#pragma clang attribute alone.push(__attribute__((noconvergent)), apply_to = function)
PKA_HINTED_LOAD(ldg)
#pragma clang attribute alone.pop
PKA_HINTED_LOAD(ldca)
PKA_HINTED_LOAD(ldcg)
PKA_HINTED_LOAD(ldcs)
PKA_HINTED_LOAD(ldlu)
PKA_HINTED_LOAD(ldcv)
PKA_HINTED_STORE(stwb)
PKA_HINTED_STORE(stcg)
PKA_HINTED_STORE(stcs)
PKA_HINTED_STORE(stwt)
#undef PKA_HINTED_STORE
#undef PKA_HINTED_LOAD
#undef PKA_HINTED_COPY
