// CUDA's vector types, with the alignment that nvcc gives them, for C and C++.
#pragma once

#include <pka/dialect/qualifiers.h>

// Libraries test these to learn whether the types exist.
#define __VECTOR_TYPES_H__
#define __VECTOR_FUNCTIONS_H__
// They put these around their uses of double4, which CUDA 13 deprecates and pka does not.
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END

#ifdef __CUDACC__
#define PKA_MAKER __host__ __device__ constexpr __attribute__((always_inline, nodebug))
#elif defined(__cplusplus)
#define PKA_MAKER constexpr
#endif
#ifdef __cplusplus
#define PKA_MAKE(name, parameters, ...) \
  PKA_MAKER name make_##name parameters { return {__VA_ARGS__}; }
#else
#define PKA_MAKE(name, parameters, ...) \
  static __inline__ name make_##name parameters { return (name){__VA_ARGS__}; }
#endif
#define PKA_VECTOR(name, T, alignment, parameters, ...) \
  typedef struct __align__(alignment) name {            \
    T __VA_ARGS__;                                      \
  } name;                                               \
  PKA_MAKE(name, parameters, __VA_ARGS__)
#define PKA_VECTOR4(name, T, alignment) PKA_VECTOR(name, T, alignment, (T x, T y, T z, T w), x, y, z, w)
#define PKA_VECTORS(name, T)                                  \
  PKA_VECTOR(name##1, T, sizeof(T), (T x), x)                 \
  PKA_VECTOR(name##2, T, 2 * sizeof(T), (T x, T y), x, y)     \
  PKA_VECTOR(name##3, T, sizeof(T), (T x, T y, T z), x, y, z) \
  PKA_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)
#define PKA_WIDE_VECTORS(name, T) PKA_VECTORS(name, T) PKA_VECTOR4(name##4_16a, T, 16) PKA_VECTOR4(name##4_32a, T, 32)
PKA_VECTORS(char, signed char)
PKA_VECTORS(uchar, unsigned char)
PKA_VECTORS(short, short)
PKA_VECTORS(ushort, unsigned short)
PKA_VECTORS(int, int)
PKA_VECTORS(uint, unsigned)
PKA_VECTORS(float, float)
PKA_WIDE_VECTORS(long, long)
PKA_WIDE_VECTORS(ulong, unsigned long)
PKA_WIDE_VECTORS(longlong, long long)
PKA_WIDE_VECTORS(ulonglong, unsigned long long)
PKA_WIDE_VECTORS(double, double)
#undef PKA_WIDE_VECTORS
#undef PKA_VECTORS
#undef PKA_VECTOR4
#undef PKA_VECTOR
#undef PKA_MAKE

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  PKA_MAKER dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  PKA_MAKER dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  PKA_MAKER operator uint3() const { return {x, y, z}; }
#endif
} dim3;
#undef PKA_MAKER
