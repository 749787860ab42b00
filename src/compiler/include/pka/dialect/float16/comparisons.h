// Comparisons of 16-bit floats. See all.h for the macros.

// A name that ends in u is also true if an operand is a NaN.
#define PKA_COMPARISON(name, test)                                                                                     \
  PKA_HOST_INTRINSIC bool __h##name(PKA_SCALAR a, PKA_SCALAR b) {                                                      \
    const float x = a, y = b;                                                                                          \
    return test;                                                                                                       \
  }                                                                                                                    \
  PKA_HOST_INTRINSIC bool __hb##name##2(PKA_PAIR a, PKA_PAIR b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
  PKA_HOST_INTRINSIC unsigned __h##name##2_mask(PKA_PAIR a, PKA_PAIR b) {                                              \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0);                              \
  }                                                                                                                    \
  PKA_HOST_INTRINSIC PKA_PAIR __h##name##2(PKA_PAIR a, PKA_PAIR b) {                                                   \
    return __builtin_bit_cast(PKA_PAIR, __h##name##2_mask(a, b) & PKA_ONE * 0x10001U);                                 \
  }
PKA_COMPARISON(eq, x == y)
PKA_COMPARISON(ne, __builtin_islessgreater(x, y))
PKA_COMPARISON(lt, x < y)
PKA_COMPARISON(le, x <= y)
PKA_COMPARISON(gt, x > y)
PKA_COMPARISON(ge, x >= y)
PKA_COMPARISON(equ, !__builtin_islessgreater(x, y))
PKA_COMPARISON(neu, x != y)
PKA_COMPARISON(ltu, !(x >= y))
PKA_COMPARISON(leu, !(x > y))
PKA_COMPARISON(gtu, !(x <= y))
PKA_COMPARISON(geu, !(x < y))
#undef PKA_COMPARISON

PKA_HOST_INTRINSIC bool __hisnan(PKA_SCALAR x) { return __hneu(x, x); }
PKA_HOST_INTRINSIC PKA_PAIR __hisnan2(PKA_PAIR v) { return __hneu2(v, v); }
PKA_HOST_INTRINSIC int __hisinf(PKA_SCALAR x) { return __builtin_isinf_sign(PKA_FLOAT(x)); }

// Operators are templates, so that a source's own are preferred to them.
#define PKA_OPERATOR(op, name)                                                    \
  template <typename = void>                                                      \
  PKA_HOST_INTRINSIC bool operator op(const PKA_SCALAR& a, const PKA_SCALAR& b) { \
    return __h##name(a, b);                                                       \
  }                                                                               \
  template <typename = void>                                                      \
  PKA_HOST_INTRINSIC bool operator op(const PKA_PAIR& a, const PKA_PAIR& b) {     \
    return __hb##name##2(a, b);                                                   \
  }
PKA_OPERATOR(==, eq)
PKA_OPERATOR(!=, neu)
PKA_OPERATOR(<, lt)
PKA_OPERATOR(<=, le)
PKA_OPERATOR(>, gt)
PKA_OPERATOR(>=, ge)
#undef PKA_OPERATOR
