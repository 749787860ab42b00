#include "cli/devices/run_arguments.h"

#include <unistd.h>

#include <cctype>

#include "cli/command.h"
#include "cli/devices/scalars.h"
#include "cli/outputs.h"
#include "image/source_type.h"
#include "support/text.h"

namespace pka::cli {
namespace {

// The text before the first colon, and the text after it.
std::pair<std::string, std::string> splitAtColon(const std::string& text) {
  const std::size_t colon = text.find(':');
  return {text.substr(0, colon), colon == std::string::npos ? "" : text.substr(colon + 1)};
}

bool looksLikeNumber(std::string_view word) {
  if (word.starts_with('-')) word.remove_prefix(1);
  if (word.starts_with('.')) word.remove_prefix(1);
  return word == "true" || word == "false" || word == "inf" || word == "nan" ||
         (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0);
}

// Parses a number that has no type prefix. It never guesses between an integer and a float, since their bits differ.
pkaArg_t parsePlainNumber(const std::string& word, const pkaParamInfo_t& param) {
  if (param.kind == PKA_PARAM_POINTER) throw UsageError("the kernel takes a pointer here: give an array, or null");
  if (param.kind == PKA_PARAM_LOCAL) throw UsageError("the kernel takes local memory here: write local:" + word);
  const ScalarType* stated = (param.flags & PKA_PARAM_STRUCT) == 0 ? findScalarType(param.elementType) : nullptr;
  // Only the source tells an integer's sign, and plain char's differs from device to device.
  const std::string_view source = param.typeName;
  const bool knowsSign = param.kind == PKA_PARAM_INT && !source.empty() && source != "char";
  if (stated != nullptr && (knowsSign || param.kind == PKA_PARAM_FLOAT)) return parseScalar(*stated, word);
  if ((param.flags & PKA_PARAM_STRUCT) != 0) {
    throw UsageError(
        concat("the kernel takes a struct here: write bytes: and its ", param.size, " bytes in hexadecimal"));
  }
  const std::uint32_t bits = 8 * param.size;
  const bool isInteger = param.kind == PKA_PARAM_INT || (param.flags & PKA_PARAM_NOT_FLOAT) != 0;
  const char letter = isInteger ? (word.starts_with('-') ? 'i' : 'u') : 'f';
  const ScalarType* type = findScalarType(concat(letter, bits));
  // A 16-bit float could be f16 or bf16, so the user must say which.
  if (type != nullptr && (isInteger || (param.kind == PKA_PARAM_FLOAT && bits > 16))) return parseScalar(*type, word);
  const std::uint32_t shown = type != nullptr ? bits : 32;
  throw UsageError(concat("the image does not say what type this is: give it one, as in i", shown, ':', word, " or f",
                          shown, ':', word));
}

HostArray makeZeros(const std::string& typeName, const std::string& shape, const std::string& outputPath) {
  const ScalarType* type = findScalarType(typeName);
  if (type == nullptr) {
    throw UsageError(
        concat('\'', abbreviate(typeName), "' is not one of bool, i8 to i64, u8 to u64, f16, bf16, f32 and f64"));
  }
  if (type->numpy.empty() && hasNumpyName(outputPath)) {
    throw UsageError(concat("NumPy has no ", typeName, ": use a raw file, or bytes:out:u16:..."));
  }
  HostArray array{.numpyType = std::string(type->numpy), .shape = parseExtents(shape), .elementType = type->argType};
  const std::uint64_t bytes = totalOf(array.shape, type->size);
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (bytes > memory) throw std::runtime_error(concat("it needs ", bytes, " bytes, and the host has ", memory));
  array.data.resize(bytes);
  return array;
}

RunArgument writtenTo(const std::string& path, HostArray array) {
  return {.array = std::move(array), .outputPath = path, .outputIsNumpy = hasNumpyName(path)};
}

RunArgument parseOutput(const std::string& text) {
  const auto [type, rest] = splitAtColon(text);
  const auto [shape, path] = splitAtColon(rest);
  if (path.empty()) throw UsageError("an output is written out:TYPE:SHAPE:FILE, as in out:f32:64x64:c.npy");
  return writtenTo(path, makeZeros(type, shape, path));
}

RunArgument parseInputAndOutput(const std::string& paths, bool asStored) {
  const std::size_t colon = paths.rfind(':');
  if (colon == std::string::npos || access(paths.c_str(), F_OK) == 0) {
    RunArgument inPlace = writtenTo(paths, readArray(paths, asStored));
    inPlace.isInPlace = true;
    inPlace.outputIsNumpy = !inPlace.array->isRaw;
    return inPlace;
  }
  if (colon + 1 == paths.size()) throw UsageError("the output's name is missing after the colon");
  const std::string input = paths.substr(0, colon);
  const std::string output = paths.substr(colon + 1);
  return wouldReplace(output, input) ? parseInputAndOutput(input, asStored)
                                     : writtenTo(output, readArray(input, asStored));
}

std::optional<RunArgument> parseArray(const std::string& word, bool asStored) {
  const auto [prefix, rest] = splitAtColon(word);
  if (prefix != word) {
    if (prefix == "in") return RunArgument{.array = readArray(rest, asStored)};
    if (prefix == "inout") return parseInputAndOutput(rest, asStored);
    if (prefix == "out") return parseOutput(rest);
    if (prefix == "zeros") {
      const auto [type, shape] = splitAtColon(rest);
      return RunArgument{.array = makeZeros(type, shape, "")};
    }
  }
  return hasNumpyName(word) ? std::optional(RunArgument{.array = readArray(word, asStored)}) : std::nullopt;
}

// A pointer to vectors, such as float4*, takes an array of their components, and one item is then a whole vector.
std::uint64_t itemBytesOf(const HostArray& array, const image::SourceType& source) {
  const ScalarType* part = findScalarType(source.element);
  const std::uint64_t elements = totalOf(array.shape);
  if (part == nullptr) return elements == 0 ? 1 : array.data.size() / elements;
  return std::uint64_t{part->size} * source.lanes;
}

std::vector<std::byte> parseHex(const std::string& digits) {
  if (digits.empty() || digits.size() % 2 != 0 ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    throw UsageError("bytes: takes two hexadecimal digits for each byte, or an array, as in bytes:in:FILE");
  }
  std::vector<std::byte> bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::byte>(parseCount("0x" + digits.substr(i, 2))));
  }
  return bytes;
}

}  // namespace

