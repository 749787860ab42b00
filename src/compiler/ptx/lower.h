// Inline PTX on the targets other than NVIDIA.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

// Replaces every asm statement with IR and calls of the device library, or refuses it at the user's line. It goes
// before defineArithmetic, which gives the shifts and divisions in that IR their meaning.
void lowerInlinePtx(Compilation& compilation);

}  // namespace pka::compiler
