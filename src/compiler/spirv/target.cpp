#include "compiler/spirv/target.h"
namespace pka::compiler {
image::Image compileForSpirv(Compilation&) { throw MissingTool("not written yet"); }
}  // namespace pka::compiler
