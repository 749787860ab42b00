// Only a kernel that has become one function can run as vectors. So, like a GPU's compiler, this inlines nearly
// everything. It stops at recursion, and where the code would grow without bounds.
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

constexpr std::uint64_t kSmallFunction = 200;
// How many instructions the copies of one larger function may add to one caller.
constexpr std::uint64_t kMostGrowth = 20000;

bool isWorthInlining(const llvm::Function& function, std::uint64_t size) {
  if (size <= kSmallFunction) return true;
  llvm::DenseMap<const llvm::Function*, std::uint64_t> copies;
  return llvm::none_of(function.users(), [&](const llvm::User* user) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    return call != nullptr && copies[call->getFunction()]++ * size > kMostGrowth;
  });
}

}  // namespace

void inlineCalls(Compilation& compilation) {
  llvm::DenseMap<const llvm::Function*, std::uint64_t> inlinedSizes;
  const llvm::CallGraph graph(compilation.module);
  for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
    llvm::Function* function = group->front()->getFunction();
    if (function == nullptr || function->isDeclaration() || isKernel(*function) || group.hasCycle()) continue;
    std::uint64_t size = function->getInstructionCount();
    for (const llvm::CallInst* call : instructionsOf<llvm::CallInst>(*function)) {
      size += inlinedSizes.lookup(call->getCalledFunction());
    }
    if (!isWorthInlining(*function, size)) continue;
    inlinedSizes[function] = size;
    function->removeFnAttr(llvm::Attribute::OptimizeNone);
    function->removeFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::AlwaysInline);
  }
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(compilation.module)) {
    call->removeFnAttr(llvm::Attribute::NoInline);
  }
  runLlvmPasses(compilation, "always-inline,globaldce");
}

}  // namespace pka::compiler::host
