// The passes that only NVIDIA's targets need.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

void packPrintfArguments(Compilation& compilation);
void passStructsByAddress(Compilation& compilation);
void copyChangedKernelStructs(Compilation& compilation);  // after optimising, which finds out what is only read
void chooseSubnormals(Compilation& compilation);
void alignLocalArrays(Compilation& compilation);
void refuseCircularVariables(Compilation& compilation);
void spellOutAtomics(Compilation& compilation);

}  // namespace pka::compiler
