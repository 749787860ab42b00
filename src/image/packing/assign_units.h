// Decides which of the images given to `pack` are builds of the same kernels.
#pragma once

#include <span>

#include "image/pack.h"

namespace pka::image {

// Renumbers each image's unit. On entry the number counts within the image's own file, and the images of one file must
// be adjacent and have the same origin. Afterwards it counts within the bundle, and different kernels that share a
// symbol have a unit suffix (see units.h).
void assignUnits(std::span<PackInput> inputs);

}  // namespace pka::image
