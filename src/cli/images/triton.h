// Reads the JSON file that Triton writes beside a compiled kernel.
#pragma once

#include "image/description.h"

namespace pka::cli {

bool isJsonObject(image::Bytes file);

// Updates the kernel that the JSON names: sets its block and its shared memory, and has pka pass null for the unused
// scratch pointers that Triton appends to its parameters.
void applyTritonMetadata(image::Description& description, image::Bytes file);

}  // namespace pka::cli
