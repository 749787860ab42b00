// Loads the kernels of `pka check` and `pka bench`. They come from built_in.cu, and are installed beside the plugins.
#pragma once

#include <pka/pka.hpp>

namespace pka::cli {

Module loadBuiltInKernels(Device device);

}  // namespace pka::cli
