// Parses the kernel arguments of `pka run`, which are the words that follow the kernel's name.
#pragma once

#include <pka/pka.h>

#include <optional>

#include "cli/devices/array_file.h"

namespace pka::cli {

// One kernel argument: an array, the bytes of a struct, or a finished pkaArg_t in `value`.
struct RunArgument {
  std::optional<HostArray> array;
  std::string outputPath;  // where the array goes after the launch, if anywhere
  bool outputIsNumpy = false;
  bool isInPlace = false;
  std::uint64_t itemBytes = 1;  // the array bytes that one thread is assumed to use: an element, or a whole float4
  bool holdsStructs = false;    // the size of a struct is unknown, so `itemBytes` may be too small
  std::vector<std::byte> structBytes;
  pkaArg_t value{};
};

inline constexpr const char* kRunArgumentSyntax =
    "a number (42, or typed as in f32:2.5), in:FILE, inout:FILE[:OUTPUT], out:TYPE:SHAPE:FILE, zeros:TYPE:SHAPE, null, "
    "local:BYTES, bytes:HEX, or bytes: before an array to pass it unchecked";

// Parses one word, and reads any file that it names. A plain number gets its type from `param`. Wrong syntax throws
// UsageError.
RunArgument parseRunArgument(const std::string& word, const pkaParamInfo_t& param);

}  // namespace pka::cli
