#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

image::Image compileForNvidia(Compilation& compilation);

}  // namespace pka::compiler
