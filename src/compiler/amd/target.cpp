// An HSACO for one of AMD's processors, or for a generic target that stands for several.
#include "compiler/amd/target.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/amd/passes.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/machine.h"
#include "compiler/passes/passes.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

// "gfx90a:xnack-" has the feature "-xnack".
std::string featuresOf(llvm::StringRef target) {
  Arguments features;
  for (const llvm::StringRef feature : llvm::drop_begin(llvm::split(target, ':'))) {
    if (!llvm::is_contained({"xnack+", "xnack-", "sramecc+", "sramecc-"}, feature)) {
      throw Refusal(concat("unknown feature '", feature.str(), "'; AMD's targets take xnack and sramecc, with + or -"));
    }
    features.push_back(feature.back() + feature.drop_back().str());
  }
  return join(features, ",");
}

void optimise(Compilation& compilation) { runLlvmPasses(compilation, "default<O3>"); }

void refuseUndefined(Compilation& compilation) {
  refuseUndefinedSymbols(compilation, [](std::string_view) { return false; });
}

}  // namespace

// The oldest that can describe the processor, since ROCm 5.2 takes nothing after version 4. Processors that need a
// later ROCm anyway get version 5, whose kernels read their launch's shape faster.
unsigned codeObjectVersionFor(std::string_view processor) {
  if (processor.ends_with("-generic")) return 6;
  const auto isIn = [&](std::string_view series) { return processor.starts_with(series); };
  return std::ranges::any_of(std::array{"gfx94", "gfx95", "gfx11", "gfx12"}, isIn) ? 5 : 4;
}

image::Image compileForAmd(Compilation& compilation) {
  const std::string& target = compilation.request.target.name;
  const std::string processor = target.substr(0, target.find(':'));
  const auto machine = makeMachine("amdgcn-amd-amdhsa", processor, featuresOf(target));
  compilation.module.setModuleFlag(llvm::Module::Error, "amdhsa_code_object_version",
                                   100 * codeObjectVersionFor(processor));

  runCommonPasses(compilation);
  compilation.machine = machine.get();
  runPasses(compilation,
            {PKA_PASS(pairWaitsAcrossBranches), PKA_PASS(lowerPrintfToHostCalls), PKA_PASS(translateScopes),
             PKA_PASS(fixLayout), PKA_PASS(makeAmdKernels), PKA_PASS(assignAddressSpaces), PKA_PASS(linkRocmLibraries),
             PKA_PASS(adoptMachine), PKA_PASS(optimise), PKA_PASS(refuseUndefined), PKA_PASS(dropLineNumbers)});
  const std::string hsaco = compilation.request.output + ".hsaco";
  runLlvmTool("ld.lld", {"-shared", "--no-undefined", "--threads=1", "-o", hsaco, emitObject(compilation)});

  image::Image compiled = readImageFile(hsaco);
  // What the kernel sees as warpSize, whatever the width of the wavefront.
  for (image::Kernel& kernel : compiled.description.kernels) kernel.requirements.subGroupSize = kWarpSize;
  return compiled;
}

}  // namespace pka::compiler
