#pragma once
#include "support/environment.h"
namespace pka::environment {
inline constexpr Variable kCompileCache{"PKA_COMPILE_CACHE", ""};
inline constexpr Variable kCompileCacheLimit{"PKA_COMPILE_CACHE_LIMIT", ""};
}  // namespace pka::environment
