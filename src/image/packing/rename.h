// Changes kernels' symbols in the code itself, which is the only way to change the names that a vendor's profiler
// shows.
#pragma once

#include "image/container.h"

namespace pka::image {

// In PTX and SPIR-V, renames each kernel that has aliases to its first alias, as far as the format allows. Characters
// other than letters, digits and _ become _, and a name that is already taken gets a _ at its end.
void renameEntries(Image& image);

}  // namespace pka::image
