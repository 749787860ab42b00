// The 8-bit floats. n chooses e5m2 over e4m3, and rounding up over rounding toward zero. See ../tables.h.
// clang-format off

#define FORMAT __nv_fp8_interpretation_t(n)
#define DECODED(bits) __half(__nv_cvt_fp8_to_halfraw(bits, FORMAT))
#define NEAREST(x) (n ? saturated(kE5m2.round(x), 57344) : saturated(kE4m3.round(x), 448))
ROW(__nv_cvt_fp8_to_halfraw, uint8_t, everyValue(), __half(__nv_cvt_fp8_to_halfraw(a, __NV_E5M2)), kE5m2.decode(uint8_t(a)), exact())
ROW(__nv_cvt_fp8_to_halfraw, uint8_t, everyValue(), __half(__nv_cvt_fp8_to_halfraw(a, __NV_E4M3)), uint8_t(a) % 128 == 127 ? NAN : kE4m3.decode(uint8_t(a) % 128) * (a > 127 ? -1 : 1), exact())
ROW(__nv_cvt_float_to_fp8, float, reals(1, -500, 500), DECODED(__nv_cvt_float_to_fp8(a, __NV_SATFINITE, FORMAT)), NEAREST(a), exact())
ROW(__nv_cvt_float_to_fp8, float, reals(1, -7e4, 7e4), DECODED(__nv_cvt_float_to_fp8(a, __NV_NOSAT, FORMAT)), n ? kE5m2.round(a) : fabsl(kE4m3.round(a)) > 448 ? NAN : kE4m3.round(a), exact())
ROW(__nv_cvt_halfraw_to_fp8, __half, everyValue(), DECODED(__nv_cvt_halfraw_to_fp8(a, __NV_SATFINITE, FORMAT)), NEAREST(a), exact())
ROW(__nv_cvt_bfloat16raw_to_fp8, __nv_bfloat16, everyValue(), DECODED(__nv_cvt_bfloat16raw_to_fp8(a, __NV_SATFINITE, FORMAT)), NEAREST(a), exact())
#define PAIR(name, T, argument) \
  ROW(name, T, reals(2, -500, 500), pick(__half2(__nv_cvt_fp8x2_to_halfraw2(name(argument, __NV_SATFINITE, FORMAT), FORMAT))), NEAREST(n ? b : a), exact())
PAIR(__nv_cvt_float2_to_fp8x2, float, make_float2(a, b))
PAIR(__nv_cvt_halfraw2_to_fp8x2, __half, pairOf(a, b))
PAIR(__nv_cvt_bfloat16raw2_to_fp8x2, __nv_bfloat16, pairOf(a, b))
#undef PAIR
ROW(__nv_cvt_fp8x2_to_halfraw2, uint8_t, integers(), pick(__half2(__nv_cvt_fp8x2_to_halfraw2(a | b << 8, __NV_E5M2))), kE5m2.decode(uint8_t(n ? b : a)), exact())
#undef NEAREST
#undef DECODED
#undef FORMAT

ROW(__nv_cvt_e8m0_to_bf16raw, uint8_t, everyValue(), __nv_bfloat16(__nv_cvt_e8m0_to_bf16raw(a)), a == 255 ? NAN : exp2l(a - 127), exact())
ROW(__nv_cvt_e8m0x2_to_bf162raw, uint8_t, integers(), __nv_bfloat162(__nv_cvt_e8m0x2_to_bf162raw(a | b << 8)).y, b == 255 ? NAN : exp2l(b - 127), exact())
#define TO_POWER(name, T, argument, shift) \
  ROW(name, T, reals(2, -9, 9), name(argument, __NV_SATFINITE, n ? cudaRoundPosInf : cudaRoundZero) >> (shift), bitsOfE8m0(a, n), exact())
TO_POWER(__nv_cvt_float_to_e8m0, float, a, 0)
TO_POWER(__nv_cvt_bfloat16raw_to_e8m0, __nv_bfloat16, a, 0)
TO_POWER(__nv_cvt_float2_to_e8m0x2, float, make_float2(b, a), 8)
TO_POWER(__nv_cvt_bfloat162raw_to_e8m0x2, __nv_bfloat16, pairOf(b, a), 8)
#undef TO_POWER

#define TYPES(format, reference)                                                                                       \
  ROW(__nv_fp8_##format, float, reals(1, -500, 500), float(__nv_fp8_##format(a)), reference(a), exact())               \
  ROW(__nv_fp8_##format, int64_t, integers(), float(__nv_fp8_##format(a)), reference(a), exact())                      \
  ROW(__nv_fp8_##format, float, reals(1, -500, 500), (signed char)(__nv_fp8_##format(a)), toInteger<int8_t>(truncl(reference(a))), exact()) \
  ROW(__nv_fp8x2_##format, __half, reals(2, -500, 500), pick(__nv_fp8x2_##format(pairOf(a, b)).operator float2()), reference(n ? b : a), exact()) \
  ROW(__nv_fp8x4_##format, float, reals(4, -500, 500), __nv_fp8x4_##format(float4{a, b, c, d}).operator float4().z, reference(c), exact())
TYPES(e4m3, [](long double x) { return saturated(kE4m3.round(x), 448); })
TYPES(e5m2, [](long double x) { return saturated(kE5m2.round(x), 57344); })
TYPES(e8m0, [](long double x) { return exp2l(saturated(powerOfTwoBeside(x, true), 127)); })
#undef TYPES
