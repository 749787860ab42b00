// Loads and stores with a hint for the caches. Each function copies its number of bytes between aligned addresses.
#pragma once

namespace pka::library {

template <typename T>
struct __attribute__((may_alias)) Aliasing {
  T value;
};
using Words4 = unsigned __attribute__((ext_vector_type(4)));

#if !PKA_TARGET_NVIDIA
// A copy as bytes lets the optimiser give the access the type that the source uses.
template <int kBytes>
PKA_INTRINSIC void copyAligned(void* to, const void* from) {
  struct alignas(kBytes) Bytes {
    char bytes[kBytes];
  };
  *static_cast<Aliasing<Bytes>*>(to) = *static_cast<const Aliasing<Bytes>*>(from);
}

// The hints that go past the first cache are how blocks exchange data, so such an access must really happen. Not every
// target has atomic accesses of less than a word.
template <typename T, bool kLoads>
PKA_INTRINSIC void copyCoherently(void* to, const void* from) {
  using Part = __attribute__((may_alias)) T;
  if constexpr (sizeof(T) == 16) {
    copyCoherently<unsigned long long, kLoads>(to, from);
    copyCoherently<unsigned long long, kLoads>(static_cast<char*>(to) + 8, static_cast<const char*>(from) + 8);
  } else if constexpr (sizeof(T) < 4 && kLoads) {
    *static_cast<Part*>(to) = *static_cast<const volatile Part*>(from);
  } else if constexpr (sizeof(T) < 4) {
    *static_cast<volatile Part*>(to) = *static_cast<const Part*>(from);
  } else if constexpr (kLoads) {
    *static_cast<Part*>(to) = __atomic_load_n(static_cast<Part*>(__pka_in_device_scope(from)), __ATOMIC_RELAXED);
  } else {
    __atomic_store_n(static_cast<Part*>(__pka_in_device_scope(to)), *static_cast<const Part*>(from), __ATOMIC_RELAXED);
  }
}
#endif

}  // namespace pka::library

extern "C" {

#define PKA_HINTED(name, bytes, ...) \
  __device__ void __pka_##name##_##bytes(void* to, const void* from) { __VA_ARGS__; }

#if PKA_TARGET_NVIDIA

#define PKA_AT(T, pointer) static_cast<pka::library::Aliasing<T>*>(const_cast<void*>(pointer))->value
#define PKA_READ_ONLY_LOAD(bytes, T, type) \
  PKA_HINTED(ldg, bytes, PKA_AT(T, to) = __nvvm_ldg_##type(static_cast<const T*>(from)))
PKA_READ_ONLY_LOAD(1, unsigned char, uc)
PKA_READ_ONLY_LOAD(2, unsigned short, us)
PKA_READ_ONLY_LOAD(4, unsigned, ui)
PKA_READ_ONLY_LOAD(8, unsigned long long, ull)
#undef PKA_READ_ONLY_LOAD

// As with nvcc, only the loads that ask for fresh data are ordered with the accesses around them.
#define PKA_LOAD_OF(hint, bytes, T, Register, constraint, type, ...)                                                 \
  PKA_HINTED(ld##hint, bytes, Register value;                                                                        \
             asm volatile("ld.global." #hint "." #type " %0, [%1];" : "=" constraint(value) : "l"(from)__VA_ARGS__); \
             PKA_AT(T, to) = value)
#define PKA_STORE_OF(hint, bytes, T, Register, constraint, type, ...) \
  PKA_HINTED(st##hint, bytes, const Register value = PKA_AT(T, from); \
             asm volatile("st.global." #hint "." #type " [%0], %1;" : : "l"(to), constraint(value) : "memory"))
#define PKA_SCALARS(X, hint, ...)                                   \
  X(hint, 1, unsigned char, unsigned short, "h", u8, __VA_ARGS__)   \
  X(hint, 2, unsigned short, unsigned short, "h", u16, __VA_ARGS__) \
  X(hint, 4, unsigned, unsigned, "r", u32, __VA_ARGS__)             \
  X(hint, 8, unsigned long long, unsigned long long, "l", u64, __VA_ARGS__)
#define PKA_VECTOR_LOAD(name, hint, ...)                                                                       \
  PKA_HINTED(name, 16, uint4 v; asm volatile("ld.global." #hint ".v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(v.x), \
                                             "=r"(v.y), "=r"(v.z), "=r"(v.w) : "l"(from)__VA_ARGS__);          \
             PKA_AT(uint4, to) = v)
#define PKA_LOAD(hint, ...) PKA_SCALARS(PKA_LOAD_OF, hint, __VA_ARGS__) PKA_VECTOR_LOAD(ld##hint, hint, __VA_ARGS__)
#define PKA_STORE(hint)                                                                                         \
  PKA_SCALARS(PKA_STORE_OF, hint)                                                                               \
  PKA_HINTED(st##hint, 16, const uint4 v = PKA_AT(uint4, from);                                                 \
             asm volatile("st.global." #hint ".v4.u32 [%0], {%1, %2, %3, %4};" : : "l"(to), "r"(v.x), "r"(v.y), \
                          "r"(v.z), "r"(v.w) : "memory"))
// LLVM may split a vector load and join it again, and then forgets that it was read-only.
PKA_VECTOR_LOAD(ldg, nc)
PKA_LOAD(ca)
PKA_LOAD(cg)
PKA_LOAD(cs)
PKA_LOAD(lu, : "memory")
PKA_LOAD(cv, : "memory")
PKA_STORE(wb)
PKA_STORE(cg)
PKA_STORE(cs)
PKA_STORE(wt)
#undef PKA_STORE
#undef PKA_LOAD
#undef PKA_VECTOR_LOAD
#undef PKA_SCALARS
#undef PKA_STORE_OF
#undef PKA_LOAD_OF
#undef PKA_AT

#else

#define PKA_FOR_SIZES(X, ...)           \
  X(1, unsigned char, __VA_ARGS__)      \
  X(2, unsigned short, __VA_ARGS__)     \
  X(4, unsigned, __VA_ARGS__)           \
  X(8, unsigned long long, __VA_ARGS__) \
  X(16, pka::library::Words4, __VA_ARGS__)
#define PKA_PLAIN(bytes, T, name) PKA_HINTED(name, bytes, pka::library::copyAligned<bytes>(to, from))
#define PKA_COHERENT(bytes, T, name, loads) PKA_HINTED(name, bytes, pka::library::copyCoherently<T, loads>(to, from))
PKA_FOR_SIZES(PKA_PLAIN, ldg)
PKA_FOR_SIZES(PKA_PLAIN, ldca)
PKA_FOR_SIZES(PKA_PLAIN, ldcs)
PKA_FOR_SIZES(PKA_PLAIN, ldlu)
PKA_FOR_SIZES(PKA_PLAIN, stwb)
PKA_FOR_SIZES(PKA_PLAIN, stcs)
PKA_FOR_SIZES(PKA_COHERENT, ldcg, true)
PKA_FOR_SIZES(PKA_COHERENT, ldcv, true)
PKA_FOR_SIZES(PKA_COHERENT, stcg, false)
PKA_FOR_SIZES(PKA_COHERENT, stwt, false)
#undef PKA_COHERENT
#undef PKA_PLAIN
#undef PKA_FOR_SIZES

#endif
#undef PKA_HINTED
}
