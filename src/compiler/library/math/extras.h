// The functions that CUDA has beyond C's. NVIDIA takes them from libdevice; for the other targets they are written
// here.
#pragma once

#include "standard.h"

#if PKA_TARGET_NVIDIA
#define PKA_EXTRA(name, Parameters) PKA_IMPORT(name, Parameters) PKA_EXPORT_BOTH(name, Parameters)
#else
#include "bessel.h"
#include "error_functions.h"
#include "half_turns.h"
#include "roots.h"
#define PKA_EXTRA PKA_EXPORT_BOTH
#endif
PKA_EXTRA(rcbrt, PKA_X)
PKA_EXTRA(rhypot, PKA_XY)
PKA_EXTRA(norm3d, PKA_XYZ)
PKA_EXTRA(rnorm3d, PKA_XYZ)
PKA_EXTRA(norm4d, PKA_XYZW)
PKA_EXTRA(rnorm4d, PKA_XYZW)
PKA_EXTRA(norm, PKA_VECTOR)
PKA_EXTRA(rnorm, PKA_VECTOR)
PKA_EXTRA(sinpi, PKA_X)
PKA_EXTRA(cospi, PKA_X)
PKA_EXTRA(erfinv, PKA_X)
PKA_EXTRA(erfcinv, PKA_X)
PKA_EXTRA(erfcx, PKA_X)
PKA_EXTRA(normcdf, PKA_X)
PKA_EXTRA(normcdfinv, PKA_X)
PKA_EXTRA(j0, PKA_X)
PKA_EXTRA(j1, PKA_X)
PKA_EXTRA(jn, PKA_ORDER_X)
PKA_EXTRA(y0, PKA_X)
PKA_EXTRA(y1, PKA_X)
PKA_EXTRA(yn, PKA_ORDER_X)
PKA_EXTRA(cyl_bessel_i0, PKA_X)
PKA_EXTRA(cyl_bessel_i1, PKA_X)
#undef PKA_EXTRA

PKA_EXPORT void sincospif(float x, float* sine, float* cosine) noexcept {
  *sine = pka::math::sinpi(x), *cosine = pka::math::cospi(x);
}
PKA_EXPORT void sincospi(double x, double* sine, double* cosine) noexcept {
  *sine = pka::math::sinpi(x), *cosine = pka::math::cospi(x);
}

#if PKA_TARGET_NVIDIA
PKA_EXPORT float rsqrtf(float x) noexcept { return __nvvm_rsqrt_approx_f(x); }
PKA_EXPORT double rsqrt(double x) noexcept { return __nvvm_rsqrt_approx_d(x); }
#elif PKA_TARGET_HOST
// The pragma lets vector code use the CPU's estimate.
PKA_EXPORT float rsqrtf(float x) noexcept {
#pragma clang fp reciprocal(on)
  return 1 / pka::math::sqrt(x);
}
PKA_EXPORT double rsqrt(double x) noexcept { return 1 / pka::math::sqrt(x); }
#else
PKA_IMPORT(rsqrt, PKA_X)
PKA_EXPORT_BOTH(rsqrt, PKA_X)
#endif
