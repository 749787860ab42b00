// The 16-bit floats for a project's plain C++ files, which convert values and pass them to kernels or libraries. Any
// arithmetic goes through float. As in CUDA, C has none of these types.
#pragma once

#include <math.h>
#include <pka/dialect/vectors.h>

#ifdef __cplusplus
extern "C++" {
namespace pka {
namespace runtime {

// A format of 16 bits: the sign, the exponent, and a fraction of `kFractionBits`.
template <int kFractionBits>
struct Float16Format {
  enum {
    kOne = 1 << kFractionBits,
    kInfinity = 0x8000 - kOne,
    kLeastExponent = 2 - (1 << (14 - kFractionBits)),
  };

  // Rounds to the nearest value, and ties to even.
  static unsigned short encode(double value) {
    if (value != value) return 0x7fff;
    const double size = fabs(value);
    const int exponent = size < ldexp(1.0, kLeastExponent) ? int{kLeastExponent} : size > 1e39 ? 200 : ilogb(size);
    const double bits =
        static_cast<double>(exponent - kLeastExponent) * int{kOne} + rint(ldexp(size, kFractionBits - exponent));
    return static_cast<unsigned short>(fmin(bits, int{kInfinity}) + (copysign(1.0, value) < 0 ? 0x8000 : 0));
  }

  static float decode(unsigned short bits) {
    const int size = bits & 0x7fff;
    const int steps = size < kOne ? 0 : size / kOne - 1;  // of the exponent, above the least
    if (size > kInfinity) return NAN;
    const float value = size == kInfinity
                            ? INFINITY
                            : ldexpf(static_cast<float>(size - steps * kOne), kLeastExponent + steps - kFractionBits);
    return bits == size ? value : -value;
  }
};

}  // namespace runtime
}  // namespace pka

#define PKA_DEFINE(T, name, fractionBits)                                                     \
  struct T##_raw {                                                                            \
    unsigned short x;                                                                         \
  };                                                                                          \
  struct alignas(4) T##2##_raw { unsigned short x, y; };                                      \
  struct T {                                                                                  \
    T() = default;                                                                            \
    T(T##_raw raw) : __x(raw.x) {}                                                            \
    T(double value) : __x(pka::runtime::Float16Format<fractionBits>::encode(value)) {}        \
    operator T##_raw() const { return {__x}; }                                                \
    operator float() const { return pka::runtime::Float16Format<fractionBits>::decode(__x); } \
    T& operator+=(float other) { return *this = *this + other; }                              \
    T& operator-=(float other) { return *this = *this - other; }                              \
    T& operator*=(float other) { return *this = *this * other; }                              \
    T& operator/=(float other) { return *this = *this / other; }                              \
                                                                                              \
   protected:                                                                                 \
    unsigned short __x;                                                                       \
  };                                                                                          \
  struct alignas(4) T##2 { T x, y; };                                                         \
  inline T __float2##name(float value) { return value; }                                      \
  inline T __float2##name##_rn(float value) { return value; }                                 \
  inline T __double2##name(double value) { return value; }                                    \
  inline float __##name##2float(T value) { return value; }                                    \
  inline T __ushort_as_##name(unsigned short bits) { return T##_raw{bits}; }                  \
  inline unsigned short __##name##_as_ushort(T value) { return value.operator T##_raw().x; }  \
  inline T##2 __floats2##name##2_rn(float low, float high) { return {low, high}; }            \
  inline T##2 __float2##name##2_rn(float value) { return {value, value}; }                    \
  inline float2 __##name##22float2(T##2 pair) { return make_float2(pair.x, pair.y); }
PKA_DEFINE(__half, half, 10)
PKA_DEFINE(__nv_bfloat16, bfloat16, 7)
#undef PKA_DEFINE
}
#endif
