// The functions of a 16-bit format. See ../tables.h.
//
// pair(a) puts a in the half that n names, and d in the other; pick takes that half of a result.
// clang-format off

#define EXACT(name, count, call, reference) ROW(name, Scalar, reals(count, -9, 9), call, reference, exact())
#define ONE(name, pairName, reference, bound)                \
  CALL(name, Scalar, (a), everyValue(), reference, bound)    \
  ROW(pairName, Scalar, reals(1, -9, 9), pick(pairName(pair(a))), reference, bound)
#define TWO(name, pairName, reference, bound)                     \
  CALL(name, Scalar, (a, b), reals(2, -3, 3), reference, bound)   \
  ROW(pairName, Scalar, reals(2, -3, 3), pick(pairName(pair(a), pair(b))), reference, bound)
#define THREE(name, pairName, reference, bound)                      \
  CALL(name, Scalar, (a, b, c), reals(3, -3, 3), reference, bound)   \
  ROW(pairName, Scalar, reals(3, -3, 3), pick(pairName(pair(a), pair(b), pair(c))), reference, bound)

#define ARITHMETIC(name, result)                                              \
  TWO(__h##name, __h##name##2, result, exact())                               \
  TWO(__h##name##_rn, __h##name##2_rn, result, exact())                       \
  TWO(__h##name##_sat, __h##name##2_sat, toUnitRange(result), eitherZero(exact()))
ARITHMETIC(add, a + b)
ARITHMETIC(sub, a - b)
ARITHMETIC(mul, a * b)
#undef ARITHMETIC
TWO(__hdiv, __h2div, a / b, exact())
THREE(__hfma, __hfma2, fmaToOdd(a, b, c), exact())
THREE(__hfma_sat, __hfma2_sat, toUnitRange(fmaToOdd(a, b, c)), eitherZero(exact()))
THREE(__hfma_relu, __hfma2_relu, extreme(fmaToOdd(a, b, c), 0, 1, true), eitherZero(exact()))
EXACT(__hmul_rn, 3, __hmul_rn(a, b) + c, formatOf<Scalar>().round(a * b) + c)
EXACT(__hcmadd, 4, pick(__hcmadd(pairOf(a, b), pairOf(c, d), pairOf(b, a))), n ? fmaToOdd(b, c, formatOf<Scalar>().round(fmaToOdd(a, d, a))) : fmaToOdd(-b, d, formatOf<Scalar>().round(fmaToOdd(a, c, b))))
TWO(__hmin, __hmin2, extreme(a, b, -1, false), exact())
TWO(__hmax, __hmax2, extreme(a, b, 1, false), exact())
TWO(__hmin_nan, __hmin2_nan, extreme(a, b, -1, true), exact())
TWO(__hmax_nan, __hmax2_nan, extreme(a, b, 1, true), exact())
ONE(__hneg, __hneg2, -a, exact())
ONE(__habs, __habs2, fabsl(a), exact())

#define COMPARISON(name, result)                                                                    \
  TWO(__h##name, __h##name##2, result, exact())                                                     \
  EXACT(__hb##name##2, 2, __hb##name##2(pairOf(a, a), pairOf(b, b)), result)                                    \
  EXACT(__h##name##2_mask, 2, __h##name##2_mask(pair(a), pair(b)) >> 16 * n & 0xffff, (result) * 0xffff)
#define COMPARISONS(name, result) COMPARISON(name, result) COMPARISON(name##u, std::isunordered(a, b) || (result))
COMPARISONS(eq, a == b)
COMPARISONS(ne, std::islessgreater(a, b))
COMPARISONS(lt, a < b)
COMPARISONS(le, a <= b)
COMPARISONS(gt, a > b)
COMPARISONS(ge, a >= b)
#undef COMPARISONS
#undef COMPARISON
EXACT(__hblt2, 4, __hblt2(pairOf(a, c), pairOf(b, d)), a < b && c < d)
ONE(__hisnan, __hisnan2, std::isnan(a), exact())
CALL(__hisinf, Scalar, (a), everyValue(), std::isinf(a) ? copysignl(1, a) : 0, exact())

#define FUNCTION(name, reference, bound) ONE(h##name, h2##name, reference, bound)
FUNCTION(ceil, ceill(a), exact())
FUNCTION(floor, floorl(a), exact())
FUNCTION(trunc, truncl(a), exact())
FUNCTION(rint, rintl(a), exact())
FUNCTION(rcp, 1 / a, exact())
FUNCTION(sqrt, sqrtl(a), exact())
FUNCTION(rsqrt, 1 / sqrtl(a), exactUnlessNearTie())
FUNCTION(exp, exp(double(a)), exactUnlessNearTie())
FUNCTION(exp2, exp2(double(a)), exactUnlessNearTie())
FUNCTION(exp10, exp10(double(a)), exactUnlessNearTie())
FUNCTION(log, log(double(a)), exactUnlessNearTie())
FUNCTION(log2, log2(double(a)), exactUnlessNearTie())
FUNCTION(log10, log10(double(a)), exactUnlessNearTie())
FUNCTION(sin, sin(double(a)), exactUnlessNearTie())
FUNCTION(cos, cos(double(a)), exactUnlessNearTie())
FUNCTION(tanh, tanh(double(a)), exactUnlessNearTie())
FUNCTION(tanh_approx, tanh(double(a)), roughTanhBound())
#undef FUNCTION

#define TO_INTEGER(name, Integer, mode) CALL(name, Scalar, (a), everyValue(), toInteger<Integer>(toWhole(a, mode)), exact())
#define FROM(name, T, inputs, mode) CALL(name, T, (a), inputs, formatOf<Scalar>().round(a, mode), exact())
#define ROWS(suffix, mode)                                           \
  TO_INTEGER(NAMED(__, 2short##suffix), int16_t, mode)               \
  TO_INTEGER(NAMED(__, 2ushort##suffix), uint16_t, mode)             \
  TO_INTEGER(NAMED(__, 2int##suffix), int32_t, mode)                 \
  TO_INTEGER(NAMED(__, 2uint##suffix), uint32_t, mode)               \
  TO_INTEGER(NAMED(__, 2ll##suffix), int64_t, mode)                  \
  TO_INTEGER(NAMED(__, 2ull##suffix), uint64_t, mode)                \
  FROM(NAMED(__float2, suffix), float, reals(1, -7e4, 7e4), mode)    \
  FROM(NAMED(__short2, suffix), int16_t, everyValue(), mode)         \
  FROM(NAMED(__ushort2, suffix), uint16_t, everyValue(), mode)       \
  FROM(NAMED(__int2, suffix), int32_t, integers(), mode)             \
  FROM(NAMED(__uint2, suffix), uint32_t, integers(), mode)           \
  FROM(NAMED(__ll2, suffix), int64_t, integers(), mode)              \
  FROM(NAMED(__ull2, suffix), uint64_t, integers(), mode)
EACH_ROUNDING(ROWS)
TO_INTEGER(NAMED(__, 2char_rz), int8_t, FE_TOWARDZERO)
TO_INTEGER(NAMED(__, 2uchar_rz), uint8_t, FE_TOWARDZERO)
FROM(NAMED(__float2, ), float, reals(1, -7e4, 7e4), FE_TONEAREST)
#undef ROWS
#undef FROM
#undef TO_INTEGER
CALL(NAMED(__, 2float), Scalar, (a), everyValue(), a, exact())
CALL(NAMED(__short_as_, ), int16_t, (a), integers(), formatOf<Scalar>().decode(uint16_t(int16_t(a))), exact())
CALL(NAMED(__ushort_as_, ), uint16_t, (a), integers(), formatOf<Scalar>().decode(uint16_t(a)), exact())
EXACT(NAMED(__, _as_short), 1, NAMED(__, _as_short)(a), int16_t(formatOf<Scalar>().encode(a)))
EXACT(NAMED(__, _as_ushort), 1, NAMED(__, _as_ushort)(a), formatOf<Scalar>().encode(a))

// The pair that each of these makes holds `low` and `high`.
#define MAKES(name, T, arguments, low, high) ROW(name, T, reals(4, -9, 9), pick(name arguments), (std::array{low, high}[n]), exact())
MAKES(NAMED(__float2, 2_rn), float, (a), a, a)
MAKES(NAMED(__floats2, 2_rn), float, (a, b), a, b)
MAKES(NAMED(__float22, 2_rn), float, ({a, b}), a, b)
MAKES(NAMED(__, 22float2), Scalar, ({a, b}), a, b)
MAKES(NAMED(make_, 2), Scalar, (a, b), a, b)
MAKES(NAMED(__halves2, 2), Scalar, (a, b), a, b)
MAKES(NAMED(__low2, 2), Scalar, ({a, b}), a, a)
MAKES(NAMED(__high2, 2), Scalar, ({a, b}), b, b)
MAKES(NAMED(__lows2, 2), Scalar, ({a, b}, {c, d}), a, c)
MAKES(NAMED(__highs2, 2), Scalar, ({a, b}, {c, d}), b, d)
MAKES(__lowhigh2highlow, Scalar, (pairOf(a, b)), b, a)
#undef MAKES
EXACT(NAMED(__low2, ), 2, NAMED(__low2, )({a, b}), a)
EXACT(NAMED(__high2, ), 2, NAMED(__high2, )({a, b}), b)
EXACT(__low2float, 2, __low2float(pairOf(a, b)), a)
EXACT(__high2float, 2, __high2float(pairOf(a, b)), b)

#undef THREE
#undef TWO
#undef ONE
#undef EXACT
