#include "image/source_type.h"

#include <pka/pka.h>

#include <algorithm>
#include <array>

#include "support/text.h"

namespace pka::image {
namespace {

using Form = SourceType::Form;

struct NamedNumber {
  std::string_view name;
  std::uint32_t element;
};

// The short names are OpenCL C's, and the stems of CUDA's vector types.
constexpr auto kNumbers = std::to_array<NamedNumber>({{"float", PKA_ARG_F32},
                                                      {"double", PKA_ARG_F64},
                                                      {"bool", PKA_ARG_BOOL},
                                                      {"char", PKA_ARG_I8},
                                                      {"signed char", PKA_ARG_I8},
                                                      {"unsigned char", PKA_ARG_U8},
                                                      {"uchar", PKA_ARG_U8},
                                                      {"short", PKA_ARG_I16},
                                                      {"unsigned short", PKA_ARG_U16},
                                                      {"ushort", PKA_ARG_U16},
                                                      {"int", PKA_ARG_I32},
                                                      {"unsigned int", PKA_ARG_U32},
                                                      {"uint", PKA_ARG_U32},
                                                      {"long", PKA_ARG_I64},
                                                      {"long long", PKA_ARG_I64},
                                                      {"longlong", PKA_ARG_I64},
                                                      {"unsigned long", PKA_ARG_U64},
                                                      {"unsigned long long", PKA_ARG_U64},
                                                      {"ulong", PKA_ARG_U64},
                                                      {"ulonglong", PKA_ARG_U64},
                                                      {"char8_t", PKA_ARG_U8},
                                                      {"char16_t", PKA_ARG_U16},
                                                      {"char32_t", PKA_ARG_U32},
                                                      {"wchar_t", PKA_ARG_I32},
                                                      {"_Float32", PKA_ARG_F32},
                                                      {"_Float64", PKA_ARG_F64},
                                                      {"half", PKA_ARG_F16},
                                                      {"_Float16", PKA_ARG_F16},
                                                      {"__half", PKA_ARG_F16},
                                                      {"c10::Half", PKA_ARG_F16},
                                                      {"cutlass::half_t", PKA_ARG_F16},
                                                      {"Eigen::half", PKA_ARG_F16},
                                                      {"__bf16", PKA_ARG_BF16},
                                                      {"std::bfloat16_t", PKA_ARG_BF16},
                                                      {"__nv_bfloat16", PKA_ARG_BF16},
                                                      {"__hip_bfloat16", PKA_ARG_BF16},
                                                      {"hip_bfloat16", PKA_ARG_BF16},
                                                      {"c10::BFloat16", PKA_ARG_BF16},
                                                      {"cutlass::bfloat16_t", PKA_ARG_BF16},
                                                      {"Eigen::bfloat16", PKA_ARG_BF16}});

bool removeSuffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

// Removes trailing qualifiers and address spaces, as in "float const AS1". Returns whether const was among them.
bool removeQualifiers(std::string_view& type) {
  constexpr std::array<std::string_view, 10> kOthers{
      " volatile", " restrict", " AS0", " AS1", " AS2", " AS4", " AS5", " CLglobal", " CLconstant", " CLgeneric"};
  bool isConst = false;
  for (;;) {
    if (removeSuffix(type, " const")) {
      isConst = true;
    } else if (std::ranges::none_of(kOthers, [&](std::string_view word) { return removeSuffix(type, word); })) {
      return isConst;
    }
  }
}

std::uint32_t numberNamed(std::string_view name) {
  const auto* const number = std::ranges::find(kNumbers, name, &NamedNumber::name);
  return number != kNumbers.end() ? number->element : 0;
}

// The element type of a vector type, or an empty string.
std::string_view elementsOf(std::string_view type) {
  if (removeSuffix(type, " _Complex")) return type;
  if (type.ends_with(')')) return type.substr(0, type.rfind(" __vector("));
  if (const std::size_t open = type.find('<'); open != std::string_view::npos) {
    const std::string_view name = type.substr(0, open);
    const bool isVector = name == "complex" || name.ends_with("::complex") || name == "HIP_vector_type" ||
                          name == "std::array" || name == "sycl::_V1::vec";
    if (!isVector || !type.ends_with('>') || type.find('<', open + 1) != std::string_view::npos) return {};
    return type.substr(open + 1, type.find_first_of(",>", open) - open - 1);
  }
  // CUDA 13 states the alignment of its widest vectors: double4_32a. OpenCL C's float16 and int8 are left out, since
  // C++ libraries give those names to single numbers.
  if (!removeSuffix(type, "_16a")) removeSuffix(type, "_32a");
  return !type.empty() && type.back() >= '1' && type.back() <= '4' ? type.substr(0, type.size() - 1) : "";
}

// The number of elements of a vector type: 2 for a complex number, and otherwise the last number in the type's name.
std::uint32_t lanesOf(std::string_view type) {
  if (type.find("omplex") != std::string_view::npos) return 2;
  if (type.ends_with(" __vector(3)")) return 4;  // padded, unlike CUDA's float3
  if (!removeSuffix(type, "_16a")) removeSuffix(type, "_32a");
  type = type.substr(0, type.find_last_of("0123456789") + 1);
  const std::uint64_t lanes = parseWholeNumber(type.substr(type.find_last_not_of("0123456789") + 1)).value_or(1);
  return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(lanes, 1, UINT32_MAX));
}

void readValueType(SourceType& read, std::string_view type) {
  if (type.ends_with('*')) {
    read.element = PKA_ARG_POINTER;
    read.form = Form::Number;
  } else if (read.element = numberNamed(type); read.element != 0) {
    read.form = Form::Number;
  } else if (read.element = numberNamed(elementsOf(type)); read.element != 0) {
    read.form = Form::Vector;
    read.lanes = lanesOf(type);
  } else if (!type.empty() && type != "void" && type.find_last_of(")]&") != type.size() - 1) {
    read.form = Form::Named;
  }
}

}  // namespace

SourceType readSourceType(std::string_view spelling) {
  SourceType read;
  removeQualifiers(spelling);
  if (spelling.ends_with("::*")) return read;  // a pointer to a member is an offset
  if (const std::size_t star = spelling.rfind(" (*) ["); star != std::string_view::npos && spelling.ends_with(']')) {
    spelling = spelling.substr(0, star);  // rows of a C array
    read.isPointer = true;
  } else {
    read.isPointer = removeSuffix(spelling, "*");
  }
  read.isConst = removeQualifiers(spelling);
  readValueType(read, trim(spelling));
  return read;
}

std::uint32_t sizeOfElement(std::uint32_t element) {
  switch (element) {
    case PKA_ARG_BOOL:
    case PKA_ARG_I8:
    case PKA_ARG_U8:
      return 1;
    case PKA_ARG_I16:
    case PKA_ARG_U16:
    case PKA_ARG_F16:
    case PKA_ARG_BF16:
      return 2;
    case PKA_ARG_I32:
    case PKA_ARG_U32:
    case PKA_ARG_F32:
      return 4;
    case PKA_ARG_I64:
    case PKA_ARG_U64:
    case PKA_ARG_F64:
    case PKA_ARG_POINTER:
      return 8;
    default:
      return 0;
  }
}

bool isFloatElement(std::uint32_t element) { return element >= PKA_ARG_F16 && element <= PKA_ARG_F64; }

}  // namespace pka::image
