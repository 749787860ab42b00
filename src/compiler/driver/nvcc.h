// `--compiler nvcc`: NVIDIA's own compiler for the NVIDIA targets.
#pragma once

#include "compiler/driver/build.h"

namespace pka::compiler {

// nvcc cannot link PTX, so it gets all the sources as one translation unit.
TargetResult compileWithNvcc(const Build& build, const Target& target);

// nvcc and clang mangle static kernels, and those in anonymous namespaces, differently. This gives every image the
// first one's symbols.
void unifySymbols(std::vector<image::PackInput>& images);

}  // namespace pka::compiler
