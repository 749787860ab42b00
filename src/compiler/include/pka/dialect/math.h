// What CUDA adds to <math.h>: more functions, the fast forms, arithmetic with a chosen rounding, and casts.
#pragma once

#include <math.h>

// Host code may call these too.
#define PKA_HOST_INTRINSIC __host__ PKA_INTRINSIC

enum cudaRoundMode { cudaRoundNearest, cudaRoundZero, cudaRoundPosInf, cudaRoundMinInf };

// `noexcept` agrees with the C library, which declares some of these names.
#define PKA_DECLARE(T, f)                                               \
  __host__ __device__ T rsqrt##f(T) noexcept;                           \
  __host__ __device__ T rcbrt##f(T) noexcept;                           \
  __host__ __device__ T sinpi##f(T) noexcept;                           \
  __host__ __device__ T cospi##f(T) noexcept;                           \
  __host__ __device__ void sincospi##f(T, T* sine, T* cosine) noexcept; \
  __host__ __device__ T erfinv##f(T) noexcept;                          \
  __host__ __device__ T erfcinv##f(T) noexcept;                         \
  __host__ __device__ T erfcx##f(T) noexcept;                           \
  __host__ __device__ T normcdf##f(T) noexcept;                         \
  __host__ __device__ T normcdfinv##f(T) noexcept;                      \
  __device__ T cyl_bessel_i0##f(T) noexcept;                            \
  __device__ T cyl_bessel_i1##f(T) noexcept;                            \
  __device__ T rhypot##f(T, T) noexcept;                                \
  __device__ T norm3d##f(T, T, T) noexcept;                             \
  __device__ T rnorm3d##f(T, T, T) noexcept;                            \
  __device__ T norm4d##f(T, T, T, T) noexcept;                          \
  __device__ T rnorm4d##f(T, T, T, T) noexcept;                         \
  __device__ T norm##f(int count, const T*) noexcept;                   \
  __device__ T rnorm##f(int count, const T*) noexcept;

// Rounding to nearest, toward zero, down and up.
#define PKA_DECLARE_ROUNDED(Result, name, ...) \
  __device__ Result name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_rd(__VA_ARGS__), name##_ru(__VA_ARGS__);
