// Sums and products of integers.
#include "amd_simulator/instructions/operations.h"

namespace pka::amd_simulator {
namespace {

// A borrow, too, leaves bits above the low 32.
Flagged<u32> withCarry(u64 exact) { return {static_cast<u32>(exact), exact >> 32 != 0}; }
Flagged<i32> withOverflow(i64 exact) { return {static_cast<i32>(exact), exact != static_cast<i32>(exact)}; }

// Element `index` of the elements of `bits` bits that are packed in `word`.
template <typename T>
i64 element(T word, u32 bits, u32 index = 0) {
  const u64 value = bitField(word, bits * index, bits);
  return std::is_signed_v<T> ? signExtend(value, bits) : static_cast<i64>(value);
}

template <typename A, typename B>
i64 dot(A a, B b, u32 bits) {
  i64 sum = 0;
  for (u32 i = 0; i < 32 / bits; ++i) sum += element(a, bits, i) * element(b, bits, i);
  return sum;
}

i64 distance(u32 a, u32 b, u32 bits) {
  i64 sum = 0;
  for (u32 i = 0; i < 32 / bits; ++i) sum += std::abs(element(a, bits, i) - element(b, bits, i));
  return sum;
}

template <typename T>
void addSums(Operations& table, const char* suffix) {
  table.setSuffix(suffix);
  table.add("v_add_# v_add_nc_#", [](T a, T b) { return Exact<T>{i64{a} + b}; });
  table.add("v_sub_# v_sub_nc_#", [](T a, T b) { return Exact<T>{i64{a} - b}; });
  table.add("v_subrev_# v_subrev_nc_#", [](T a, T b) { return Exact<T>{i64{b} - a}; });
}

// The suffix is "u" or "i".
template <typename Short, typename Word, typename Long>
void addProducts(Operations& table, const std::string& sign) {
  table.setSuffix(sign);
  table.add("v_mul_lo_#16", [](Short a, Short b) { return static_cast<Short>(i64{a} * b); });
  table.add("v_mad_#16 v_mad_legacy_#16", [](Short a, Short b, Short c) { return Exact<Short>{i64{a} * b + c}; });
  table.add("v_mul_hi_#32 s_mul_hi_#32", [](Word a, Word b) { return static_cast<Word>(Long{a} * b >> 32); });
  table.setSuffix(sign + "32_" + sign);
  table.add("v_mad_#16", [](Short a, Short b, Word c) { return Exact<Word>{i64{a} * b + c}; });
  table.add("v_mul_#24", [](Word a, Word b) { return Exact<Word>{element(a, 24) * element(b, 24)}; });
  table.add("v_mul_hi_#24", [](Word a, Word b) { return static_cast<Word>(element(a, 24) * element(b, 24) >> 32); });
  table.add("v_mad_#24", [](Word a, Word b, Word c) { return Exact<Word>{element(a, 24) * element(b, 24) + c}; });
  table.add("v_dot2_#16 v_dot2c_#16", [](Word a, Word b, Word c) { return Exact<Word>{dot(a, b, 16) + c}; });
  table.add("v_dot4_#8 v_dot4c_#8", [](Word a, Word b, Word c) { return Exact<Word>{dot(a, b, 8) + c}; });
  table.add("v_dot8_#4 v_dot8c_#4", [](Word a, Word b, Word c) { return Exact<Word>{dot(a, b, 4) + c}; });
  table.setSuffix(sign + "64_" + sign + "32");
  table.add("v_mad_# v_mad_co_#", [](Word a, Word b, Long c) {
    // The flag is bit 64 of the exact result.
    const auto exact = static_cast<__int128_t>(Long{a} * b) + c;
    return Flagged<Long>{static_cast<Long>(exact), (exact >> 64 & 1) != 0};
  });
}

// v_dot4_i32_iu8 and v_dot8_i32_iu4 say in a modifier which factors are signed. The suffix tells the same.
template <typename A, typename B>
void addMixedDots(Operations& table, const char* suffix) {
  table.setSuffix(suffix);
  table.add("v_dot4_i32_iu8_#", [](A a, B b, i32 c) { return Exact<i32>{dot(a, b, 8) + c}; });
  table.add("v_dot8_i32_iu4_#", [](A a, B b, i32 c) { return Exact<i32>{dot(a, b, 4) + c}; });
}

template <u32 kShift>
void addShiftedSum(Operations& table) {
  table.setSuffix(std::to_string(kShift));
  table.add("s_lshl#_add_u32", [](u32 a, u32 b) { return withCarry((u64{a} << kShift) + b); });
}

void addCarries(Operations& table) {
  table.add("v_add_co_u32 s_add_u32 s_add_co_u32", [](u32 a, u32 b) { return withCarry(u64{a} + b); });
  table.add("v_sub_co_u32 s_sub_u32 s_sub_co_u32", [](u32 a, u32 b) { return withCarry(u64{a} - b); });
  table.add("v_subrev_co_u32", [](u32 a, u32 b) { return withCarry(u64{b} - a); });
  table.add("v_addc_co_u32 v_add_co_ci_u32 s_addc_u32 s_add_co_ci_u32",
            [](u32 a, u32 b, bool carry) { return withCarry(u64{a} + b + carry); });
  table.add("v_subb_co_u32 v_sub_co_ci_u32 s_subb_u32 s_sub_co_ci_u32",
            [](u32 a, u32 b, bool borrow) { return withCarry(u64{a} - b - borrow); });
  table.add("v_subbrev_co_u32 v_subrev_co_ci_u32",
            [](u32 a, u32 b, bool borrow) { return withCarry(u64{b} - a - borrow); });
  table.add("s_add_i32 s_add_co_i32", [](i32 a, i32 b) { return withOverflow(i64{a} + b); });
  table.add("s_sub_i32 s_sub_co_i32", [](i32 a, i32 b) { return withOverflow(i64{a} - b); });
  table.add("s_addk_i32 s_addk_co_i32", [](i16 a, i32 old) { return withOverflow(i64{old} + a); });
  addShiftedSum<1>(table);
  addShiftedSum<2>(table);
  addShiftedSum<3>(table);
  addShiftedSum<4>(table);
}

Flagged<u32> magnitude(u32 value) { return {hasSign(value) ? -value : value, value != 0}; }

}  // namespace

void addIntegerOperations(Operations& table) {
  addSums<u16>(table, "u16");
  addSums<i16>(table, "i16");
  addSums<u32>(table, "u32");
  addSums<i32>(table, "i32");
  addCarries(table);
  addProducts<u16, u32, u64>(table, "u");
  addProducts<i16, i32, i64>(table, "i");
  addMixedDots<u32, u32>(table, "0");
  addMixedDots<i32, u32>(table, "1");
  addMixedDots<u32, i32>(table, "2");
  addMixedDots<i32, i32>(table, "3");
  table.add("v_mul_lo_u32 s_mul_i32", [](u32 a, u32 b) { return a * b; });
  table.add("s_mulk_i32", [](i16 a, u32 old) { return old * a; });
  table.add("s_add_nc_u64", [](u64 a, u64 b) { return a + b; });
  table.add("s_sub_nc_u64", [](u64 a, u64 b) { return a - b; });
  table.add("s_mul_u64", [](u64 a, u64 b) { return a * b; });
  table.add("s_abs_i32", [](u32 a) { return magnitude(a); });
  table.add("s_absdiff_i32", [](u32 a, u32 b) { return magnitude(a - b); });
  table.add("v_add3_u32", [](u32 a, u32 b, u32 c) { return a + b + c; });
  table.add("v_xad_u32", [](u32 a, u32 b, u32 c) { return (a ^ b) + c; });
  table.add("v_add_lshl_u32", [](u32 a, u32 b, u32 count) { return (a + b) << count % 32; });
  table.add("v_lshl_add_u32", [](u32 a, u32 count, u32 c) { return (a << count % 32) + c; });
  table.add("v_lshl_add_u64", [](u64 a, u32 count, u64 c) { return (a << count % 8) + c; });
  table.add("v_sad_u8", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 8) + c}; });
  table.add("v_sad_hi_u8", [](u32 a, u32 b, u32 c) { return Exact<u32>{(distance(a, b, 8) << 16) + c}; });
  table.add("v_sad_u16", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 16) + c}; });
  table.add("v_sad_u32", [](u32 a, u32 b, u32 c) { return Exact<u32>{distance(a, b, 32) + c}; });
  table.add("v_msad_u8", [](u32 a, u32 reference, u32 c) {
    for (u32 i = 0; i < 4; ++i) a &= element(reference, 8, i) == 0 ? ~(0xffU << 8 * i) : ~0U;
    return Exact<u32>{distance(a, reference, 8) + c};
  });
  table.add("v_lerp_u8", [](u32 a, u32 b, u32 roundsUp) {
    u32 means = 0;
    for (u32 i = 0; i < 4; ++i)
      means |= (element(a, 8, i) + element(b, 8, i) + element(roundsUp, 1, 8 * i)) / 2 << 8 * i;
    return means;
  });
}

}  // namespace pka::amd_simulator
