// A host object holds scalar code for every kernel, which runs on any CPU of the architecture, and vector code for each
// instruction set where the kernel allows it. Both start from the same optimised code of one thread.
#include "compiler/host/target.h"

#include <llvm/Target/TargetMachine.h>

#include "compiler/host/check/check.h"
#include "compiler/host/passes.h"
#include "compiler/host/vector/vector_engine.h"
#include "compiler/ir/machine.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace host {
namespace {

void tidyFunctions(Compilation& compilation) {
  runLlvmPasses(compilation, "always-inline,globaldce,function(sroa,early-cse,simplifycfg)");
}

void optimiseEntries(Compilation& compilation) {
  runLlvmPasses(compilation,
                "function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),loop(indvars))");
}

// placeMeetingPoints must see where a polled value goes, though it was passed back by reference.
void promoteLocals(Compilation& compilation) { runLlvmPasses(compilation, "function(sroa)"); }

void prepareThreads(HostCompilation& compilation) {
  const bool optimise = compilation.processor.optimise;
  runPasses(compilation, {PKA_PASS(adaptToCLibrary), PKA_PASS(linkRuntimeRoutines), PKA_PASS(fixLayout),
                          PKA_PASS(adoptMachine), PKA_HOST_PASS(adaptToCpu), PKA_PASS(copyStructArguments)});
  if (compilation.request.target.isChecked()) runPasses(compilation, {PKA_PASS(addChecks)});
  if (optimise) runPasses(compilation, {PKA_PASS(tidyFunctions)});
  runPasses(compilation, {PKA_PASS(limitStackFrames)});
  if (optimise) runPasses(compilation, {PKA_PASS(inlineCalls), PKA_PASS(promoteLocals)});
  runPasses(compilation,
            {PKA_PASS(placeMeetingPoints), PKA_PASS(checkAfterMeeting), PKA_HOST_PASS(findPollingKernels)});
  if (optimise) runPasses(compilation, {PKA_PASS(optimiseThreads)});
  runPasses(compilation, {PKA_HOST_PASS(refuseWhatCLibraryLacks), PKA_HOST_PASS(placeSharedMemory)});
}

}  // namespace
}  // namespace host

image::Image compileForHost(Compilation& common) {
  using namespace host;
  const Processor processor = chooseProcessor(common.request);
  const auto machine = makeMachine(processor.triple, processor.name, processor.features, processor.optimise);
  runCommonPasses(common);
  HostCompilation compilation{common, processor, std::vector<KernelCode>(common.kernels.size())};
  compilation.machine = machine.get();
  prepareThreads(compilation);

  VectorEngine vectors(compilation);
  runPasses(compilation, {PKA_PASS(dropLineNumbers), PKA_HOST_PASS(addScalarEntries)});
  if (processor.optimise) runPasses(compilation, {PKA_PASS(optimiseEntries)});
  const Arguments vectorObjects = vectors.finish(compilation);
  runPasses(compilation, {PKA_PASS(keepRoundedProductsApart), PKA_HOST_PASS(addRecords)});
  return readImageFile(linkHostObject(compilation, Arguments{emitObject(compilation)} + vectorObjects));
}

}  // namespace pka::compiler
