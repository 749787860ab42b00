// The words that follow the kernel's name in `pka run`.
#pragma once

#include <pka/pka.h>

#include <optional>

#include "cli/devices/array_file.h"

namespace pka::cli {

// An array, a struct or a ready value.
struct RunArgument {
  std::optional<HostArray> array;
  std::string outputPath;  // where the array goes after the launch, if anywhere
  bool outputIsNumpy = false;
  bool isInPlace = false;
  std::uint64_t itemBytes = 1;  // of the array, what one thread is taken to work on: an element, or a whole float4
  bool holdsStructs = false;    // whose size is unknown, so `itemBytes` may be too little
  std::vector<std::byte> structBytes;
  pkaArg_t value{};
};

inline constexpr const char* kRunArgumentSyntax =
    "a number (42, or typed as in f32:2.5), in:FILE, inout:FILE[:OUTPUT], out:TYPE:SHAPE:FILE, zeros:TYPE:SHAPE, null, "
    "local:BYTES, bytes:HEX, or bytes: before an array to pass it unchecked";

// Reads any file that the word names. `param` gives a plain number its type. Wrong syntax throws UsageError.
RunArgument parseRunArgument(const std::string& word, const pkaParamInfo_t& param);

}  // namespace pka::cli
