#include "compiler/spirv/target.h"

#include <llvm/Target/TargetMachine.h>

#include "compiler/ir/errors.h"
#include "compiler/ir/machine.h"
#include "compiler/passes/passes.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/module_writer.h"
#include "compiler/spirv/passes.h"
#include "image/spirv_conventions.h"
#include "support/text.h"

namespace pka::compiler {
namespace spirv {
namespace {

using namespace llvm;

constexpr const char* kSourceSymbol = "pka-source-symbol";

// A name must fit in one instruction.
void shortenNames(Compilation& compilation) {
  constexpr std::size_t kLongestName = 128 << 10;
  unsigned count = 0;
  for (Function* kernel : kernelsOf(compilation.module)) {
    if (kernel->getName().size() <= kLongestName) continue;
    kernel->addFnAttr(kSourceSymbol, kernel->getName());
    kernel->setName("pka_long_name_" + Twine(count++));
  }
}

void inferAddressSpaces(Compilation& compilation) {
  runLlvmPasses(compilation, "function(sroa,infer-address-spaces,early-cse)");
}

// Drivers may refuse a loop that has several entries.
void simplifyControlFlow(Compilation& compilation) {
  runLlvmPasses(compilation, "function(instsimplify,adce,lower-switch,unreachableblockelim,fix-irreducible)");
}

void refuseUndefined(Compilation& compilation) {
  refuseUndefinedSymbols(compilation, [](std::string_view name) {
    return name == "printf" || (name.starts_with("__pka_") && !name.starts_with("__pka_nvvm_"));
  });
}

// Zero if the kernel's limit is the device's.
std::uint32_t mostThreadsOf(Function& kernel) {
  constexpr std::uint64_t kMoreThanAnyDevice = 16384;
  std::uint64_t localBytes = 1;
  for (const AllocaInst* variable : instructionsOf<AllocaInst>(kernel)) localBytes += sizeOf(*variable);
  std::uint64_t threads = image::kMostLocalBytesOfSpirvBlock / localBytes;
  if (threads == 0) {
    refuse(kernel, concat(sourceName(kernel), " has ", localBytes - 1, " bytes of local variables, and SPIR-V allows ",
                          image::kMostLocalBytesOfSpirvBlock, " for a whole block; pass it a buffer instead"));
  }
  if (kernel.hasFnAttribute(kUsesSubGroups)) threads = std::min<std::uint64_t>(threads, kMostThreadsWithWarps);
  return threads < kMoreThanAnyDevice ? static_cast<std::uint32_t>(threads) : 0;
}

// Adds what the SPIR-V does not say.
void describe(image::Kernel& kernel, Function& function) {
  if (function.hasFnAttribute(kSourceSymbol))
    kernel.sourceSymbol = function.getFnAttribute(kSourceSymbol).getValueAsString();
  kernel.requirements.maxThreads = mostThreadsOf(function);
  std::uint64_t sharedBytes = 0;
  for (const GlobalVariable* variable : sharedVariablesOf(function)) {
    if (!variable->isDeclaration()) sharedBytes += sizeOf(*variable);
  }
  kernel.requirements.staticSharedBytes = static_cast<std::uint32_t>(std::min<std::uint64_t>(sharedBytes, UINT32_MAX));
  if (!kernel.params.empty() && kernel.params.back().kind == image::ParamKind::Local) {
    kernel.signature.pop_back();
    kernel.sources.back() = {.from = image::ParamSource::From::SharedMemory};
  }
  using enum image::ParamSource::From;
  for (const auto& [attribute, from] : {std::pair(kReports, Reports), std::pair(kGridCounter, GridCounter)}) {
    if (!function.hasFnAttribute(attribute)) continue;
    kernel.signature.pop_back();
    kernel.sources[kernel.signature.size()] = {.from = from};
  }
}

}  // namespace
}  // namespace spirv

image::Image compileForSpirv(Compilation& compilation) {
  using namespace spirv;
  // The IR keeps NVPTX's data layout, and that machine tells the optimiser about address spaces and divergence.
  const std::unique_ptr<llvm::TargetMachine> model = makeMachine("nvptx64-nvidia-cuda", "sm_70", "");
  compilation.machine = model.get();
  runCommonPasses(compilation);
  runPasses(compilation, {
                             PKA_PASS(shortenNames),
                             PKA_PASS(resolveFunctionPointers),
                             PKA_PASS(inlineEverything),
                             PKA_PASS(placeMeetingPoints),
                             PKA_PASS(optimise),
                             PKA_PASS(refuseUndefined),
                             PKA_PASS(dropHints),
                             PKA_PASS(answerPointerQueries),
                             PKA_PASS(addGridCounter),
                             PKA_PASS(addReports),
                             PKA_PASS(adaptParameters),
                             PKA_PASS(assignAddressSpaces),
                             PKA_PASS(inferAddressSpaces),
                             PKA_PASS(adaptCooperation),
                             PKA_PASS(inlineLibraryCalls),
                             PKA_PASS(assignAddressSpaces),
                             PKA_PASS(inferAddressSpaces),
                             PKA_PASS(dropHints),
                             PKA_PASS(deferInitialValues),
                             PKA_PASS(expandMemoryFunctions),
                             PKA_PASS(expandAtomics),
                             PKA_PASS(expandOverflowChecks),
                             PKA_PASS(expandFloatPairs),
                             PKA_PASS(splitAggregates),
                             PKA_PASS(fuseMultiplyAdd),
                             PKA_PASS(expandFloatIntrinsics),
                             PKA_PASS(expandWideArithmetic),
                             PKA_PASS(expandIntegerIntrinsics),
                             PKA_PASS(splitIntegers),
                             PKA_PASS(simplifyControlFlow),
                             PKA_PASS(guardLoops),
                             PKA_PASS(separateSharedVariables),
                             PKA_PASS(addLocators),
                         });
  compilation.machine = nullptr;
  const std::vector<std::uint32_t> words = writeModule(compilation.module);
  image::Image compiled = readImage({reinterpret_cast<const char*>(words.data()), words.size() * sizeof words[0]});
  for (image::Kernel& kernel : compiled.description.kernels)
    describe(kernel, *compilation.module.getFunction(kernel.symbol));
  return compiled;
}

}  // namespace pka::compiler
