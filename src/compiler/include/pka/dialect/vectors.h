// CUDA's vector types, with the alignment that nvcc gives them.
#pragma once

#define PKA_MAKER __host__ __device__ constexpr __attribute__((always_inline, nodebug))
#define PKA_VECTOR4(name, T, alignment) \
  struct alignas(alignment) name {      \
    T x, y, z, w;                       \
  };                                    \
  PKA_MAKER name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }
#define PKA_VECTORS(name, T)                                            \
  struct name##1 { T x; };                                              \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                    \
  struct name##3 { T x, y, z; };                                        \
  PKA_MAKER name##1 make_##name##1(T x) { return {x}; }                 \
  PKA_MAKER name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  PKA_MAKER name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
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

struct dim3 {
  unsigned x, y, z;
  PKA_MAKER dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  PKA_MAKER dim3(uint3 extent) : x(extent.x), y(extent.y), z(extent.z) {}
  PKA_MAKER operator uint3() const { return {x, y, z}; }
};
#undef PKA_MAKER
