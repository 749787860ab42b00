// Moves, logic, shifts, bit fields and bit counts.
#include "amd_simulator/instructions/operations.h"

namespace pka::amd_simulator {
namespace {

constexpr u32 kNoBit = ~0U;

// Most scalar instructions set SCC if their result is not zero.
template <typename T>
Flagged<T> tested(T value) {
  return {value, value != 0};
}

template <typename T>
T extract(T value, u32 shift, u32 count) {
  const T shifted = value >> shift;
  if (count >= kBits<T>) return shifted;
  return static_cast<T>(std::is_signed_v<T> ? signExtend(shifted, count) : shifted & lowBits(count));
}

template <typename U>
u32 leadingZeros(U value) {
  return value == 0 ? kNoBit : std::countl_zero(value);
}

template <typename U>
U reversed(U value) {
  U result = 0;
  for (u32 i = 0; i < kBits<U>; ++i) result = result << 1 | (value >> i & 1);
  return result;
}

u32 pickBytes(u32 high, u32 low, u32 picks) {
  const u64 bytes = join(low, high);
  u32 result = 0;
  for (u32 shift = 0; shift < 32; shift += 8) {
    const u32 pick = bitField(picks, shift, 8);
    // 8 to 11 spread the sign of a 16-bit part, 12 is zero, and the rest are all ones.
    const bool ones = pick >= 8 && pick < 12 ? bitAt(bytes, 16 * (pick - 8) + 15) : pick > 12;
    result |= (pick < 8 ? bitField(bytes, 8 * pick, 8) : ones ? 0xff : 0) << shift;
  }
  return result;
}

template <typename U>
void addVectorForms(Operations& table) {
  using S = std::make_signed_t<U>;
  table.setSuffix(std::to_string(kBits<U>));
  table.add("v_mov_b# s_mov_b# v_accvgpr_read_b# v_accvgpr_write_b# v_accvgpr_mov_b#", [](U a) { return a; });
  table.add("v_cndmask_b#", [](U a, U b, bool second) { return second ? b : a; });
  table.add("v_not_b#", [](U a) -> U { return ~a; });
  table.add("v_and_b#", [](U a, U b) -> U { return a & b; });
  table.add("v_or_b#", [](U a, U b) -> U { return a | b; });
  table.add("v_xor_b#", [](U a, U b) -> U { return a ^ b; });
  table.add("v_lshlrev_b#", [](u32 count, U a) -> U { return a << count % kBits<U>; });
  table.add("v_lshrrev_b#", [](u32 count, U a) -> U { return a >> count % kBits<U>; });
  table.add("v_ashrrev_i#", [](u32 count, S a) { return static_cast<S>(a >> count % kBits<U>); });
}

template <typename U>
void addScalarForms(Operations& table) {
  using S = std::make_signed_t<U>;
  constexpr u32 kWidth = kBits<U>;
  table.setSuffix(std::to_string(kWidth));
  table.add("s_cselect_b#", [](U a, U b, bool first) { return first ? a : b; });
  table.add("s_cmov_b#", [](U a, U old, bool moves) { return moves ? a : old; });
  table.add("s_not_b#", [](U a) { return tested(~a); });
  table.add("s_and_b#", [](U a, U b) { return tested(a & b); });
  table.add("s_or_b#", [](U a, U b) { return tested(a | b); });
  table.add("s_xor_b#", [](U a, U b) { return tested(a ^ b); });
  table.add("s_nand_b#", [](U a, U b) { return tested(~(a & b)); });
  table.add("s_nor_b#", [](U a, U b) { return tested(~(a | b)); });
  table.add("s_xnor_b#", [](U a, U b) { return tested(~(a ^ b)); });
  table.add("s_andn2_b# s_and_not1_b#", [](U a, U b) { return tested(a & ~b); });
  table.add("s_orn2_b# s_or_not1_b#", [](U a, U b) { return tested(a | ~b); });
  table.add("s_lshl_b#", [](U a, u32 count) { return tested(a << count % kWidth); });
  table.add("s_lshr_b#", [](U a, u32 count) { return tested(a >> count % kWidth); });
  table.add("s_ashr_i#", [](S a, u32 count) { return tested(a >> count % kWidth); });
  table.add("s_bfe_u#", [](U a, u32 field) { return tested(extract(a, field % kWidth, bitField(field, 16, 7))); });
  table.add("s_bfe_i#", [](S a, u32 field) { return tested(extract(a, field % kWidth, bitField(field, 16, 7))); });
  table.add("s_bfm_b# v_bfm_b#", [](u32 count, u32 shift) -> U { return lowBits(count % kWidth) << shift % kWidth; });
  table.add("s_bitset0_b#", [](u32 bit, U old) { return old & ~(U{1} << bit % kWidth); });
  table.add("s_bitset1_b#", [](u32 bit, U old) { return old | U{1} << bit % kWidth; });
  table.add("s_bitcmp0_b#", [](U a, u32 bit) { return !bitAt(a, bit % kWidth); });
  table.add("s_bitcmp1_b#", [](U a, u32 bit) { return bitAt(a, bit % kWidth); });
  table.add("s_brev_b# v_bfrev_b#", [](U a) { return reversed(a); });
  table.add("s_bcnt0_i32_b#", [](U a) { return tested(std::popcount(~a)); });
  table.add("s_bcnt1_i32_b#", [](U a) { return tested(std::popcount(a)); });
  table.add("s_ff0_i32_b#", [](U a) { return ~a == 0 ? -1 : std::countr_one(a); });
  table.add("s_ff1_i32_b# s_ctz_i32_b# v_ffbl_b# v_ctz_i32_b#", [](U a) { return a == 0 ? -1 : std::countr_zero(a); });
  table.add("s_flbit_i32_b# s_clz_i32_u# v_ffbh_u# v_clz_i32_u#", [](U a) { return leadingZeros(a); });
  table.add(kWidth == 32 ? "s_flbit_i32 s_cls_i32 v_ffbh_i32 v_cls_i32" : "s_flbit_i32_i64 s_cls_i32_i64",
            [](S a) { return leadingZeros<U>(a < 0 ? ~a : a); });
}

}  // namespace

void addBitOperations(Operations& table) {
  addVectorForms<u16>(table);
  addVectorForms<u32>(table);
  addVectorForms<u64>(table);
  addScalarForms<u32>(table);
  addScalarForms<u64>(table);
  table.add("s_cmovk_i32", [](i16 a, i32 old, bool moves) { return moves ? a : old; });
  table.add("v_xnor_b32", [](u32 a, u32 b) { return ~(a ^ b); });
  table.add("v_or3_b32", [](u32 a, u32 b, u32 c) { return a | b | c; });
  table.add("v_xor3_b32", [](u32 a, u32 b, u32 c) { return a ^ b ^ c; });
  table.add("v_and_or_b32", [](u32 a, u32 b, u32 c) { return (a & b) | c; });
  table.add("v_lshl_or_b32", [](u32 a, u32 count, u32 c) { return a << count % 32 | c; });
  table.add("v_bfi_b32", [](u32 mask, u32 a, u32 b) { return (mask & a) | (~mask & b); });
  table.add("v_bfe_u32", [](u32 a, u32 shift, u32 count) { return extract(a, shift % 32, count % 32); });
  table.add("v_bfe_i32", [](i32 a, u32 shift, u32 count) { return extract(a, shift % 32, count % 32); });
  table.add("v_alignbit_b32", [](u32 high, u32 low, u32 bits) -> u32 { return join(low, high) >> bits % 32; });
  table.add("v_alignbyte_b32", [](u32 high, u32 low, u32 bytes) -> u32 { return join(low, high) >> bytes % 4 * 8; });
  table.add("v_perm_b32", [](u32 high, u32 low, u32 picks) { return pickBytes(high, low, picks); });
  table.add("v_bcnt_u32_b32", [](u32 a, u32 sum) { return sum + std::popcount(a); });
  table.add("v_mbcnt_lo_u32_b32",
            [](u32 mask, u32 sum, LaneIndex lane) { return sum + std::popcount(mask & lowBits(lane.value)); });
  table.add("v_mbcnt_hi_u32_b32",
            [](u32 mask, u32 sum, LaneIndex lane) { return sum + std::popcount(join(0, mask) & lowBits(lane.value)); });
  table.add("v_pack_b32_f16", [](f16 low, f16 high) { return TwoHalves{low, high}; });
  table.add("s_pack_ll_b32_b16", [](u32 a, u32 b) { return (a & 0xffff) | b << 16; });
  table.add("s_pack_lh_b32_b16", [](u32 a, u32 b) { return (a & 0xffff) | (b & 0xffff0000); });
  table.add("s_pack_hl_b32_b16", [](u32 a, u32 b) { return a >> 16 | b << 16; });
  table.add("s_pack_hh_b32_b16", [](u32 a, u32 b) { return a >> 16 | (b & 0xffff0000); });
}

}  // namespace pka::amd_simulator
