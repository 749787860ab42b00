// Takes a result from the cache, or else runs the compiler and stores it.
#pragma once

#include "compiler/run_time/compiler_process.h"

namespace pka::compiler {

Compiled compileWithCache(Request request, bool usesCache, const WhileWaiting& whileWaiting);

}  // namespace pka::compiler
