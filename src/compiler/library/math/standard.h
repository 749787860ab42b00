// The functions of C that each target has a library for: libdevice, ocml, OpenCL's instructions, or the host's libm.
#pragma once

#include "floats.h"

#if PKA_TARGET_NVIDIA
#define PKA_FLOAT_SYMBOL(name) "__nv_" #name "f"
#define PKA_DOUBLE_SYMBOL(name) "__nv_" #name
#elif PKA_TARGET_AMD
#define PKA_FLOAT_SYMBOL(name) "__ocml_" #name "_f32"
#define PKA_DOUBLE_SYMBOL(name) "__ocml_" #name "_f64"
#elif PKA_TARGET_SPIRV
#define PKA_FLOAT_SYMBOL(name) "__pka_ocl_" #name "_f32"
#define PKA_DOUBLE_SYMBOL(name) "__pka_ocl_" #name "_f64"
#else
#define PKA_FLOAT_SYMBOL(name) #name "f"
#define PKA_DOUBLE_SYMBOL(name) #name
#endif

// Lists of parameters, for a type, and the arguments that pass them on.
#define PKA_X(T) (T x)
#define PKA_X_ARGUMENTS (x)
#define PKA_XY(T) (T x, T y)
#define PKA_XY_ARGUMENTS (x, y)
#define PKA_XYZ(T) (T x, T y, T z)
#define PKA_XYZ_ARGUMENTS (x, y, z)
#define PKA_XYZW(T) (T x, T y, T z, T w)
#define PKA_XYZW_ARGUMENTS (x, y, z, w)
#define PKA_ORDER_X(T) (int order, T x)
#define PKA_ORDER_X_ARGUMENTS (order, x)
#define PKA_VECTOR(T) (int count, const T* values)
#define PKA_VECTOR_ARGUMENTS (count, values)

// Declares the target's function as pka::math::name.
#define PKA_IMPORT(name, Parameters)                                                            \
  namespace pka::math {                                                                         \
  __device__ __attribute__((pure)) float name Parameters(float) asm(PKA_FLOAT_SYMBOL(name));    \
  __device__ __attribute__((pure)) double name Parameters(double) asm(PKA_DOUBLE_SYMBOL(name)); \
  }
// Gives pka::math::name its two names in C.
#define PKA_EXPORT_BOTH(name, Parameters)                                                                \
  PKA_EXPORT float name##f Parameters(float) noexcept { return pka::math::name Parameters##_ARGUMENTS; } \
  PKA_EXPORT double name Parameters(double) noexcept { return pka::math::name Parameters##_ARGUMENTS; }

#if PKA_TARGET_HOST
#define PKA_STANDARD PKA_IMPORT
#else
#define PKA_STANDARD(name, Parameters) PKA_IMPORT(name, Parameters) PKA_EXPORT_BOTH(name, Parameters)
#endif
PKA_STANDARD(exp, PKA_X)
PKA_STANDARD(exp2, PKA_X)
PKA_STANDARD(exp10, PKA_X)
PKA_STANDARD(log, PKA_X)
PKA_STANDARD(log2, PKA_X)
PKA_STANDARD(log10, PKA_X)
PKA_STANDARD(sin, PKA_X)
PKA_STANDARD(cos, PKA_X)
PKA_STANDARD(tan, PKA_X)
PKA_STANDARD(asin, PKA_X)
PKA_STANDARD(acos, PKA_X)
PKA_STANDARD(atan, PKA_X)
PKA_STANDARD(sinh, PKA_X)
PKA_STANDARD(cosh, PKA_X)
PKA_STANDARD(tanh, PKA_X)
PKA_STANDARD(asinh, PKA_X)
PKA_STANDARD(acosh, PKA_X)
PKA_STANDARD(atanh, PKA_X)
PKA_STANDARD(cbrt, PKA_X)
PKA_STANDARD(erf, PKA_X)
PKA_STANDARD(erfc, PKA_X)
PKA_STANDARD(lgamma, PKA_X)
PKA_STANDARD(pow, PKA_XY)
PKA_STANDARD(atan2, PKA_XY)
PKA_STANDARD(hypot, PKA_XY)
PKA_STANDARD(fmod, PKA_XY)
PKA_STANDARD(remainder, PKA_XY)

#if PKA_TARGET_AMD
// ocml loses the sign of -0 in these.
PKA_IMPORT(expm1, PKA_X)
PKA_IMPORT(log1p, PKA_X)
PKA_EXPORT float expm1f(float x) noexcept { return x == 0 ? x : pka::math::expm1(x); }
PKA_EXPORT double expm1(double x) noexcept { return x == 0 ? x : pka::math::expm1(x); }
PKA_EXPORT float log1pf(float x) noexcept { return pka::math::log1p(x); }
PKA_EXPORT double log1p(double x) noexcept { return x == 0 ? x : pka::math::log1p(x); }
#else
PKA_STANDARD(expm1, PKA_X)
PKA_STANDARD(log1p, PKA_X)
#endif

#if PKA_TARGET_AMD
// ocml's function for float is off by up to 100 ulp for a negative number.
PKA_IMPORT(tgamma, PKA_X)
PKA_EXPORT float tgammaf(float x) noexcept { return x < 0 ? pka::math::tgamma(double{x}) : pka::math::tgamma(x); }
PKA_EXPORT double tgamma(double x) noexcept { return pka::math::tgamma(x); }
#elif PKA_TARGET_SPIRV
// PoCL loses the sign of a result that underflows.
PKA_IMPORT(tgamma, PKA_X)
namespace pka::math {
template <typename T>
PKA_INTRINSIC T signedGamma(T x) {
  const T result = tgamma(x);
  return result == 0 && floor(x) != 2 * floor(x / 2) ? -abs(result) : result;
}
}  // namespace pka::math
PKA_EXPORT float tgammaf(float x) noexcept { return pka::math::signedGamma(x); }
PKA_EXPORT double tgamma(double x) noexcept { return pka::math::signedGamma(x); }
#else
PKA_STANDARD(tgamma, PKA_X)
#endif
#undef PKA_STANDARD

#if PKA_TARGET_NVIDIA
PKA_EXPORT void __nv_sincosf(float, float*, float*);
PKA_EXPORT void __nv_sincos(double, double*, double*);
PKA_EXPORT void sincosf(float x, float* sine, float* cosine) noexcept { __nv_sincosf(x, sine, cosine); }
PKA_EXPORT void sincos(double x, double* sine, double* cosine) noexcept { __nv_sincos(x, sine, cosine); }
#elif !PKA_TARGET_HOST
PKA_EXPORT void sincosf(float x, float* sine, float* cosine) noexcept {
  *sine = pka::math::sin(x), *cosine = pka::math::cos(x);
}
PKA_EXPORT void sincos(double x, double* sine, double* cosine) noexcept {
  *sine = pka::math::sin(x), *cosine = pka::math::cos(x);
}
#endif
