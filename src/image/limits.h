// Bounds on what an image may hold or claim. docs/images.md lists them.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/error.h"

namespace pka::image {

struct Limit {
  std::uint64_t most;
  std::string_view counted;

  void check(std::uint64_t value) const {
    if (value > most) fail(PKA_ERROR_INVALID_IMAGE, "too many ", counted, ": ", value, ", and the limit is ", most);
  }
};

inline constexpr Limit kImageBytes{std::uint64_t{4} << 30, "bytes in an unpacked image"};
inline constexpr Limit kFileBytes{std::uint64_t{16} << 30, "bytes in a file"};
inline constexpr Limit kSymbolBytes{4 << 20, "bytes in a symbol"};
inline constexpr Limit kImages{1024, "images of the same kernels"};
inline constexpr Limit kFileImages{1 << 20, "images in a file"};
inline constexpr Limit kSymbols{1 << 20, "kernels or variables in an image"};
inline constexpr Limit kParams{1 << 15, "parameters in a kernel"};
inline constexpr Limit kImageParams{1 << 22, "parameters in an image"};
inline constexpr Limit kParamBytes{1 << 20, "bytes in a parameter"};
inline constexpr Limit kAliases{256, "aliases for a kernel"};
inline constexpr Limit kNesting{256, "levels of nesting"};

}  // namespace pka::image
