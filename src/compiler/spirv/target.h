// SPIR-V for OpenCL and Level Zero.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

image::Image compileForSpirv(Compilation& compilation);

}  // namespace pka::compiler