#define PKA_DECLARE_ARITHMETIC(T, prefix)                 \
  PKA_DECLARE_ROUNDED(T, prefix##add, T, T)               \
  PKA_DECLARE_ROUNDED(T, prefix##sub, T, T)               \
  PKA_DECLARE_ROUNDED(T, prefix##mul, T, T)               \
  PKA_DECLARE_ROUNDED(T, prefix##div, T, T)               \
  PKA_DECLARE_ROUNDED(T, prefix##rcp, T)                  \
  PKA_DECLARE_ROUNDED(T, prefix##sqrt, T)                 \
  PKA_DECLARE_ROUNDED(int, __##T##2int, T)                \
  PKA_DECLARE_ROUNDED(unsigned, __##T##2uint, T)          \
  PKA_DECLARE_ROUNDED(long long, __##T##2ll, T)           \
  PKA_DECLARE_ROUNDED(unsigned long long, __##T##2ull, T) \
  PKA_DECLARE_ROUNDED(T, __ll2##T, long long)             \
  PKA_DECLARE_ROUNDED(T, __ull2##T, unsigned long long)

extern "C" {
PKA_DECLARE(float, f)
PKA_DECLARE(double, )
PKA_DECLARE_ARITHMETIC(float, __f)
PKA_DECLARE_ARITHMETIC(double, __d)
PKA_DECLARE_ROUNDED(float, __fmaf, float, float, float)
PKA_DECLARE_ROUNDED(float, __fmaf_ieee, float, float, float)
PKA_DECLARE_ROUNDED(double, __fma, double, double, double)
PKA_DECLARE_ROUNDED(float, __int2float, int)
PKA_DECLARE_ROUNDED(float, __uint2float, unsigned)
PKA_DECLARE_ROUNDED(float, __double2float, double)
__device__ double __int2double_rn(int);
__device__ double __uint2double_rn(unsigned);
__device__ float __frsqrt_rn(float);

__device__ float __expf(float) noexcept;
__device__ float __exp10f(float) noexcept;
__device__ float __logf(float) noexcept;
__device__ float __log2f(float) noexcept;
__device__ float __log10f(float) noexcept;
__device__ float __powf(float, float) noexcept;
__device__ float __sinf(float) noexcept;
__device__ float __cosf(float) noexcept;
__device__ float __tanf(float) noexcept;
__device__ void __sincosf(float, float* sine, float* cosine) noexcept;
__device__ float __tanhf(float) noexcept;
__device__ float __fdividef(float, float) noexcept;
__device__ float __saturatef(float) noexcept;
}
#undef PKA_DECLARE_ARITHMETIC
#undef PKA_DECLARE_ROUNDED
#undef PKA_DECLARE

PKA_INTRINSIC float fdividef(float x, float y) { return x / y; }
PKA_INTRINSIC double fdivide(double x, double y) { return x / y; }

// The overloads for float that <math.h> lacks. As templates, they leave integers to the function for double.
#define PKA_OVERLOAD(name)                 \
  template <typename = void>               \
  PKA_HOST_INTRINSIC float name(float x) { \
    return name##f(x);                     \
  }
PKA_OVERLOAD(rsqrt)
PKA_OVERLOAD(rcbrt)
PKA_OVERLOAD(exp10)
PKA_OVERLOAD(sinpi)
PKA_OVERLOAD(cospi)
PKA_OVERLOAD(erfinv)
PKA_OVERLOAD(erfcinv)
PKA_OVERLOAD(erfcx)
PKA_OVERLOAD(normcdf)
PKA_OVERLOAD(normcdfinv)
PKA_OVERLOAD(j0)
PKA_OVERLOAD(j1)
PKA_OVERLOAD(y0)
PKA_OVERLOAD(y1)
#undef PKA_OVERLOAD
template <typename = void>
PKA_INTRINSIC float cyl_bessel_i0(float x) {
  return cyl_bessel_i0f(x);
}
template <typename = void>
PKA_INTRINSIC float cyl_bessel_i1(float x) {
  return cyl_bessel_i1f(x);
}
template <typename = void>
PKA_HOST_INTRINSIC float jn(int order, float x) {
  return jnf(order, x);
}
template <typename = void>
PKA_HOST_INTRINSIC float yn(int order, float x) {
  return ynf(order, x);
}
PKA_HOST_INTRINSIC void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
PKA_HOST_INTRINSIC void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }

#define PKA_EXTREMES(T, X, Y)                                     \
  PKA_HOST_INTRINSIC T min(X x, Y y) { return fmin(T(x), T(y)); } \
  PKA_HOST_INTRINSIC T max(X x, Y y) { return fmax(T(x), T(y)); }
PKA_EXTREMES(float, float, float)
PKA_EXTREMES(double, double, double)
PKA_EXTREMES(double, float, double)
PKA_EXTREMES(double, double, float)
#undef PKA_EXTREMES

PKA_INTRINSIC int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
PKA_INTRINSIC unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
PKA_INTRINSIC float __int_as_float(int bits) { return __builtin_bit_cast(float, bits); }
PKA_INTRINSIC float __uint_as_float(unsigned bits) { return __builtin_bit_cast(float, bits); }
PKA_INTRINSIC long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
PKA_INTRINSIC double __longlong_as_double(long long bits) { return __builtin_bit_cast(double, bits); }
PKA_INTRINSIC int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
PKA_INTRINSIC int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
PKA_INTRINSIC double __hiloint2double(int high, int low) {
  return __builtin_bit_cast(double, static_cast<unsigned long long>(high) << 32 | static_cast<unsigned>(low));
}
