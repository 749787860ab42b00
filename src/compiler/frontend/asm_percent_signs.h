#pragma once

#include "compiler/frontend/hooks.h"

namespace pka::compiler {

// Lets inline PTX name a register as %laneid, as well as %%laneid.
TokenWatcher makePercentSignDoubler(clang::Preprocessor& preprocessor);

}  // namespace pka::compiler