RunArgument parseRunArgument(const std::string& word, const pkaParamInfo_t& param) {
  const auto [prefix, rest] = splitAtColon(word);
  const bool meansBytes = prefix == "bytes" && prefix != word;
  if (std::optional<RunArgument> argument = parseArray(meansBytes ? rest : word, meansBytes)) {
    HostArray& array = *argument->array;
    array.isAsStored = meansBytes;
    if (meansBytes) array.elementType = 0;
    const image::SourceType source = image::readSourceType(param.typeName);
    argument->itemBytes = itemBytesOf(array, source);
    argument->holdsStructs = source.form == image::SourceType::Form::Named;
    return std::move(*argument);
  }
  if (meansBytes) return {.structBytes = parseHex(rest)};
  if (prefix != word) {
    if (const ScalarType* type = findScalarType(prefix)) return {.value = parseScalar(*type, rest)};
    if (prefix == "local") return {.value = pkaArgLocal(static_cast<std::uint32_t>(parseCount(rest, UINT32_MAX)))};
  }
  if (word == "null") return {.value = pkaArgPointer(nullptr)};
  if (looksLikeNumber(word)) return {.value = parsePlainNumber(word, param)};
  throw UsageError(concat("expected ", kRunArgumentSyntax));
}

}  // namespace pka::cli
