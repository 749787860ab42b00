// Makes a module's variable available as a buffer. This is in transfer/ and not in launch/, because finding the
// variable's address may need a copy.
#pragma once

#include "core/launch/module.h"

namespace pka {

// The new buffer keeps the module's code loaded.
Handle createVariableBuffer(Module& module, std::string_view name);

}  // namespace pka
