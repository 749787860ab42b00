// What a kernel's source says and its compiled code does not. The front end attaches it to the kernel's function, and
// the bundle stores it, so that the runtime can check launches equally well on every target.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/compilation.h"

namespace llvm {
class Function;
}

namespace pka::compiler {

struct DeclaredParameter {
  std::string name;
  std::string type;  // as the demangler spells it: "float const*"
  image::ParamKind kind = image::ParamKind::Bytes;
  bool isStruct = false;
};

void attachParameters(llvm::Function& kernel, const std::vector<DeclaredParameter>& parameters);
std::vector<DeclaredParameter> parametersOf(const llvm::Function& kernel);

// A pass that fills Compilation::kernels. It goes after inline PTX is lowered, and before NVVM's intrinsics are.
void describeKernels(Compilation& compilation);

// Adds what Compilation::kernels knows to the description that was read from the compiled code.
void completeDescription(image::Description& description, const std::vector<image::Kernel>& declared);

}  // namespace pka::compiler
