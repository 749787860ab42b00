// The passes that all targets share, in order.
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/bitcode.h"
#include "compiler/ir/kernel_facts.h"
#include "compiler/passes/flush_subnormals.h"
#include "compiler/passes/passes.h"
#include "compiler/ptx/lower.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

void simplifyLibrary(Compilation& compilation) {
  llvm::StripDebugInfo(compilation.module);
  // clang expects the host to read and write the library's tables. Every module would then get all of them.
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(compilation.module.globals())) {
    variable.setExternallyInitialized(false);
    if (variable.hasAppendingLinkage()) variable.eraseFromParent();
  }
  runLlvmPasses(compilation, "always-inline,globaldce,function(sroa,early-cse,simplifycfg)");
}

}  // namespace

void runCommonPasses(Compilation& compilation) {
  const bool isNvidia = compilation.request.target.family == Family::Nvidia;
  runPasses(compilation, {PKA_PASS(keepWhatKernelsUse), PKA_PASS(alignDynamicSharedMemory), PKA_PASS(limitRestrict),
                          PKA_PASS(defineUnsetValues), PKA_PASS(scopeAtomics)});
  if (!isNvidia) runPasses(compilation, {PKA_PASS(lowerInlinePtx)});
  runPasses(compilation, {PKA_PASS(defineArithmetic), PKA_PASS(describeKernels), PKA_PASS(callMathLibrary)});
  runPasses(compilation, {PKA_PASS(useFastMath)});
  if (!isNvidia && compilation.request.settings.flushSubnormals == Choice::Yes) {
    runPasses(compilation, {PKA_PASS(flushSubnormals)});
  }
  if (!isNvidia) runPasses(compilation, {PKA_PASS(lowerNvvmIntrinsics)});
  runPasses(compilation, {PKA_PASS(linkDeviceLibrary)});
}

void prepareDeviceLibrary(Compilation& compilation) {
  runPasses(compilation, {PKA_PASS(scopeAtomics), PKA_PASS(simplifyLibrary), PKA_PASS(callMathLibrary)});
  if (compilation.request.target.family != Family::Nvidia) runPasses(compilation, {PKA_PASS(lowerNvvmIntrinsics)});
}

void linkDeviceLibrary(Compilation& compilation) {
  linkWhatIsNeeded(compilation.module, compilerFile(concat(familyName(compilation.request.target.family), ".bc")));
}

void dropLineNumbers(Compilation& compilation) {
  if (!compilation.request.settings.debug) llvm::StripDebugInfo(compilation.module);
}

}  // namespace pka::compiler
