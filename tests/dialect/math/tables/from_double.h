// The conversions that only double has. See ../tables.h.
// clang-format off

#define ROWS(suffix, mode) CALL(__double2float##suffix, double, (a), reals(1, -9, 9), kFloat.round(a, mode), exact())
EACH_ROUNDING(ROWS)
#undef ROWS
CALL(__double2half, double, (a), reals(1, -7e4, 7e4), a, exact())
CALL(__double2bfloat16, double, (a), reals(1, -9, 9), a, exact())
ROW(__nv_cvt_double_to_fp8, double, reals(1, -500, 500), float(__nv_fp8_e4m3(a)), saturated(kE4m3.round(a), 448), exact())
ROW(__nv_cvt_double2_to_fp8x2, double, reals(2, -7e4, 7e4), __half(__nv_cvt_fp8_to_halfraw(__nv_cvt_double2_to_fp8x2({b, a}, __NV_NOSAT, __NV_E5M2) >> 8, __NV_E5M2)), kE5m2.round(a), exact())
CALL(__nv_cvt_double_to_e8m0, double, (a, __NV_SATFINITE, n ? cudaRoundPosInf : cudaRoundZero), reals(1, -9, 9), bitsOfE8m0(a, n), exact())
ROW(__nv_cvt_double2_to_e8m0x2, double, reals(2, -9, 9), __nv_cvt_double2_to_e8m0x2({b, a}, __NV_SATFINITE, cudaRoundPosInf) >> 8, bitsOfE8m0(a, true), exact())
CALL(__int2double_rn, int32_t, (a), integers(), a, exact())
CALL(__uint2double_rn, uint32_t, (a), integers(), a, exact())
CALL(__double_as_longlong, double, (a), reals(1, -9, 9), int64_t(kDouble.encode(a)), exact())
CALL(__longlong_as_double, int64_t, (a), integers(), kDouble.decode(int64_t(a)), exact())
CALL(__double2hiint, double, (a), reals(1, -9, 9), int32_t(kDouble.encode(a) >> 32), exact())
CALL(__double2loint, double, (a), reals(1, -9, 9), int32_t(kDouble.encode(a)), exact())
CALL(__hiloint2double, int32_t, (a, b), integers(), kDouble.decode(uint64_t(int64_t(a)) << 32 | uint32_t(int32_t(b))), exact())
