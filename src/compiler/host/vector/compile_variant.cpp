#include "compiler/host/vector/compile_variant.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/host/passes.h"
#include "compiler/host/vector/lock_step.h"
#include "compiler/host/vector/prefetch.h"
#include "compiler/host/vector/prepare.h"
#include "compiler/host/vector/primitives.h"
#include "compiler/host/vector/vector_entry.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/machine.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

struct InstructionSet {
  const char* name;
  const char* processor;
  const char* features;  // beyond the processor's
  const char* tuning;    // on x86-64, one that LLVM uses gathers for
};

InstructionSet instructionSetOf(const Variant& variant) {
  if (variant.isNeon()) return {"neon", "generic", "+neon,+lse,+fullfp16", "neoverse-v2"};
  if (variant.isAvx512()) return {"avx512", "x86-64-v4", "+prfchw", "icelake-server"};
  return {"avx2", "x86-64-v3", "+avx2", "skylake"};
}

// ".avx2.rows16"
std::string suffixOf(const Variant& variant) {
  constexpr std::array kShapes{"", ".rows16", ".rows8", ".row", ".any"};
  return concat('.', instructionSetOf(variant).name, kShapes.at(static_cast<std::size_t>(variant.shape)));
}

struct VariantCompilation : Compilation {
  VariantJob& job;
  // Both in the order of the job's kernels.
  std::vector<llvm::Function*> functions;
  std::vector<std::uint64_t> localBytes;
};

template <void (*Run)(VariantCompilation&)>
void runOnVariant(Compilation& compilation) {
  Run(static_cast<VariantCompilation&>(compilation));
}
#define PKA_VARIANT_PASS(function) {#function, runOnVariant<function>}

// Everything else is in the object with the scalar code.
void keepOnlyChosenKernels(VariantCompilation& compilation) {
  for (const VectorKernel& kernel : compilation.job.kernels) {
    compilation.functions.push_back(compilation.module.getFunction(kernel.symbol));
  }
  const FunctionSet kept(llvm::from_range, compilation.functions);
  for (llvm::Function& function : compilation.module) {
    if (!function.isDeclaration() && !kept.contains(&function)) function.deleteBody();
  }
  for (llvm::GlobalVariable& variable : compilation.module.globals()) {
    if (variable.isDeclaration()) continue;
    variable.setInitializer(nullptr);
    if (variable.hasDefaultVisibility()) variable.setVisibility(llvm::GlobalValue::ProtectedVisibility);
  }
}

void useKnownSizes(llvm::Function& kernel, const Variant& variant) {
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(kernel)) {
    const auto replaceBy = [&](unsigned value) {
      replaceInstruction(*call, llvm::ConstantInt::get(call->getType(), value));
    };
    const bool isOneRow = variant.shape == dialect::HostBlockShape::OneRow;
    if (variant.rowLanes() != kWarpSize && axisOf(*call, "__pka_block_size") == 0) {
      replaceBy(variant.rowLanes());
    } else if (isOneRow && axisOf(*call, "__pka_block_size") > 0) {
      replaceBy(1);
    } else if (isOneRow && axisOf(*call, "__pka_thread_index") > 0) {
      replaceBy(0);
    }
  }
}

void prepareKernels(VariantCompilation& compilation) {
  inlineMath(compilation, compilation.job.variant, compilation.functions);
  for (auto [kernel, function] : llvm::zip_equal(compilation.job.kernels, compilation.functions)) {
    if (assumeSmallGrid(*function)) kernel.flags |= dialect::kHostVectorsNeedSmallGrid;
    compilation.localBytes.push_back(placeLocalArrays(*function));
    expandCopies(*function);
    useKnownSizes(*function, compilation.job.variant);
  }
}

// Afterwards all branches have at most two ways, and every loop has one way in and one latch. A block with several
// predecessors is entered only by unconditional branches, and a value leaves a loop only through a phi.
void normaliseControlFlow(VariantCompilation& compilation) {
  runLlvmPasses(compilation, "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,lower-switch)");
  for (llvm::Function* function : compilation.functions) continueAfterFaults(*function);
  runLlvmPasses(compilation, "function(fix-irreducible,loop-simplify,break-crit-edges,lcssa)");
}

void widenKernel(VectorKernel& kernel, llvm::Function& function, const Variant& variant, std::uint64_t localBytes) {
  const BlockOrder order(function);
  addPrefetches(order);
  const Divergence divergence(order, variant);
  kernel.whyNot = findUnsafeWait(order, divergence);
  if (!kernel.whyNot.empty()) return;
  const auto [entry, frameBytes] = buildVectorEntry(function, variant, order, divergence, localBytes);
  entry->setName(kernel.symbol + suffixOf(variant));
  entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
  entry->setVisibility(llvm::GlobalValue::HiddenVisibility);
  entry->addFnAttr("tune-cpu", instructionSetOf(variant).tuning);
  entry->addFnAttr("prefer-vector-width", "512");
  entry->addFnAttr("min-legal-vector-width", "512");
  kernel.code = {entry->getName().str(), variant.instructionSet, variant.shape, frameBytes};
}

void widenKernels(VariantCompilation& compilation) {
  for (auto [kernel, function, localBytes] :
       llvm::zip_equal(compilation.job.kernels, compilation.functions, compilation.localBytes)) {
    widenKernel(kernel, *function, compilation.job.variant, localBytes);
    function->deleteBody();
  }
  llvm::StripDebugInfo(compilation.module);
}

void optimiseVectors(Compilation& compilation) {
  runLlvmPasses(compilation,
                "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,"
                "loop-mssa(licm),early-cse<memssa>,adce),globaldce");
}

// The user's other features, such as those of -march=native, hold for vector code too.
std::string featuresFor(const InstructionSet& set, const Processor& processor) {
  llvm::SmallVector<llvm::StringRef> features{set.features};
  llvm::StringRef(processor.features).split(features, ',', -1, false);
  llvm::erase_if(features, [](llvm::StringRef feature) { return !feature.starts_with('+'); });
  return llvm::join(features, ",");
}

}  // namespace

VariantJob compileVariant(VariantJob job, Request request, const Processor& processor, const std::string& bitcode) {
  request.output += suffixOf(job.variant);
  request.target.name += suffixOf(job.variant);
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = llvm::cantFail(llvm::parseBitcodeFile({bitcode, "kernels"}, context));
  const InstructionSet set = instructionSetOf(job.variant);
  const auto machine = makeMachine(processor.triple, set.processor, featuresFor(set, processor));
  VariantCompilation compilation{{request, *module, machine.get()}, job};
  runPasses(compilation,
            {PKA_VARIANT_PASS(keepOnlyChosenKernels), PKA_VARIANT_PASS(prepareKernels), PKA_PASS(adoptMachine),
             PKA_VARIANT_PASS(normaliseControlFlow), PKA_VARIANT_PASS(widenKernels), PKA_PASS(optimiseVectors),
             PKA_PASS(keepRoundedProductsApart)});
  job.object = emitObject(compilation);
  return job;
}

}  // namespace pka::compiler::host
