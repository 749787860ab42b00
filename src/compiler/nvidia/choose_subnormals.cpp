// As with nvcc, --use_fast_math also treats subnormal floats as zero, which spares the hardware's approximate functions
// the scaling that they otherwise need. LLVM reads that choice from an attribute, and libdevice from the module's
// flags.
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {
namespace {

void useFlushingIntrinsics(llvm::Module& module) {
  using namespace llvm::Intrinsic;
  constexpr std::pair<ID, ID> kForms[] = {
      {nvvm_cos_approx_f, nvvm_cos_approx_ftz_f},     {nvvm_sin_approx_f, nvvm_sin_approx_ftz_f},
      {nvvm_ex2_approx, nvvm_ex2_approx_ftz},         {nvvm_lg2_approx_f, nvvm_lg2_approx_ftz_f},
      {nvvm_rsqrt_approx_f, nvvm_rsqrt_approx_ftz_f}, {nvvm_div_approx_f, nvvm_div_approx_ftz_f}};
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(module)) {
    for (const auto& [plain, flushing] : kForms) {
      if (call->getIntrinsicID() != plain || !call->getType()->isFloatTy()) continue;
      const llvm::SmallVector<llvm::Value*> arguments(call->args());
      replaceInstruction(*call, llvm::IRBuilder<>(call).CreateIntrinsic(call->getType(), flushing, arguments));
      break;
    }
  }
}

}  // namespace

void chooseSubnormals(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  const Settings& settings = compilation.request.settings;
  const bool flush = settings.holds(settings.flushSubnormals);
  module.setModuleFlag(llvm::Module::Override, "nvvm-reflect-ftz", flush ? 1U : 0U);
  module.setModuleFlag(llvm::Module::Override, "nvvm-reflect-prec-sqrt",
                       settings.holds(settings.approximateRoots) ? 0U : 1U);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr("denormal-fp-math-f32", flush ? "preserve-sign,preserve-sign" : "ieee,ieee");
  }
  if (flush) useFlushingIntrinsics(module);
}

}  // namespace pka::compiler
