// Adds to a kernel's parameters the types that its C++ symbol, or its OpenCL C metadata, spells out.
#pragma once

#include "image/description.h"

namespace pka::image {

// Replaces the parameter's type with one that is spelled as c++filt does.
void setType(Param& param, std::string_view spelling);
// Adds a type as OpenCL C spells it. An unknown name is ignored, because it may be a typedef of anything.
void addOpenClType(Param& param, std::string_view spelling);
// Adds the types in `sourceSymbol` to the kernel's `signature`, if they can be read with certainty.
void addTypesFromSymbol(Kernel& kernel);

}  // namespace pka::image
