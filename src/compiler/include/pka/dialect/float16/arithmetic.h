// Arithmetic on 16-bit floats, which rounds once, to nearest. See all.h for the macros.

#define PKA_WORD(v) __builtin_bit_cast(unsigned, v)
#define PKA_FROM_WORD(word) __builtin_bit_cast(PKA_PAIR, word)

// The library has each of these for one value and for a pair, since GPUs have instructions for both.
#define PKA_BINARY(name, suffix)                                                                                      \
  extern "C" __host__ __device__                                                                                      \
      __attribute__((const)) unsigned short PKA_LIBRARY(, _##name##suffix)(unsigned short, unsigned short);           \
  extern "C" __host__ __device__ __attribute__((const)) unsigned PKA_LIBRARY(, 2_##name##suffix)(unsigned, unsigned); \
  PKA_HOST_INTRINSIC PKA_SCALAR __h##name##suffix(PKA_SCALAR a, PKA_SCALAR b) {                                       \
    return PKA_FROM_BITS(PKA_LIBRARY(, _##name##suffix)(PKA_BITS(a), PKA_BITS(b)));                                   \
  }                                                                                                                   \
  PKA_HOST_INTRINSIC PKA_PAIR __h##name##2##suffix(PKA_PAIR a, PKA_PAIR b) {                                          \
    return PKA_FROM_WORD(PKA_LIBRARY(, 2_##name##suffix)(PKA_WORD(a), PKA_WORD(b)));                                  \
  }
PKA_BINARY(add, )
PKA_BINARY(sub, )
PKA_BINARY(mul, )
PKA_BINARY(add, _rn)
PKA_BINARY(sub, _rn)
PKA_BINARY(mul, _rn)
PKA_BINARY(min, )
PKA_BINARY(max, )
PKA_BINARY(min, _nan)
PKA_BINARY(max, _nan)
#undef PKA_BINARY

extern "C" {
__device__ __attribute__((const)) unsigned short PKA_LIBRARY(, _fma)(unsigned short, unsigned short, unsigned short);
__device__ __attribute__((const)) unsigned PKA_LIBRARY(, 2_fma)(unsigned, unsigned, unsigned);
__device__ unsigned short PKA_LIBRARY(, _atomic_add)(unsigned short*, unsigned short);
__device__ unsigned PKA_LIBRARY(, 2_atomic_add)(unsigned*, unsigned);
}
PKA_INTRINSIC PKA_SCALAR __hfma(PKA_SCALAR a, PKA_SCALAR b, PKA_SCALAR c) {
  return PKA_FROM_BITS(PKA_LIBRARY(, _fma)(PKA_BITS(a), PKA_BITS(b), PKA_BITS(c)));
}
PKA_INTRINSIC PKA_PAIR __hfma2(PKA_PAIR a, PKA_PAIR b, PKA_PAIR c) {
  return PKA_FROM_WORD(PKA_LIBRARY(, 2_fma)(PKA_WORD(a), PKA_WORD(b), PKA_WORD(c)));
}
PKA_INTRINSIC PKA_SCALAR atomicAdd(PKA_SCALAR* address, PKA_SCALAR x) {
  return PKA_FROM_BITS(PKA_LIBRARY(, _atomic_add)(reinterpret_cast<unsigned short*>(address), PKA_BITS(x)));
}
PKA_INTRINSIC PKA_PAIR atomicAdd(PKA_PAIR* address, PKA_PAIR v) {
  return PKA_FROM_WORD(PKA_LIBRARY(, 2_atomic_add)(reinterpret_cast<unsigned*>(address), PKA_WORD(v)));
}

// float has more than twice the digits, so rounding twice gives the same as rounding once.
PKA_HOST_INTRINSIC PKA_SCALAR __hdiv(PKA_SCALAR a, PKA_SCALAR b) { return __fdiv_rn(a, b); }
PKA_HOST_INTRINSIC PKA_PAIR __h2div(PKA_PAIR a, PKA_PAIR b) { return {__hdiv(a.x, b.x), __hdiv(a.y, b.y)}; }
PKA_HOST_INTRINSIC PKA_SCALAR __hneg(PKA_SCALAR x) { return PKA_FROM_BITS(PKA_BITS(x) ^ 0x8000); }
PKA_HOST_INTRINSIC PKA_PAIR __hneg2(PKA_PAIR v) { return PKA_FROM_WORD(PKA_WORD(v) ^ 0x80008000U); }
PKA_HOST_INTRINSIC PKA_SCALAR __habs(PKA_SCALAR x) { return PKA_FROM_BITS(PKA_BITS(x) & 0x7fff); }
PKA_HOST_INTRINSIC PKA_PAIR __habs2(PKA_PAIR v) { return PKA_FROM_WORD(PKA_WORD(v) & 0x7fff7fffU); }

// Multiplies and adds complex numbers, whose real parts are the low halves.
PKA_INTRINSIC PKA_PAIR __hcmadd(PKA_PAIR a, PKA_PAIR b, PKA_PAIR c) {
  return __hfma2({__hneg(a.y), a.y}, {b.y, b.x}, __hfma2({a.x, a.x}, b, c));
}

namespace pka::dialect {
// Limits a value to [0, 1], and turns a NaN into 0.
PKA_HOST_INTRINSIC PKA_SCALAR toUnitRange(PKA_SCALAR x) { return __hmin(__hmax(x, PKA_RAW{0}), PKA_RAW{PKA_ONE}); }
PKA_HOST_INTRINSIC PKA_PAIR toUnitRange(PKA_PAIR v) {
  return __hmin2(__hmax2(v, PKA_PAIR_RAW{0, 0}), PKA_PAIR_RAW{PKA_ONE, PKA_ONE});
}
}  // namespace pka::dialect

// Operators are templates, so that a source's own are preferred to them.
#define PKA_OPERATOR(T, op, function)                         \
  template <typename = void>                                  \
  PKA_HOST_INTRINSIC T operator op(const T& a, const T& b) {  \
    return function(a, b);                                    \
  }                                                           \
  template <typename = void>                                  \
  PKA_HOST_INTRINSIC T& operator op## = (T & a, const T& b) { \
    return a = function(a, b);                                \
  }
#define PKA_STEP(T, op, function, one)          \
  template <typename = void>                    \
  PKA_HOST_INTRINSIC T& operator op(T& x) {     \
    return x = function(x, one);                \
  }                                             \
  template <typename = void>                    \
  PKA_HOST_INTRINSIC T operator op(T& x, int) { \
    const T old = x;                            \
    return x = function(x, one), old;           \
  }
// `two` is what a function's name has after the operation: 2 for a pair, and otherwise nothing.
#define PKA_DERIVED(T, two, divide, one)                                                                       \
  PKA_HOST_INTRINSIC T __hadd##two##_sat(T a, T b) { return pka::dialect::toUnitRange(__hadd##two(a, b)); }    \
  PKA_HOST_INTRINSIC T __hsub##two##_sat(T a, T b) { return pka::dialect::toUnitRange(__hsub##two(a, b)); }    \
  PKA_HOST_INTRINSIC T __hmul##two##_sat(T a, T b) { return pka::dialect::toUnitRange(__hmul##two(a, b)); }    \
  PKA_INTRINSIC T __hfma##two##_sat(T a, T b, T c) { return pka::dialect::toUnitRange(__hfma##two(a, b, c)); } \
  PKA_INTRINSIC T __hfma##two##_relu(T a, T b, T c) { return __hmax##two##_nan(__hfma##two(a, b, c), T()); }   \
  PKA_OPERATOR(T, +, __hadd##two)                                                                              \
  PKA_OPERATOR(T, -, __hsub##two)                                                                              \
  PKA_OPERATOR(T, *, __hmul##two)                                                                              \
  PKA_OPERATOR(T, /, divide)                                                                                   \
  PKA_STEP(T, ++, __hadd##two, one)                                                                            \
  PKA_STEP(T, --, __hsub##two, one)                                                                            \
  template <typename = void>                                                                                   \
  PKA_HOST_INTRINSIC T operator+(const T& x) {                                                                 \
    return x;                                                                                                  \
  }                                                                                                            \
  template <typename = void>                                                                                   \
  PKA_HOST_INTRINSIC T operator-(const T& x) {                                                                 \
    return __hneg##two(x);                                                                                     \
  }
PKA_DERIVED(PKA_SCALAR, , __hdiv, PKA_FROM_BITS(PKA_ONE))
PKA_DERIVED(PKA_PAIR, 2, __h2div, PKA_FROM_WORD(PKA_ONE * 0x10001U))
#undef PKA_DERIVED
#undef PKA_STEP
#undef PKA_OPERATOR
#undef PKA_FROM_WORD
#undef PKA_WORD
