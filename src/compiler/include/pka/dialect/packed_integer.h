// Integers packed two or four to a word: CUDA's SIMD intrinsics, its dot products, and the DPX functions.
#pragma once

extern "C" {

#define PKA_UNARY(name) __device__ unsigned __v##name##2(unsigned a), __v##name##4(unsigned a);
#define PKA_BINARY(name) __device__ unsigned __v##name##2(unsigned a, unsigned b), __v##name##4(unsigned a, unsigned b);
#define PKA_BOTH_SIGNS(name) PKA_BINARY(name##s) PKA_BINARY(name##u)
#define PKA_COMPARISONS(name) \
  PKA_BINARY(name##eq)        \
  PKA_BINARY(name##ne)        \
  PKA_BOTH_SIGNS(name##lt)    \
  PKA_BOTH_SIGNS(name##le)    \
  PKA_BOTH_SIGNS(name##gt)    \
  PKA_BOTH_SIGNS(name##ge)
PKA_UNARY(abs)
PKA_UNARY(absss)
PKA_UNARY(neg)
PKA_UNARY(negss)
PKA_BINARY(add)
PKA_BINARY(addss)
PKA_BINARY(addus)
PKA_BINARY(sub)
PKA_BINARY(subss)
PKA_BINARY(subus)
PKA_BINARY(haddu)
PKA_BOTH_SIGNS(avg)
PKA_BOTH_SIGNS(absdiff)
PKA_BOTH_SIGNS(sad)
PKA_BOTH_SIGNS(min)
PKA_BOTH_SIGNS(max)
PKA_COMPARISONS(cmp)
PKA_COMPARISONS(set)
#undef PKA_COMPARISONS
#undef PKA_BOTH_SIGNS
#undef PKA_BINARY
#undef PKA_UNARY

#define PKA_DPX(T, format)                                                      \
  __host__ __device__ T __vimin3_##format(T, T, T), __vimax3_##format(T, T, T); \
  __host__ __device__ T __viaddmin_##format(T, T, T), __viaddmax_##format(T, T, T);
#define PKA_SIGNED_DPX(T, format) \
  PKA_DPX(T, format)              \
  PKA_DPX(T, format##_relu)       \
  __host__ __device__ T __vimin_##format##_relu(T, T), __vimax_##format##_relu(T, T);
#define PKA_DPX_WITH_FLAGS(T, format, ...) \
  __host__ __device__ T __vibmin_##format(T, T, __VA_ARGS__), __vibmax_##format(T, T, __VA_ARGS__);
PKA_SIGNED_DPX(int, s32)
PKA_SIGNED_DPX(unsigned, s16x2)
PKA_DPX(unsigned, u32)
PKA_DPX(unsigned, u16x2)
PKA_DPX_WITH_FLAGS(int, s32, bool* isFirst)
PKA_DPX_WITH_FLAGS(unsigned, u32, bool* isFirst)
PKA_DPX_WITH_FLAGS(unsigned, s16x2, bool* highIsFirst, bool* lowIsFirst)
PKA_DPX_WITH_FLAGS(unsigned, u16x2, bool* highIsFirst, bool* lowIsFirst)
#undef PKA_DPX_WITH_FLAGS
#undef PKA_SIGNED_DPX
#undef PKA_DPX
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
#define PKA_DOT_PRODUCT(name, T, sign, A, B)                                               \
  extern "C" __device__ T __pka_##name##_##sign(T a, T b, T sum);                          \
  PKA_INTRINSIC T __##name(T a, T b, T sum) { return __pka_##name##_##sign(a, b, sum); }   \
  PKA_INTRINSIC T __##name(A a, B b, T sum) {                                              \
    return __pka_##name##_##sign(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum); \
  }
PKA_DOT_PRODUCT(dp4a, int, s32, char4, char4)
PKA_DOT_PRODUCT(dp4a, unsigned, u32, uchar4, uchar4)
PKA_DOT_PRODUCT(dp2a_lo, int, s32, short2, char4)
PKA_DOT_PRODUCT(dp2a_lo, unsigned, u32, ushort2, uchar4)
PKA_DOT_PRODUCT(dp2a_hi, int, s32, short2, char4)
PKA_DOT_PRODUCT(dp2a_hi, unsigned, u32, ushort2, uchar4)
#undef PKA_DOT_PRODUCT
#endif
