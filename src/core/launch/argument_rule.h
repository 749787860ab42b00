// Which arguments fit a parameter.
#pragma once

#include "image/description.h"

namespace pka {

inline constexpr std::uint32_t kAnySize = UINT32_MAX;

// The two parts of pkaArg_t.type.
inline std::uint32_t typeOf(const pkaArg_t& arg) { return arg.type & 0xFFU; }
inline std::uint32_t elementTypeOf(const pkaArg_t& arg) { return arg.type >> 8U; }
// Whether the argument's value is the host address of its bytes.
inline bool isGivenByAddress(const pkaArg_t& arg) {
  return typeOf(arg) == PKA_ARG_BYTES || typeOf(arg) == PKA_ARG_STRUCT;
}

// A parameter, in the form that a launch checks quickly. Each mask has a bit for each PKA_ARG_* number.
struct ArgumentRule {
  std::uint64_t quickSize = UINT64_MAX;      // `size` if there are plain types, and otherwise one that no argument has
  std::array<std::uint32_t, 2> likeliest{};  // two whole values of pkaArg_t.type that are plain, to try first
  std::uint32_t plainTypes = 0;              // those of `types` that fit whatever their value is
  std::uint32_t elements = 0;  // what a buffer, a pointer or a struct may be said to hold; bit 0 is "not said"
  std::uint32_t types = 0;     // that fit, given the size
  std::uint32_t size = kAnySize;

  // If not, checkAgainstRule decides.
  [[nodiscard]] bool surelyTakes(const pkaArg_t& arg) const {
    constexpr std::uint32_t kBitsOfKnownTypes = 0x1F1F;
    if (arg.size != quickSize) [[unlikely]] {
      return false;
    }
    if (arg.type == likeliest[0] || arg.type == likeliest[1]) [[likely]] {
      return true;
    }
    return (arg.type & ~kBitsOfKnownTypes) == 0 &&
           (plainTypes >> typeOf(arg) & elements >> elementTypeOf(arg) & 1U) != 0;
  }
};

ArgumentRule ruleFor(const image::Param& param);

// Throws PKA_ERROR_INVALID_VALUE for a malformed argument, and PKA_ERROR_ARGUMENT_MISMATCH for one that does not fit.
// The message goes on from "argument 1 ".
void checkAgainstRule(const ArgumentRule& rule, const image::Param& param, const pkaArg_t& arg);

}  // namespace pka
