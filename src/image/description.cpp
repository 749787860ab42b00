#include "image/description.h"

#include <bit>

#include "image/source_type.h"
#include "support/text.h"

namespace pka::image {

std::string_view formatName(Format format) {
  switch (format) {
    case Format::Ptx:
      return "ptx";
    case Format::Cubin:
      return "cubin";
    case Format::Hsaco:
      return "hsaco";
    case Format::Spirv:
      return "spirv";
    case Format::Zebin:
      return "zebin";
    case Format::Host:
      return "host";
  }
  return "unknown";
}

IndexUse& IndexUse::operator|=(const IndexUse& other) {
  thread |= other.thread;
  block |= other.block;
  blockSize |= other.blockSize;
  gridSize |= other.gridSize;
  return *this;
}

std::string_view kindName(ParamKind kind) {
  switch (kind) {
    case ParamKind::Pointer:
      return "pointer";
    case ParamKind::Local:
      return "local";
    case ParamKind::Int:
      return "int";
    case ParamKind::Float:
      return "float";
    case ParamKind::Bytes:
      break;
  }
  return "bytes";
}

std::string_view sourceName(ParamSource::From from) {
  if (from == ParamSource::From::Argument) return "argument";
  if (from == ParamSource::From::Reports) return "reports";
  if (from == ParamSource::From::GridCounter) return "grid";
  return from == ParamSource::From::Zero ? "zero" : "shared";
}

std::string typeName(const Param& param) {
  switch (param.kind) {
    case ParamKind::Pointer:
      return "ptr";
    case ParamKind::Local:
      return "local";
    case ParamKind::Int:
      return concat('i', param.size * 8);
    case ParamKind::Float:
      return readSourceType(param.type).element == PKA_ARG_BF16 ? "bf16" : concat('f', param.size * 8);
    case ParamKind::Bytes:
      break;
  }
  if (param.size == 0) return "any";
  if (param.notFloat && param.size == sizeof(std::uint64_t)) return "ptr|i64";
  return concat("bytes[", param.size, ']');
}

std::string formatSignature(std::string_view name, std::span<const Param> params) {
  constexpr std::size_t kMostShown = 32;
  std::vector<std::string> types;
  for (const Param& param : params.first(std::min(params.size(), kMostShown))) types.push_back(typeName(param));
  if (params.size() > kMostShown) types.push_back(concat("and ", params.size() - kMostShown, " more"));
  return concat(abbreviate(name), '(', join(types, ", "), ')');
}

bool isUnrecorded(const Param& param) { return param.size == 0 && param.kind == ParamKind::Bytes; }

bool areCompatible(const Param& first, const Param& second) {
  if (isUnrecorded(first) || isUnrecorded(second)) return true;
  const auto admits = [](const Param& vague, const Param& exact) {
    // Many compilers carry a 16-bit float in an integer.
    if (vague.kind == ParamKind::Int) return vague.size == 2 && exact.kind == ParamKind::Float;
    return vague.kind == ParamKind::Bytes && !(vague.notFloat && exact.kind == ParamKind::Float);
  };
  return first.size == second.size && (first.kind == second.kind || admits(first, second) || admits(second, first));
}

void followSourceType(Param& param) {
  using Form = SourceType::Form;
  const SourceType source = readSourceType(param.type);
  const auto become = [&](ParamKind kind) {
    param.kind = kind;
    param.isStruct = kind == ParamKind::Bytes;
    param.notFloat = false;
  };
  const std::uint32_t elementBytes = source.isPointer ? sizeof(void*) : sizeOfElement(source.element);
  const bool isScalar = source.isPointer || source.form == Form::Number;
  if (param.size == 0 || (isScalar && param.size != elementBytes)) {
    param.type = {};
  } else if (source.isPointer) {
    become(ParamKind::Pointer);
  } else if (source.form == Form::Number) {
    become(isFloatElement(source.element) ? ParamKind::Float : ParamKind::Int);
  } else if (source.form != Form::Unknown) {
    const bool hasSizeOfEnum = std::has_single_bit(param.size) && param.size <= sizeof(std::uint64_t);
    const bool mayBeEnum = source.form == Form::Named && hasSizeOfEnum && param.kind != ParamKind::Pointer &&
                           param.kind != ParamKind::Float;
    if (!mayBeEnum) become(ParamKind::Bytes);
  }
}

void refine(Param& param, const Param& evidence) {
  if (isUnrecorded(param)) param.size = evidence.size;
  const bool isStruct = param.isStruct || evidence.isStruct;
  if (param.kind == ParamKind::Bytes || evidence.kind == ParamKind::Float) param.kind = evidence.kind;
  // AMD's compiler passes a struct of one pointer as that pointer.
  if (param.kind == ParamKind::Pointer && isStruct) param.kind = ParamKind::Bytes;
  param.isStruct = param.kind == ParamKind::Bytes && isStruct;
  param.notFloat = param.kind == ParamKind::Bytes && !isStruct && (param.notFloat || evidence.notFloat);
  if (param.name.empty()) param.name = evidence.name;
  if (param.type.empty()) param.type = evidence.type;
  followSourceType(param);
}

}  // namespace pka::image
