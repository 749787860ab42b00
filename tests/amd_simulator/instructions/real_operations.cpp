// Floating-point arithmetic. Where a GPU approximates, as in v_rcp_f32 and v_exp_f32, these round correctly.
#include <numbers>

#include "amd_simulator/instructions/operations.h"

namespace pka::amd_simulator {
namespace {

// The first 1,201 bits after the point of 2 / pi.
constexpr u64 kTwoOverPi[] = {0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
                              0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
                              0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
                              0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
                              0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

// One of the pieces of 53 bits of 2 / pi that matter when `angle` is reduced.
f64 pieceOfTwoOverPi(f64 angle, u32 piece) {
  const auto exponent = static_cast<int>(bitField(toBits(angle), 52, 11));
  const int first = static_cast<int>(piece % 32) * 53 + std::max(exponent - 1077, 0);
  u64 digits = 0;
  for (int i = first; i < first + 53; ++i) digits = digits << 1 | (i < 1201 && bitAt(kTwoOverPi[i / 64], 63 - i % 64));
  return std::ldexp(static_cast<f64>(digits), (exponent >= 1968 ? 128 : 0) - 53 - first);
}

// The angle is in turns. Folding it into the first quarter keeps the zeros exact.
f64 sine(f64 turns) {
  const f64 near = std::remainder(turns, 1.0);
  return std::sin(2 * std::numbers::pi * (std::abs(near) > 0.25 ? std::copysign(0.5, near) - near : near));
}
f64 cosine(f64 turns) { return sine(0.25 - std::abs(std::remainder(turns, 1.0))); }

// The approximations in single precision take subnormal numbers for zero, whatever the mode.
template <typename T, typename Function>
T approximate(T value, Function function) {
  if constexpr (std::is_same_v<T, f32>) {
    return flushSubnormal(static_cast<f32>(function(flushSubnormal(value))));
  } else {
    return static_cast<T>(function(value));
  }
}

// `Wide` holds the results for T so well that rounding them again does no harm.
template <typename T, typename Wide>
struct Reals {
  static Wide wide(T value) { return value; }
  static T rounded(Wide value) { return static_cast<T>(value); }

  static void addExact(Operations& table) {
    using Exponent = std::conditional_t<sizeof(T) == 2, i16, i32>;
    table.add("v_add_# s_add_#", [](T a, T b) { return rounded(wide(a) + wide(b)); });
    table.add("v_sub_# s_sub_#", [](T a, T b) { return rounded(wide(a) - wide(b)); });
    table.add("v_subrev_#", [](T a, T b) { return rounded(wide(b) - wide(a)); });
    table.add("v_mul_# s_mul_#", [](T a, T b) { return rounded(wide(a) * wide(b)); });
    table.add("v_fma_# v_fmac_# v_fmaak_# v_fmamk_# s_fmac_# s_fmaak_# s_fmamk_# v_div_fmas_#",
              [](T a, T b, T c) { return rounded(std::fma(wide(a), wide(b), wide(c))); });
    table.add("v_ceil_# s_ceil_#", [](T a) { return rounded(std::ceil(wide(a))); });
    table.add("v_floor_# s_floor_#", [](T a) { return rounded(std::floor(wide(a))); });
    table.add("v_trunc_# s_trunc_#", [](T a) { return rounded(std::trunc(wide(a))); });
    table.add("v_rndne_# s_rndne_#", [](T a) { return rounded(roundeven(wide(a))); });
    table.add("v_fract_#", [](T a) {
      const T fraction = rounded(wide(a) - std::floor(wide(a)));
      return fraction == 1 ? fromBits<T>(toBits(fraction) - 1) : fraction;
    });
    table.add("v_ldexp_#", [](T a, Exponent exponent) { return rounded(std::ldexp(wide(a), exponent)); });
    table.add("v_frexp_mant_#", [](T a) {
      int exponent = 0;
      return rounded(std::frexp(wide(a), &exponent));
    });
    table.add(sizeof(T) == 2 ? "v_frexp_exp_i16_#" : "v_frexp_exp_i32_#", [](T a) {
      return static_cast<Exponent>(std::isfinite(wide(a)) && a != 0 ? std::ilogb(wide(a)) + 1 : 0);
    });
    // A division is a sequence of steps, of which the last receives both operands again. Here that one does it all.
    table.add("v_div_scale_#", [](T a, T, T) { return Flagged<T>{a, false}; });
    table.add("v_div_fixup_# v_div_fixup_legacy_#",
              [](T, T below, T above) { return rounded(wide(above) / wide(below)); });
  }

  static void addApproximations(Operations& table) {
    table.add("v_rcp_# v_rcp_iflag_# v_s_rcp_#", [](T a) { return approximate(a, [](f64 x) { return 1 / x; }); });
    table.add("v_sqrt_# v_s_sqrt_#", [](T a) { return approximate(a, [](f64 x) { return std::sqrt(x); }); });
    table.add("v_rsq_# v_s_rsq_#", [](T a) { return approximate(a, [](f64 x) { return 1 / std::sqrt(x); }); });
    table.add("v_exp_# v_s_exp_#", [](T a) { return approximate(a, [](f64 x) { return std::exp2(x); }); });
    table.add("v_log_# v_s_log_#", [](T a) { return approximate(a, [](f64 x) { return std::log2(x); }); });
    table.add("v_sin_#", [](T a) { return static_cast<T>(sine(a)); });
    table.add("v_cos_#", [](T a) { return static_cast<T>(cosine(a)); });
  }

  static void add(Operations& table, const char* type) {
    table.setSuffix(type);
    addExact(table);
    addApproximations(table);
  }
};

f32 unfusedMultiplyAdd(f32 a, f32 b, f32 c) {
  return flushSubnormal(flushSubnormal(flushSubnormal(a) * flushSubnormal(b)) + flushSubnormal(c));
}

f64 dot(TwoHalves a, TwoHalves b, f64 sum) { return f64{a.low} * f64{b.low} + f64{a.high} * f64{b.high} + sum; }

f32 dotOfBfloats(u32 a, u32 b, f32 sum) {
  return static_cast<f32>(f64{fromBfloat(a)} * fromBfloat(b) + f64{fromBfloat(a >> 16)} * fromBfloat(b >> 16) + sum);
}

}  // namespace

void addRealOperations(Operations& table) {
  Reals<f16, f64>::add(table, "f16");
  Reals<f32, f32>::add(table, "f32");
  Reals<f64, f64>::add(table, "f64");
  table.add("v_fma_legacy_f16", [](f16 a, f16 b, f16 c) { return static_cast<f16>(std::fma(f64{a}, f64{b}, f64{c})); });
  table.add("v_trig_preop_f64", [](f64 angle, u32 piece) { return pieceOfTwoOverPi(angle, piece); });
  table.add("v_mad_f32 v_mac_f32 v_madak_f32 v_madmk_f32",
            [](f32 a, f32 b, f32 c) { return unfusedMultiplyAdd(a, b, c); });
  table.add("v_mul_legacy_f32 v_mul_dx9_zero_f32", [](f32 a, f32 b) { return a == 0 || b == 0 ? 0 : a * b; });
  table.add("v_fmac_legacy_f32 v_fma_legacy_f32 v_fmac_dx9_zero_f32 v_fma_dx9_zero_f32",
            [](f32 a, f32 b, f32 c) { return a == 0 || b == 0 ? c : std::fma(a, b, c); });
  table.add("v_dot2_f32_bf16 v_dot2acc_f32_bf16", [](u32 a, u32 b, f32 sum) { return dotOfBfloats(a, b, sum); });
  table.add("v_dot2_bf16_bf16", [](u32 a, u32 b, u16 sum) { return toBfloat(dotOfBfloats(a, b, fromBfloat(sum))); });
  table.add("v_fma_mix_f32", [](f32 a, f32 b, f32 c) { return std::fma(a, b, c); });
  table.add("v_fma_mixlo_f16 v_fma_mixhi_f16", [](f32 a, f32 b, f32 c) { return static_cast<f16>(std::fma(a, b, c)); });
  table.add("v_dot2_f32_f16 v_dot2c_f32_f16 v_dot2acc_f32_f16",
            [](TwoHalves a, TwoHalves b, f32 sum) { return static_cast<f32>(dot(a, b, sum)); });
  table.add("v_dot2_f16_f16", [](TwoHalves a, TwoHalves b, f16 sum) { return static_cast<f16>(dot(a, b, sum)); });
}

}  // namespace pka::amd_simulator
