// CUDA's fast forms, built as nvcc builds them from a few approximations.
//
// NVIDIA and AMD have instructions for those. The host and SPIR-V use short polynomials: OpenCL's native_ functions
// promise no accuracy, so a driver may be far outside CUDA's bounds.
#pragma once

#include "coefficients.h"

namespace pka::math::fast {

constexpr float kTurnsPerRadian = 0.15915494309189535;

#if PKA_TARGET_NVIDIA
PKA_INTRINSIC float exp2(float x) { return __nvvm_ex2_approx_f(x); }
PKA_INTRINSIC float log2(float x) { return __nvvm_lg2_approx_f(x); }
PKA_INTRINSIC float sin(float x) { return __nvvm_sin_approx_f(x); }
PKA_INTRINSIC float cos(float x) { return __nvvm_cos_approx_f(x); }
PKA_INTRINSIC float divide(float x, float y) { return __nvvm_div_approx_f(x, y); }
#else
// The angle as a part of a whole turn, in [-0.5, 0.5].
PKA_INTRINSIC float turnsOf(float x) {
  const float turns = x * kTurnsPerRadian;
  return x == 0 ? x : turns - rint(turns);
}

#if PKA_TARGET_AMD
__device__ float exp2OfNormal(float) asm("llvm.amdgcn.exp2.f32");
__device__ float log2OfNormal(float) asm("llvm.amdgcn.log.f32");
__device__ float reciprocal(float) asm("llvm.amdgcn.rcp.f32");
__device__ float sinOfTurns(float) asm("llvm.amdgcn.sin.f32");
__device__ float cosOfTurns(float) asm("llvm.amdgcn.cos.f32");
// These two instructions take subnormal numbers for 0.
PKA_INTRINSIC float exp2(float x) { return exp2OfNormal(x < -126 ? x + 64 : x) * (x < -126 ? 0x1p-64F : 1); }
PKA_INTRINSIC float log2(float x) { return log2OfNormal(x < 0x1p-126F ? x * 0x1p32F : x) - (x < 0x1p-126F ? 32 : 0); }
PKA_INTRINSIC float sin(float x) { return sinOfTurns(turnsOf(x)); }
PKA_INTRINSIC float cos(float x) { return cosOfTurns(turnsOf(x)); }
PKA_INTRINSIC float divide(float x, float y) { return x * reciprocal(y); }
#else
PKA_INTRINSIC float exp2(float x) {
  // Adding this rounds to a whole number, and leaves it in the low bits.
  constexpr float kShifter = 0x1.8p23F;
  const float limited = clamp(x, -160.0F, 160.0F), shifted = limited + kShifter;
  const auto whole = static_cast<int>(bitsOf(shifted) - bitsOf(kShifter));
  return scaleNearOne(evaluate(kFastExp2<float>, limited - (shifted - kShifter)), x == x ? whole : 0);
}

PKA_INTRINSIC float log2(float x) {
  const int lift = x < 0x1p-126F ? 23 : 0;
  const unsigned bits = bitsOf(x * powerOfTwo<float>(lift));
  // x = 2^power (1 + offset), where 1 + offset is between sqrt(1/2) and sqrt(2).
  const int power = static_cast<int>(bits - bitsOf(0.70710678F)) >> 23;
  const float offset = fromBits<float>(bits - (static_cast<unsigned>(power) << 23)) - 1;
  const float result = offset * evaluate(kFastLog2<float>, offset) + static_cast<float>(power - lift);
  return x > 0 ? (isFinite(x) ? result : x) : x == 0 ? -kInfinity<float> : kNaN<float>;
}

// For up to a quarter of a turn.
PKA_INTRINSIC float sinOfTurns(float turns) { return turns * evaluate(kFastSine<float>, turns * turns); }
PKA_INTRINSIC float sin(float x) {
  const float turns = turnsOf(x);
  return sinOfTurns(abs(turns) > 0.25F ? copysign(0.5F, turns) - turns : turns);
}
PKA_INTRINSIC float cos(float x) { return sinOfTurns(0.25F - abs(turnsOf(x))); }

// CUDA states that a divisor above 2^126 acts as an infinity.
PKA_INTRINSIC float divide(float x, float y) { return x / (abs(y) > 0x1p126F ? y * kInfinity<float> : y); }
#endif
#endif

PKA_INTRINSIC float tanh(float x) {
#if PKA_TARGET_NVIDIA
  if (library::architecture() >= 750) {
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
  }
#endif
  return abs(x) < 0x1p-7F ? x : 1 - divide(2, exp2(x * float(2 * M_LOG2E)) + 1);
}

}  // namespace pka::math::fast

PKA_EXPORT float __expf(float x) noexcept { return pka::math::fast::exp2(x * float(M_LOG2E)); }
PKA_EXPORT float __exp10f(float x) noexcept { return pka::math::fast::exp2(x * float(M_LN10 / M_LN2)); }
PKA_EXPORT float __log2f(float x) noexcept { return pka::math::fast::log2(x); }
PKA_EXPORT float __logf(float x) noexcept { return __log2f(x) * float(M_LN2); }
PKA_EXPORT float __log10f(float x) noexcept { return __log2f(x) * float(M_LN2 / M_LN10); }
PKA_EXPORT float __powf(float x, float y) noexcept { return pka::math::fast::exp2(y * __log2f(x)); }
PKA_EXPORT float __sinf(float x) noexcept { return pka::math::fast::sin(x); }
PKA_EXPORT float __cosf(float x) noexcept { return pka::math::fast::cos(x); }
PKA_EXPORT void __sincosf(float x, float* sine, float* cosine) noexcept { *sine = __sinf(x), *cosine = __cosf(x); }
PKA_EXPORT float __tanf(float x) noexcept { return __fdividef(__sinf(x), __cosf(x)); }
PKA_EXPORT float __tanhf(float x) noexcept { return pka::math::fast::tanh(x); }
PKA_EXPORT float __fdividef(float x, float y) noexcept { return pka::math::fast::divide(x, y); }

PKA_EXPORT float __saturatef(float x) noexcept {
#if PKA_TARGET_NVIDIA
  return __nvvm_saturate_f(x);
#else
  return x > 0 ? (x < 1 ? x : 1) : 0;
#endif
}
