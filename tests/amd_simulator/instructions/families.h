// The families of instructions. Each returns an empty Action for an instruction that is not its own, and throws
// KernelError for one that it cannot run.
#pragma once

#include <functional>

#include "amd_simulator/instructions/syntax.h"

namespace pka::amd_simulator {

using Action = std::function<void(Wave&)>;

Action decodeArithmetic(Syntax& syntax);
Action decodeControl(Syntax& syntax);
Action decodeHardwareState(Syntax& syntax);
Action decodeLaneExchange(Syntax& syntax);
Action decodeMemory(Syntax& syntax);

}  // namespace pka::amd_simulator
