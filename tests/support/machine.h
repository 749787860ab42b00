// What the device under test, the build and the machine offer.
#pragma once

#include <string>
#include <vector>

#include "support/objects.h"

namespace pka::test {

// Whether the device under test loads a PKA_FORMAT_*, and has an architecture that starts so.
bool takes(uint32_t format, const char* architecture = "");
// Whether there was a compiler for this file of tests/kernels.
bool wasBuilt(const std::string& file);
// Whether PKA_TEST_FULL_SIZE asks for the sizes that would take too long without a real GPU.
bool fullSize();
// It makes each kernel wait for whatever holds up any other stream, with or without pka.
bool underComputeSanitizer();
// Another device of the same backend, or null.
pkaDevice_t secondDevice();
// That, and a device of another backend, where there are such.
std::vector<pkaDevice_t> otherDevices();

}  // namespace pka::test

// CI refuses this skip, since it installs every compiler.
#define SKIP_UNLESS_BUILT(file) SKIP_UNLESS(wasBuilt(file), std::string("no compiler was there to build ") + (file))
