// Loads the kernels of `pka check` and `pka bench`. They come from built_in.cu, and are installed beside the plugins.
#pragma once

#include <pka/pka.hpp>

namespace pka::cli {

Module loadBuiltInKernels(Device device);

// One line for each of pka's own bundles that this installation lacks, with what does not work without it.
std::string describeMissingKernels();

}  // namespace pka::cli
