#include "cli/devices/run_arguments.h"

#include <unistd.h>

#include <cctype>

#include "cli/command.h"
#include "cli/devices/scalars.h"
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
  return word == "inf" || word == "nan" || (!word.empty() && std::isdigit(static_cast<unsigned char>(word[0])) != 0);
}

// Never guesses between an integer and a float, whose bits differ.
pkaArg_t parsePlainNumber(const std::string& word, const pkaParamInfo_t& param) {
  if (param.kind == PKA_PARAM_POINTER) throw UsageError("the kernel takes a pointer here: give an array, or null");
  if (param.kind == PKA_PARAM_LOCAL) throw UsageError("the kernel takes local memory here: write local:" + word);
  const std::uint32_t bits = 8 * param.size;
  const bool isInteger = param.kind == PKA_PARAM_INT || (param.flags & PKA_PARAM_NOT_FLOAT) != 0;
  const char letter = isInteger ? (word.starts_with('-') ? 'i' : 'u') : 'f';
  const ScalarType* type = findScalarType(concat(letter, bits));
  // Sixteen bits of float may be f16 or bf16.
  if (type != nullptr && (isInteger || (param.kind == PKA_PARAM_FLOAT && bits > 16))) return parseScalar(*type, word);
  const std::uint32_t shown = type != nullptr ? bits : 32;
  throw UsageError(concat("the image does not say what type this is: give it one, as in i", shown, ':', word, " or f",
                          shown, ':', word));
}

HostArray makeZeros(const std::string& typeName, const std::string& shape, const std::string& outputPath) {
  const ScalarType* type = findScalarType(typeName);
  if (type == nullptr) {
    throw UsageError(
        concat('\'', abbreviate(typeName), "' is not one of i8 to i64, u8 to u64, f16, bf16, f32 and f64"));
  }
  if (type->numpy.empty() && outputPath.ends_with(".npy")) {
    throw UsageError(concat("NumPy has no ", typeName, ": use u16, or a raw file"));
  }
  HostArray array{.numpyType = std::string(type->numpy), .shape = parseExtents(shape)};
  const std::uint64_t bytes = totalOf(array.shape, type->size);
  const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (bytes > memory) throw std::runtime_error(concat("it needs ", bytes, " bytes, and the host has ", memory));
  array.data.resize(bytes);
  return array;
}

RunArgument writtenTo(const std::string& path, HostArray array) {
  return {.array = std::move(array), .outputPath = path, .outputIsNumpy = path.ends_with(".npy")};
}

RunArgument parseOutput(const std::string& text) {
  const auto [type, rest] = splitAtColon(text);
  const auto [shape, path] = splitAtColon(rest);
  if (path.empty()) throw UsageError("an output is written out:TYPE:SHAPE:FILE, as in out:f32:64x64:c.npy");
  return writtenTo(path, makeZeros(type, shape, path));
}

RunArgument parseInputAndOutput(const std::string& paths) {
  const std::size_t colon = paths.rfind(':');
  if (colon == std::string::npos || access(paths.c_str(), F_OK) == 0) {
    RunArgument inPlace = writtenTo(paths, readArray(paths));
    inPlace.outputIsNumpy = !inPlace.array->isRaw;
    return inPlace;
  }
  if (colon + 1 == paths.size()) throw UsageError("the output's name is missing after the colon");
  return writtenTo(paths.substr(colon + 1), readArray(paths.substr(0, colon)));
}

std::vector<std::byte> parseHex(const std::string& digits) {
  if (digits.empty() || digits.size() % 2 != 0) throw UsageError("bytes: takes two hexadecimal digits for each byte");
  std::vector<std::byte> bytes;
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    bytes.push_back(static_cast<std::byte>(parseCount("0x" + digits.substr(i, 2))));
  }
  return bytes;
}

}  // namespace

RunArgument parseRunArgument(const std::string& word, const pkaParamInfo_t& param) {
  const auto [prefix, rest] = splitAtColon(word);
  if (prefix != word) {
    if (const ScalarType* type = findScalarType(prefix)) return {.value = parseScalar(*type, rest)};
    if (prefix == "in") return {.array = readArray(rest)};
    if (prefix == "inout") return parseInputAndOutput(rest);
    if (prefix == "out") return parseOutput(rest);
    if (prefix == "local") return {.value = pkaArgLocal(static_cast<std::uint32_t>(parseCount(rest, UINT32_MAX)))};
    if (prefix == "bytes") return {.structBytes = parseHex(rest)};
    if (prefix == "zeros") {
      const auto [type, shape] = splitAtColon(rest);
      return {.array = makeZeros(type, shape, "")};
    }
  }
  if (word == "null") return {.value = pkaArgPointer(nullptr)};
  if (word.ends_with(".npy")) return {.array = readArray(word)};
  if (looksLikeNumber(word)) return {.value = parsePlainNumber(word, param)};
  throw UsageError(concat("expected ", kRunArgumentSyntax));
}

}  // namespace pka::cli
