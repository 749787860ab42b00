#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

image::Image compileForAmd(Compilation& compilation);

}  // namespace pka::compiler
