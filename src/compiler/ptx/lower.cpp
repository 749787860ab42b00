#include "compiler/ptx/lower.h"
namespace pka::compiler {
void lowerInlinePtx(Compilation&) {}
}  // namespace pka::compiler
