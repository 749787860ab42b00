#include "cli/devices/scalars.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "cli/command.h"
#include "support/text.h"

namespace pka::cli {
namespace {

constexpr ScalarType kTypes[] = {
    {"i8", PKA_ARG_I8, 1, "|i1"},     {"u8", PKA_ARG_U8, 1, "|u1"},   {"i16", PKA_ARG_I16, 2, "<i2"},
    {"u16", PKA_ARG_U16, 2, "<u2"},   {"i32", PKA_ARG_I32, 4, "<i4"}, {"u32", PKA_ARG_U32, 4, "<u4"},
    {"i64", PKA_ARG_I64, 8, "<i8"},   {"u64", PKA_ARG_U64, 8, "<u8"}, {"f16", PKA_ARG_F16, 2, "<f2"},
    {"bf16", PKA_ARG_BF16, 2, ""},    {"f32", PKA_ARG_F32, 4, "<f4"}, {"f64", PKA_ARG_F64, 8, "<f8"},
    {"bool", PKA_ARG_BOOL, 1, "|b1"},
};

[[noreturn]] void refuseRange(std::string_view text, std::string_view type) {
  throw UsageError(concat(abbreviate(text), " does not fit in ", type));
}

// Reads all of `digits`, which is `text` without any prefix.
template <typename Number, typename... Base>
Number readAll(std::string_view text, std::string_view digits, std::string_view type, Base... base) {
  Number value{};
  const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base...);
  if (stop != digits.data() + digits.size() || error == std::errc::invalid_argument) {
    throw UsageError(
        concat('\'', abbreviate(text), "' is not ", std::is_integral_v<Number> ? "an integer" : "a number"));
  }
  if (error != std::errc()) refuseRange(text, type);
  return value;
}

std::uint64_t parseInteger(const ScalarType& type, std::string_view text) {
  const bool isNegative = text.starts_with('-');
  std::string_view digits = text.substr(isNegative ? 1 : 0);
  const bool isHex = digits.starts_with("0x");
  if (isHex) digits.remove_prefix(2);
  const auto magnitude = readAll<std::uint64_t>(text, digits, type.name, isHex ? 16 : 10);

  const bool isSigned = type.name.starts_with('i');
  const std::uint64_t allBits = UINT64_MAX >> (64 - 8 * type.size);
  const std::uint64_t mostNegative = isSigned ? allBits / 2 + 1 : 0;
  if (magnitude > (isNegative ? mostNegative : allBits - mostNegative)) refuseRange(text, type.name);
  return isNegative ? 0 - magnitude : magnitude;
}

// Rounds to the nearest 16-bit float with `fractionBits` bits of fraction, with ties to even.
std::uint16_t parseNarrowFloat(std::string_view text, std::string_view type, int fractionBits) {
  const auto value = readAll<double>(text, text, type);
  const unsigned sign = std::signbit(value) ? 0x8000 : 0;
  const unsigned infinity = 0x7FFFU >> fractionBits << fractionBits;
  if (std::isnan(value)) return infinity | 1U << (fractionBits - 1);
  if (std::isinf(value)) return sign | infinity;

  const int lowestExponent = 2 - (1 << (14 - fractionBits));
  const int exponent = std::max(std::ilogb(value), lowestExponent);
  // The significand's leading 1, and any carry from rounding, add to the exponent's field.
  const double significand = std::nearbyint(std::scalbn(std::abs(value), fractionBits - exponent));
  const unsigned bits = ((exponent - lowestExponent) << fractionBits) + static_cast<unsigned>(significand);
  if (bits >= infinity) refuseRange(text, type);
  return sign | bits;
}

bool parseBool(std::string_view text) {
  if (text != "0" && text != "1" && text != "false" && text != "true") {
    throw UsageError(concat('\'', abbreviate(text), "' is not a bool: write true, false, 1 or 0"));
  }
  return text == "1" || text == "true";
}

template <typename Key>
const ScalarType* findBy(Key ScalarType::* field, Key key) {
  const ScalarType* found = std::ranges::find(kTypes, key, field);
  return found != std::end(kTypes) ? found : nullptr;
}

}  // namespace

const ScalarType* findScalarType(std::string_view name) { return findBy(&ScalarType::name, name); }
const ScalarType* findScalarType(std::uint32_t argType) { return findBy(&ScalarType::argType, argType); }
const ScalarType* findNumpyType(std::string_view numpy) { return findBy(&ScalarType::numpy, numpy); }

pkaArg_t parseScalar(const ScalarType& type, std::string_view text) {
  switch (type.argType) {
    case PKA_ARG_BOOL:
      return pkaArgBool(parseBool(text) ? 1 : 0);
    case PKA_ARG_F16:
      return pkaArgF16(parseNarrowFloat(text, type.name, 10));
    case PKA_ARG_BF16:
      return pkaArgBF16(parseNarrowFloat(text, type.name, 7));
    case PKA_ARG_F32:
      return pkaArgF32(readAll<float>(text, text, type.name));
    case PKA_ARG_F64:
      return pkaArgF64(readAll<double>(text, text, type.name));
    default:
      return pkaArgMake(type.argType, type.size, parseInteger(type, text));
  }
}

std::uint64_t parseCount(std::string_view text, std::uint64_t most) {
  const std::uint64_t count = parseInteger(*findScalarType("u64"), text);
  if (count > most) throw UsageError(concat(count, " is over the limit of ", most));
  return count;
}

std::vector<std::uint64_t> parseExtents(std::string_view text) {
  std::vector<std::uint64_t> extents;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("x,", start), text.size());
    extents.push_back(parseCount(text.substr(start, end - start)));
    start = end + 1;
  }
  return extents;
}

}  // namespace pka::cli
