// The target for CPUs. docs/backends/host.md describes what it makes.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

image::Image compileForHost(Compilation& compilation);

}  // namespace pka::compiler
