// Expressions that nvcc accepts and C++ does not.
#pragma once

#include "compiler/frontend/hooks.h"

namespace pka::compiler {

// Lets ::warpSize and the like name what is in the namespace pka::fallback.
TokenWatcher makeGlobalNameSupplier(clang::Sema& sema);

// Lets a `const float` be used in constant expressions.
TokenWatcher makeFloatPromoter(clang::Sema& sema);

// clang allows `pointer > 0` only in a mode for debuggers, which also allows mistakes such as `pointer > 5`. So a
// source is read in that mode only after an attempt without it has stopped at such a comparison.
bool needsLaxComparisons(const clang::CompilerInstance& failed);

}  // namespace pka::compiler
