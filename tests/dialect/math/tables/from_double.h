// The conversions that only double has. See ../tables.h.
// clang-format off

#define ROWS(suffix, mode) CALL(__double2float##suffix, double, (a), reals(1, -9, 9), kFloat.round(a, mode), exact())
EACH_ROUNDING(ROWS)
#undef ROWS
CALL(__double2half, double, (a), reals(1, -7e4, 7e4), a, exact())
CALL(__double2bfloat16, double, (a), reals(1, -9, 9), a, exact())
ROW(__nv_cvt_double_to_fp8, double, reals(1, -500, 500), float(__nv_fp8_e4m3(a)), saturated(kE4m3.round(a), 448), exact())
CALL(__int2double_rn, int32_t, (a), integers(), a, exact())
CALL(__uint2double_rn, uint32_t, (a), integers(), a, exact())
CALL(__double_as_longlong, double, (a), reals(1, -9, 9), int64_t(kDouble.encode(a)), exact())
CALL(__longlong_as_double, int64_t, (a), integers(), kDouble.decode(int64_t(a)), exact())
CALL(__double2hiint, double, (a), reals(1, -9, 9), int32_t(kDouble.encode(a) >> 32), exact())
CALL(__double2loint, double, (a), reals(1, -9, 9), int32_t(kDouble.encode(a)), exact())
CALL(__hiloint2double, int32_t, (a, b), integers(), kDouble.decode(uint64_t(int64_t(a)) << 32 | uint32_t(int32_t(b))), exact())
