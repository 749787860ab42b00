// The controls of the stand-in driver that STAND_IN_LIBRARY names.
#pragma once

#include <string>

#include "drivers/stand_in.h"

namespace pka::test {

// Null on a real driver.
const stand_in::Control* standIn();
// Counts the stand-in's objects, for a comparison that prints well. Empty on a real driver.
std::string describeLiveObjects();

}  // namespace pka::test
