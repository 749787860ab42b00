// cvt, at the values where rounding and saturation matter.
// block 32
// want: [0, 32]
#include <limits.h>

#include "instruction.h"

#define FROM_INT(Result, name, value) Result(name " %0, %1", "r"(u32(value) + zero))
#define FROM_LONG(Result, name, value) Result(name " %0, %1", "l"(u64(value) + zero))
#define FROM_FLOAT(Result, name, value) Result(name " %0, %1", "r"(__float_as_uint(value) + zero))
#define FROM_DOUBLE(Result, name, value) Result(name " %0, %1", "l"(__double_as_longlong(value) + zero))
#define FROM_HALF(Result, name, value) Result(name " %0, %1", "h"(u16(value + zero)))

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 zero = in[0];
  // The source's type says how to extend to the result, and the result's how to fill a wider register.
  CHECK(FROM_INT(B64, "cvt.u64.s32", -2) == u64(-2) && FROM_INT(B64, "cvt.s64.u32", -2) == u32(-2));
  CHECK(FROM_INT(B32, "cvt.s32.s8", 0x1ff) == ~0U && FROM_INT(B32, "cvt.s16.s32", 0x18000) == 0xffff8000 &&
        FROM_INT(B32, "cvt.u8.s32", -1) == 255);
  CHECK(FROM_INT(B32, "cvt.sat.u8.s32", -1) == 0 && FROM_INT(B32, "cvt.sat.u8.s32", 300) == 255 &&
        FROM_INT(B32, "cvt.sat.s8.s32", -300) == u32(-128));
  CHECK(FROM_INT(B32, "cvt.sat.s32.u32", -1) == INT_MAX && FROM_INT(B64, "cvt.sat.u64.s32", -1) == 0 &&
        FROM_LONG(B32, "cvt.sat.u32.u64", -1) == ~0U);

  CHECK(FROM_FLOAT(B32, "cvt.rni.s32.f32", 2.5F) == 2 && FROM_FLOAT(B32, "cvt.rzi.s32.f32", -2.7F) == u32(-2));
  CHECK(FROM_FLOAT(B32, "cvt.rmi.s32.f32", -2.1F) == u32(-3) && FROM_FLOAT(B32, "cvt.rpi.u32.f32", 2.1F) == 3);
  CHECK(FROM_FLOAT(B32, "cvt.rpi.s32.f32", 1e-40F) == 1 && FROM_FLOAT(B32, "cvt.rpi.ftz.s32.f32", 1e-40F) == 0);
  CHECK(FROM_FLOAT(B32, "cvt.rni.sat.u8.f32", 300.0F) == 255 &&
        FROM_FLOAT(B16, "cvt.rni.s8.f32", -300.0F) == u16(-128));
  CHECK(FROM_FLOAT(B32, "cvt.rzi.u32.f32", -5.0F) == 0 && FROM_DOUBLE(B64, "cvt.rni.s64.f64", 1e30) == LLONG_MAX);
  CHECK(FROM_HALF(B32, "cvt.rpi.s32.f16", 0x3e00) == 2);

  CHECK(FROM_INT(F32, "cvt.rn.f32.s32", 0x1000001) == 0x1p24F &&
        FROM_INT(F32, "cvt.rp.f32.u32", 0x1000001) == 0x1p24F + 2);
  CHECK(FROM_INT(F32, "cvt.rn.f32.s8", 0xfe) == -2 && FROM_INT(F64, "cvt.rn.f64.u32", -1) == 4294967295.0);
  CHECK(FROM_LONG(F64, "cvt.rz.f64.u64", -1) == 0x1.fffffffffffffp63 &&
        FROM_INT(B16, "cvt.rn.f16.s32", 2051) == 0x6802);

  CHECK(FROM_FLOAT(F32, "cvt.rni.f32.f32", 3.5F) == 4 && FROM_DOUBLE(F64, "cvt.rmi.f64.f64", -0.5) == -1 &&
        FROM_FLOAT(F32, "cvt.sat.f32.f32", 7.0F) == 1);
  CHECK(FROM_DOUBLE(F32, "cvt.rp.f32.f64", 1 + 0x1p-40) == 1 + 0x1p-23F &&
        FROM_FLOAT(F64, "cvt.f64.f32", 0.1F) == double(0.1F));
  CHECK(FROM_FLOAT(B16, "cvt.rn.f16.f32", 1e6F) == 0x7c00 && FROM_FLOAT(B16, "cvt.rz.f16.f32", 1e6F) == 0x7bff);
  CHECK(FROM_HALF(F32, "cvt.f32.f16", 0xc100) == -2.5F && FROM_HALF(F64, "cvt.f64.f16", 1) == 0x1p-24);
  // Rounding to a float first would give a tie, and then 1.
  CHECK(FROM_DOUBLE(B16, "cvt.rn.f16.f64", 1 + 0x1p-11 + 0x1p-40) == 0x3c01);
#if HAS_PTX_OF_SM_90
  CHECK(FROM_FLOAT(B16, "cvt.rn.bf16.f32", 1 + 0x3p-8F) == 0x3f82 && FROM_HALF(F32, "cvt.f32.bf16", 0x4040) == 3);
  CHECK(B32("cvt.rn.relu.f16x2.f32 %0, %1, %2", "f"(2.0F + zero), "f"(-1.0F)) == 0x40000000);
  CHECK(B32("cvt.rz.bf16x2.f32 %0, %1, %2", "f"(2.0F + zero), "f"(-1.0F)) == 0x4000bf80);
  CHECK(FROM_FLOAT(B16, "cvt.rn.satfinite.f16.f32", -1e6F) == 0xfbff);
#endif
  checks.finish();
}
