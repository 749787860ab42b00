// Translates build options in ptxas's syntax to options for the driver's PTX compiler.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <string_view>
#include <vector>

namespace pka::vendor {

struct JitOptions {
  std::vector<CUjit_option> keys;
  std::vector<void*> values;

  // The last value for a key wins.
  void set(CUjit_option key, std::uintptr_t value);
};

// Throws PKA_ERROR_NOT_SUPPORTED for an option or value that the driver has no counterpart for.
JitOptions parseJitOptions(std::string_view text);

}  // namespace pka::vendor
