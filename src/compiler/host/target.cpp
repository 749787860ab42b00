#include "compiler/host/target.h"
namespace pka::compiler {
image::Image compileForHost(Compilation&) { throw MissingTool("not written yet"); }
}  // namespace pka::compiler
