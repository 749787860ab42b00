// The passes that only NVIDIA's targets need.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

void packPrintfArguments(Compilation& compilation);
void passStructsByAddress(Compilation& compilation);
void copyChangedKernelStructs(Compilation& compilation);  // after optimising, which finds out what is only read
void chooseSubnormals(Compilation& compilation);
void simplifyPowers(Compilation& compilation);  // before libdevice is linked
void alignLocalArrays(Compilation& compilation);
void unrollLoopsOverLocalArrays(llvm::PassBuilder& builder);
void refuseCircularVariables(Compilation& compilation);
void spellOutAtomics(Compilation& compilation);
void findReadOnlyParameters(Compilation& compilation);
void keepDivisionsNarrow(Compilation& compilation);  // after optimising, which it would hinder
void repeatLoopsOnTrue(Compilation& compilation);    // after optimising, which would undo it

}  // namespace pka::compiler
