#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

void flushSubnormals(Compilation& compilation);

}  // namespace pka::compiler
