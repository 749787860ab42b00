// The passes that only AMD's targets need.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

void pairWaitsAcrossBranches(Compilation& compilation);
void lowerPrintfToHostCalls(Compilation& compilation);
void translateScopes(Compilation& compilation);
void makeAmdKernels(Compilation& compilation);
void linkRocmLibraries(Compilation& compilation);

// The version of the code object, and so of the ABI, that a processor's image has.
unsigned codeObjectVersionFor(std::string_view processor);

}  // namespace pka::compiler
