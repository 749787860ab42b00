#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

image::Image compileForHost(Compilation& compilation);

}  // namespace pka::compiler
