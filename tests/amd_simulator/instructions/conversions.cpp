// Conversions between number types.
#include "amd_simulator/instructions/operations.h"

namespace pka::amd_simulator {
namespace {

template <typename To, typename From>
void addCast(Operations& table, const char* types) {
  table.setSuffix(types);
  table.add("v_cvt_# s_cvt_#", [](From a) {
    if constexpr (kIsReal<From> && !kIsReal<To>) {
      return saturate<To>(a);
    } else {
      return static_cast<To>(a);
    }
  });
}

template <u32 kByte>
void addByteToFloat(Operations& table) {
  table.setSuffix(std::to_string(kByte));
  table.add("v_cvt_f32_ubyte#", [](u32 a) { return static_cast<f32>(bitField(a, 8 * kByte, 8)); });
}

f16 halfTowardZero(f32 value) {
  const auto nearest = static_cast<f16>(value);
  return std::abs(static_cast<f32>(nearest)) > std::abs(value) ? fromBits<f16>(toBits(nearest) - 1) : nearest;
}

template <typename T>
u32 saturatedPair(f64 low, f64 high) {
  return toBits(saturate<T>(low)) | toBits(saturate<T>(high)) << kBits<T>;
}

}  // namespace

void addConversions(Operations& table) {
  addCast<f16, f32>(table, "f16_f32");
  addCast<f16, i16>(table, "f16_i16");
  addCast<f16, u16>(table, "f16_u16");
  addCast<f32, f16>(table, "f32_f16");
  addCast<f32, f64>(table, "f32_f64");
  addCast<f32, i32>(table, "f32_i32");
  addCast<f32, u32>(table, "f32_u32");
  addCast<f64, f32>(table, "f64_f32");
  addCast<f64, i32>(table, "f64_i32");
  addCast<f64, u32>(table, "f64_u32");
  addCast<i16, f16>(table, "i16_f16");
  addCast<u16, f16>(table, "u16_f16");
  addCast<i32, f32>(table, "i32_f32");
  addCast<i32, f64>(table, "i32_f64");
  addCast<u32, f32>(table, "u32_f32");
  addCast<u32, f64>(table, "u32_f64");
  addCast<u32, u16>(table, "u32_u16");
  addByteToFloat<0>(table);
  addByteToFloat<1>(table);
  addByteToFloat<2>(table);
  addByteToFloat<3>(table);
  table.add("v_cvt_i32_i16 s_sext_i32_i16 s_movk_i32", [](i16 a) { return i32{a}; });
  table.add("s_sext_i32_i8", [](u32 a) -> u32 { return signExtend(a, 8); });
  table.add("s_cvt_hi_f32_f16", [](TwoHalves a) { return static_cast<f32>(a.high); });
  table.add("v_cvt_flr_i32_f32 v_cvt_floor_i32_f32", [](f32 a) { return saturate<i32>(std::floor(a)); });
  table.add("v_cvt_rpi_i32_f32 v_cvt_nearest_i32_f32", [](f32 a) { return saturate<i32>(std::floor(a + 0.5)); });
  table.add("v_cvt_pkrtz_f16_f32 v_cvt_pk_rtz_f16_f32 s_cvt_pk_rtz_f16_f32",
            [](f32 low, f32 high) { return TwoHalves{halfTowardZero(low), halfTowardZero(high)}; });
  table.add("v_cvt_pk_u16_u32", [](u32 low, u32 high) { return saturatedPair<u16>(low, high); });
  table.add("v_cvt_pk_i16_i32", [](i32 low, i32 high) { return saturatedPair<i16>(low, high); });
  table.add("v_cvt_pk_u16_f32", [](f32 low, f32 high) { return saturatedPair<u16>(low, high); });
  table.add("v_cvt_pk_i16_f32", [](f32 low, f32 high) { return saturatedPair<i16>(low, high); });
  table.add("v_sat_pk_u8_i16",
            [](u32 a) -> u16 { return saturatedPair<u8>(fromBits<i16>(a), fromBits<i16>(a >> 16)); });
}

}  // namespace pka::amd_simulator
