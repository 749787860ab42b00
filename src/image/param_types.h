// Adds to a kernel's parameters the types that its C++ symbol, or its OpenCL C metadata, spells out.
#pragma once

#include "image/description.h"

namespace pka::image {

// For a spelling in OpenCL C, in which an unknown name may be a typedef of anything.
void addOpenClType(Param& param, std::string_view spelling);
// From the symbol of a function that is known to have these parameters.
void addTypesOfFunction(std::vector<Param>& params, std::string_view symbol);
// Fills in the caller's signature from `sourceSymbol`, where that can be read with certainty.
void addTypesFromSymbol(Kernel& kernel);

}  // namespace pka::image
