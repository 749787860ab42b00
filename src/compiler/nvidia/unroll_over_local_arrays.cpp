// A local array lives in registers only if every index is a constant, and otherwise in slow memory. LLVM's limit on
// unrolling takes no account of that for PTX, so a loop whose counter indexes a small local array gets a higher one.
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/nvidia/passes.h"

namespace pka::compiler {
namespace {

constexpr std::uint64_t kMostArrayBytes = 512;  // half of a thread's registers
constexpr std::uint64_t kMostUnrolledInstructions = 2000;

// Whether the instruction reaches a small local array, at an offset that only the counters of loops decide.
bool stepsThroughLocalArray(llvm::Instruction& instruction, const llvm::Loop& loop, llvm::ScalarEvolution& evolution) {
  llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
  const auto* array =
      address != nullptr ? llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address)) : nullptr;
  if (array == nullptr) return false;
  const std::optional<llvm::TypeSize> bytes = array->getAllocationSize(array->getDataLayout());
  const llvm::SCEV* offset = evolution.removePointerBase(evolution.getSCEV(address));
  return bytes && *bytes <= kMostArrayBytes && !evolution.isLoopInvariant(offset, &loop) &&
         !llvm::SCEVExprContains(offset, llvm::IsaPred<llvm::SCEVUnknown>);
}

struct AskForUnrolling : llvm::PassInfoMixin<AskForUnrolling> {
  static llvm::PreservedAnalyses run(llvm::Loop& loop, llvm::LoopAnalysisManager& /*analyses*/,
                                     llvm::LoopStandardAnalysisResults& results, llvm::LPMUpdater& /*updater*/) {
    const std::uint64_t trips = results.SE.getSmallConstantTripCount(&loop);
    if (trips == 0 || llvm::hasUnrollTransformation(&loop) != llvm::TM_Unspecified)
      return llvm::PreservedAnalyses::all();
    std::uint64_t instructions = 0;
    bool gains = false;
    for (llvm::BasicBlock* block : loop.blocks()) {
      instructions += block->size();
      for (llvm::Instruction& instruction : *block)
        gains = gains || stepsThroughLocalArray(instruction, loop, results.SE);
    }
    if (gains && trips * instructions <= kMostUnrolledInstructions) {
      llvm::addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", static_cast<unsigned>(trips));
    }
    return llvm::PreservedAnalyses::all();
  }
};

}  // namespace

void unrollLoopsOverLocalArrays(llvm::PassBuilder& builder) {
  builder.registerLateLoopOptimizationsEPCallback(
      [](llvm::LoopPassManager& passes, llvm::OptimizationLevel /*level*/) { passes.addPass(AskForUnrolling()); });
}

}  // namespace pka::compiler
