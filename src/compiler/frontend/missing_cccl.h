#pragma once

#include "compiler/frontend/hooks.h"

namespace pka::compiler {

// Says what to install if a source includes Thrust, CUB or libcu++, and they are missing or too new.
void explainMissingCccl(clang::Preprocessor& preprocessor);

}  // namespace pka::compiler
