// The 16-bit type __half and its pair, which a source may use without including <cuda_fp16.h>.
#pragma once

#include <pka/dialect/math.h>

namespace pka::dialect {
// The last argument of the device library's conversions to a 16-bit float.
enum Rounding { kToNearest, kTowardZero, kDown, kUp };

// Limits a value to the range of a type that is narrower than int.
template <typename T>
PKA_HOST_INTRINSIC T saturate(int value) {
  constexpr int kValues = 1 << 8 * sizeof(T), kLowest = T(-1) < 0 ? -kValues / 2 : 0;
  return static_cast<T>(value < kLowest ? kLowest : value >= kLowest + kValues ? kLowest + kValues - 1 : value);
}
}  // namespace pka::dialect

struct __nv_bfloat16;

#define PKA_SCALAR __half
#define PKA_PAIR __half2
#define PKA_OTHER_SCALAR __nv_bfloat16
#define PKA_NAME(before, after) before##half##after
#define PKA_LIBRARY(before, after) __pka_##before##half##after
#define PKA_ONE 0x3c00
#include <pka/dialect/float16/all.h>

PKA_HOST_INTRINSIC __half2 __half2half2(__half x) { return {x, x}; }

namespace pka::fallback {
using half = __half;
using half2 = __half2;
}  // namespace pka::fallback
