// The intrinsics that name their rounding. The CPU's own rounding modes are the reference. See ../tables.h.
// clang-format off

#define ARITHMETIC(name, count, arguments, mode, result) \
  CALL(name, Real, arguments, reals(count, -9, 9), roundedBy<Real>(mode, a, b, c, [](Real x, Real y, Real z) { return result; }), exact())
#define TO_INTEGER(name, Integer, mode) \
  CALL(name, Real, (a), reals(1, -5e9, 5e9), toInteger<Integer>(toWhole(a, mode), sizeof(Integer) + sizeof(Real) > 8), exact())
#define FROM_INTEGER(name, Integer, mode) CALL(name, Integer, (a), integers(), formatOf<Real>().round(a, mode), exact())

#define ROWS(suffix, mode)                                                           \
  ARITHMETIC(PREFIXED(add##suffix), 2, (a, b), mode, x + y)                          \
  ARITHMETIC(PREFIXED(sub##suffix), 2, (a, b), mode, x - y)                          \
  ARITHMETIC(PREFIXED(mul##suffix), 2, (a, b), mode, x * y)                          \
  ARITHMETIC(PREFIXED(div##suffix), 2, (a, b), mode, x / y)                          \
  ARITHMETIC(PREFIXED(rcp##suffix), 1, (a), mode, 1 / x)                             \
  ARITHMETIC(PREFIXED(sqrt##suffix), 1, (a), mode, std::sqrt(x))                     \
  ARITHMETIC(PICK(__fmaf##suffix, __fma##suffix), 3, (a, b, c), mode, std::fma(x, y, z)) \
  TO_INTEGER(NAMED(__, 2int##suffix), int32_t, mode)                                 \
  TO_INTEGER(NAMED(__, 2uint##suffix), uint32_t, mode)                               \
  TO_INTEGER(NAMED(__, 2ll##suffix), int64_t, mode)                                  \
  TO_INTEGER(NAMED(__, 2ull##suffix), uint64_t, mode)                                \
  FROM_INTEGER(NAMED(__ll2, suffix), int64_t, mode)                                  \
  FROM_INTEGER(NAMED(__ull2, suffix), uint64_t, mode)                                \
  PICK(FROM_INTEGER(__int2float##suffix, int32_t, mode) FROM_INTEGER(__uint2float##suffix, uint32_t, mode) \
       ARITHMETIC(__fmaf_ieee##suffix, 3, (a, b, c), mode, std::fma(x, y, z)), )
EACH_ROUNDING(ROWS)
#undef ROWS

// The product must not be fused with the sum.
ROW(PREFIXED(mul_rn), Real, reals(3, -9, 9), PREFIXED(mul_rn)(a, b) + c, productThenSum<Real>(a, b, c), exact())
ROW(PREFIXED(add_rn), Real, reals(3, -9, 9), PREFIXED(add_rn)(a * b, c), productThenSum<Real>(a, b, c), exact())

#undef FROM_INTEGER
#undef TO_INTEGER
#undef ARITHMETIC
