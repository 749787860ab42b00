// Finds out from a file which built-in indices one of its kernels reads.
#pragma once

#include "image/description.h"

namespace pka::cli {

// `symbol` and `format` are those of the image that a device has loaded. If that image does not say, as a cubin does
// not, another build of the kernel in the file may. Returns nothing if none does.
std::optional<image::IndexUse> findIndices(image::Bytes file, std::string_view symbol, std::string_view format);

}  // namespace pka::cli
