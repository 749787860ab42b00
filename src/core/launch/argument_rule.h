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

// Describes a parameter in a form that a launch can check quickly. Each mask has a bit for each PKA_ARG_* number. A
// "plain" type is one that fits the parameter whatever the argument's value is.
struct ArgumentRule {
  std::uint64_t quickSize = UINT64_MAX;      // equals `size` if there are plain types; otherwise matches no argument
  std::array<std::uint32_t, 2> likeliest{};  // the two most likely plain values of pkaArg_t.type, tried first
  std::uint32_t plainTypes = 0;              // the plain ones among `types`
  std::uint32_t elements = 0;  // the element types allowed in a buffer, pointer or struct; bit 0 is "untyped"
  std::uint32_t types = 0;     // the types that fit, if the size is right
  std::uint32_t size = kAnySize;

  // The fast check. False does not mean a mismatch, only that checkAgainstRule must decide.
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
// The message has no subject: the caller puts words such as "argument 1 " before it.
void checkAgainstRule(const ArgumentRule& rule, const image::Param& param, const pkaArg_t& arg);

}  // namespace pka
