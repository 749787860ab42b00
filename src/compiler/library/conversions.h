// Conversions from floats to integers, with the results that PTX's `cvt` defines for every input.
#pragma once

#if !PKA_TARGET_NVIDIA

namespace pka::library {

// Rounds toward zero, and gives the nearest integer that exists. NaN gives 0 from a float to 32 bits, and otherwise the
// integer with only its top bit set.
template <typename Integer, typename Float>
PKA_INTRINSIC Integer truncate(Float value) {
  constexpr bool kIsSigned = static_cast<Integer>(-1) < 0;
  constexpr auto kTopBit = static_cast<Integer>(1ULL << (8 * sizeof(Integer) - 1));
  constexpr Integer kLeast = kIsSigned ? kTopBit : 0;
  constexpr Float kEnd = static_cast<Float>(1ULL << (8 * sizeof(Integer) - 1)) * (kIsSigned ? 1 : 2);
  const bool fits = (value > static_cast<Float>(kLeast)) & (value < kEnd);
  const auto exact = static_cast<Integer>(fits ? value : 0);
  const Integer forNan = sizeof(Integer) == 4 && sizeof(Float) == 4 ? 0 : kTopBit;
  return fits ? exact : value >= kEnd ? ~kLeast : value != value ? forNan : kLeast;
}

}  // namespace pka::library

#define PKA_TRUNCATION(name, Integer, Float) \
  extern "C" __device__ Integer __pka_nvvm_##name##_rz(Float value) { return pka::library::truncate<Integer>(value); }
PKA_TRUNCATION(f2i, int, float)
PKA_TRUNCATION(f2ui, unsigned, float)
PKA_TRUNCATION(f2ll, long long, float)
PKA_TRUNCATION(f2ull, unsigned long long, float)
PKA_TRUNCATION(d2i, int, double)
PKA_TRUNCATION(d2ui, unsigned, double)
PKA_TRUNCATION(d2ll, long long, double)
PKA_TRUNCATION(d2ull, unsigned long long, double)
#undef PKA_TRUNCATION

#endif
