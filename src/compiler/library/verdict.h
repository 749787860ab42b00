// What a step of a state machine tells a thread. The compiler and the device library both include this.
#pragma once

namespace pka::compiler {

enum class Verdict : unsigned { Wait, GoOn, AllHaveExited };

}  // namespace pka::compiler
