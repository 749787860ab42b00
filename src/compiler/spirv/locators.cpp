// Not every driver can look a variable up. So each variable gets a hidden kernel that stores its address.
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void addLocators(Compilation& compilation) {
  Module& module = compilation.module;
  for (GlobalVariable& variable : module.globals()) {
    if (!isExported(variable)) continue;
    Instruction* end = addHiddenKernel(module, "__pka_locate_" + Twine(sizeOf(variable)) + "_" + variable.getName(),
                                       {PointerType::get(module.getContext(), kGlobal)});
    IRBuilder<> builder(end);
    builder.CreateStore(builder.CreatePtrToInt(&variable, builder.getInt64Ty()), end->getFunction()->getArg(0));
  }
}

}  // namespace pka::compiler::spirv
