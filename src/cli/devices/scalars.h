// Numbers and their types, as they are written on the command line.
#pragma once

#include <pka/pka.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace pka::cli {

struct ScalarType {
  std::string_view name;  // "f32"
  std::uint32_t argType;  // PKA_ARG_*
  std::uint32_t size;
  std::string_view numpy;  // "<f4"; empty if NumPy has no such type
};

// These three return null if there is no such type.
const ScalarType* findScalarType(std::string_view name);
// Finds a type by its PKA_ARG_* code, or by NumPy's name for it, such as "<f4".
const ScalarType* findScalarType(std::uint32_t argType);
const ScalarType* findNumpyType(std::string_view numpy);

// These three throw UsageError if the text is not a number of the right kind, or if the number does not fit.
pkaArg_t parseScalar(const ScalarType& type, std::string_view text);
std::uint64_t parseCount(std::string_view text, std::uint64_t most = UINT64_MAX);
// "64", "8x8" or "8,8".
std::vector<std::uint64_t> parseExtents(std::string_view text);

}  // namespace pka::cli
