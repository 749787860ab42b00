// Which of a command line's flags each compiler gets.
#pragma once

#include "cli/cc/invocation.h"

namespace pka::cli::cc {

// The targets and the settings for CUDA sources. It names no source yet.
compiler::Build planCudaBuild(const Invocation& invocation);

// For the host's own compiler, which compiles C and C++ sources.
Arguments flagsForHostCompiler(const Invocation& invocation, Language language);

}  // namespace pka::cli::cc
