#include "core/launch/argument_rule.h"

#include <bit>

#include "image/source_type.h"
#include "support/error.h"

namespace pka {
namespace {

using image::ParamKind;
using image::SourceType;

struct ArgumentType {
  const char* name;
  ParamKind kind;
};

// Indexed by the PKA_ARG_* number minus one.
constexpr std::array<ArgumentType, PKA_ARG_STRUCT> kTypes{{{"i8", ParamKind::Int},
                                                           {"u8", ParamKind::Int},
                                                           {"i16", ParamKind::Int},
                                                           {"u16", ParamKind::Int},
                                                           {"i32", ParamKind::Int},
                                                           {"u32", ParamKind::Int},
                                                           {"i64", ParamKind::Int},
                                                           {"u64", ParamKind::Int},
                                                           {"f16", ParamKind::Float},
                                                           {"bf16", ParamKind::Float},
                                                           {"f32", ParamKind::Float},
                                                           {"f64", ParamKind::Float},
                                                           {"a buffer", ParamKind::Pointer},
                                                           {"a pointer", ParamKind::Pointer},
                                                           {"raw bytes", ParamKind::Bytes},
                                                           {"local memory", ParamKind::Local},
                                                           {"bool", ParamKind::Int},
                                                           {"a struct", ParamKind::Bytes}}};

constexpr std::uint32_t bit(std::uint32_t type) { return 1U << type; }

// 0 if the argument states its size.
std::uint32_t sizeOf(std::uint32_t type) {
  return image::sizeOfElement(type == PKA_ARG_BUFFER ? std::uint32_t{PKA_ARG_POINTER} : type);
}

bool isElementType(std::uint32_t type) { return image::sizeOfElement(type) != 0 || type == PKA_ARG_STRUCT; }
bool is16BitFloat(std::uint32_t type) { return type == PKA_ARG_F16 || type == PKA_ARG_BF16; }

bool isBool(const image::Param& param) { return param.size == 1 && param.type == "bool"; }

bool takesStruct(const image::Param& param, const SourceType& source) {
  switch (param.kind) {
    case ParamKind::Pointer:
      return !source.isPointer;  // AMD's compiler passes a struct of one pointer as that pointer
    case ParamKind::Float:
      return param.size == 2;  // C++ libraries wrap these in a struct
    case ParamKind::Int:
      return param.size > sizeof(std::uint64_t);
    default:
      return !param.notFloat;
  }
}

bool takes16BitFloat(const SourceType& source, std::uint32_t type) {
  // If the source type is unknown, any two bytes may be a 16-bit float: compilers pass it as an integer or a struct.
  return source.element == 0 || source.element == type;
}

bool takes(const image::Param& param, const SourceType& source, std::uint32_t type) {
  const ArgumentType& given = kTypes[type - 1];
  if (image::isUnrecorded(param)) return true;
  if (param.kind == ParamKind::Local || given.kind == ParamKind::Local) return param.kind == given.kind;
  if (type == PKA_ARG_BYTES) return true;
  if (type == PKA_ARG_STRUCT) return takesStruct(param, source);
  if (param.size != 0 && sizeOf(type) != param.size) return false;
  if (is16BitFloat(type)) return takes16BitFloat(source, type);
  if (param.kind != ParamKind::Bytes) return param.kind == given.kind;
  if (param.isStruct) return false;
  if (source.form == SourceType::Form::Named) return given.kind == ParamKind::Int;  // it may be an enum
  return !param.notFloat || given.kind != ParamKind::Float;
}

bool takesElements(const SourceType& source, std::uint32_t given) {
  const std::uint32_t wanted = source.element;
  if (wanted == 0 || given == wanted) return true;
  if (given == PKA_ARG_STRUCT) return source.form == SourceType::Form::Vector || is16BitFloat(wanted);
  if (wanted == PKA_ARG_BOOL || image::isFloatElement(wanted) || image::isFloatElement(given)) return false;
  return image::sizeOfElement(given) == image::sizeOfElement(wanted);
}

std::string withSize(std::string_view type, std::uint32_t size) {
  return concat(type, " (", size, size == 1 ? " byte)" : " bytes)");
}

std::string describe(const image::Param& param) {
  if (param.kind == ParamKind::Local) return "local memory (pkaArgLocal)";
  if (param.kind != ParamKind::Bytes) return withSize(image::typeName(param), param.size);
  if (param.notFloat) return withSize("an integer or a pointer", param.size);
  if (param.isStruct) return withSize("a struct by value", param.size);
  return param.type.empty() ? concat(param.size, " bytes") : withSize(param.type, param.size);
}

const char* describeElements(std::uint32_t element) {
  return element == PKA_ARG_STRUCT ? "structs" : element == PKA_ARG_POINTER ? "pointers" : kTypes[element - 1].name;
}

void checkWellFormed(const pkaArg_t& arg) {
  const std::uint32_t element = elementTypeOf(arg);
  if (typeOf(arg) == 0 || typeOf(arg) > kTypes.size() || (element != 0 && !isElementType(element))) {
    fail(PKA_ERROR_INVALID_VALUE, "has the unknown type ", arg.type, "; make it with one of the pkaArg functions");
  }
  if (const std::uint32_t size = sizeOf(typeOf(arg)); size != 0 && arg.size != size) {
    fail(PKA_ERROR_INVALID_VALUE, "is ", kTypes[typeOf(arg) - 1].name, ", so its size must be ", size, " and not ",
         arg.size);
  }
}

// A bool must be 0 or 1, since compilers disagree about what other values mean.
void checkBool(const pkaArg_t& arg) {
  const auto byte =
      isGivenByAddress(arg) ? *reinterpret_cast<const std::uint8_t*>(arg.value) : static_cast<std::uint8_t>(arg.value);
  if (byte > 1) fail(PKA_ERROR_ARGUMENT_MISMATCH, "is ", byte, ", but the kernel takes a bool, which is 0 or 1");
}

}  // namespace

ArgumentRule ruleFor(const image::Param& param) {
  const SourceType source = image::readSourceType(param.type);
  ArgumentRule rule{.elements = bit(0), .size = param.size != 0 ? param.size : kAnySize};
  for (std::uint32_t type = 1; type <= kTypes.size(); ++type) {
    if (takes(param, source, type)) rule.types |= bit(type);
    if (isElementType(type) && takesElements(source, type)) rule.elements |= bit(type);
  }
  const std::uint32_t plainTypes = rule.types & ~(bit(PKA_ARG_BYTES) | bit(PKA_ARG_STRUCT) | bit(PKA_ARG_LOCAL));
  if (plainTypes == 0 || rule.size == kAnySize || isBool(param)) return rule;
  rule.quickSize = rule.size;
  rule.plainTypes = plainTypes;
  if (param.kind == ParamKind::Pointer) {
    rule.likeliest = {PKA_ARG_BUFFER, pkaArgOf(pkaArgBuffer(nullptr), source.element).type};
  } else {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(plainTypes));
    rule.likeliest = {first, (plainTypes & bit(first + 1)) != 0 ? first + 1 : first};  // signed, then unsigned
  }
  return rule;
}

void checkAgainstRule(const ArgumentRule& rule, const image::Param& param, const pkaArg_t& arg) {
  checkWellFormed(arg);
  const std::uint32_t type = typeOf(arg);
  const ArgumentType& given = kTypes[type - 1];
  if ((rule.types & bit(type)) == 0 || (rule.size != kAnySize && arg.size != rule.size)) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, "is ", withSize(given.name, arg.size), ", but the kernel takes ",
         describe(param));
  }
  const bool hasElements = given.kind == ParamKind::Pointer || type == PKA_ARG_STRUCT;
  if (hasElements && (rule.elements & bit(elementTypeOf(arg))) == 0) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, "holds ", describeElements(elementTypeOf(arg)), ", but the kernel takes ",
         param.type, " (convert it, or pass it untyped if these bytes are meant)");
  }
  if (isGivenByAddress(arg) && arg.value == 0) fail(PKA_ERROR_INVALID_VALUE, "is ", given.name, " at a null address");
  if (isBool(param)) checkBool(arg);
}

}  // namespace pka
