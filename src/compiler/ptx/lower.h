#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

void lowerInlinePtx(Compilation& compilation);

}  // namespace pka::compiler
