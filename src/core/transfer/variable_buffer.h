// Makes a module's variable available as a buffer. This is here, and not in launch/, because finding it may take a
// copy.
#pragma once

#include "core/launch/module.h"

namespace pka {

// The new buffer keeps the module's code loaded.
Handle createVariableBuffer(Module& module, std::string_view name);

}  // namespace pka
