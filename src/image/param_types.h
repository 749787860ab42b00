// Adds to a kernel's parameters the types that its C++ symbol, or its OpenCL C metadata, spells out.
#pragma once

#include "image/description.h"

namespace pka::image {

// Adds a type as OpenCL C spells it. An unknown name is ignored, because it may be a typedef of anything.
void addOpenClType(Param& param, std::string_view spelling);
// Adds the types from the symbol of a function that is known to have exactly these parameters.
void addTypesOfFunction(std::vector<Param>& params, std::string_view symbol);
// Adds the types in `sourceSymbol` to the kernel's `signature`, if they can be read with certainty.
void addTypesFromSymbol(Kernel& kernel);

}  // namespace pka::image
