// Decides which of the images given to `pack` are builds of the same kernels.
#pragma once

#include <span>

#include "image/pack.h"

namespace pka::image {

// On entry an image's unit counts within its own file; the images of a file come together and have the same origin.
// Afterwards it counts within the bundle, and namesakes are marked.
void assignUnits(std::span<PackInput> inputs);

}  // namespace pka::image
