// Puts markers around each barrier and warp function.
//
// A thread may exit without coming to a wait, but must not skip it and go on with the work that follows. To tell the
// two apart, each write is told which waits lie behind it for good.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include "compiler/host/check/markers.h"
#include "compiler/host/vector/primitives.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using llvm::BasicBlock;
using BlockSet = llvm::df_iterator_default_set<BasicBlock*>;

constexpr const char* kMayDiffer = "pka.may_differ";

void markWait(llvm::CallInst& wait, Markers& markers) {
  if (isBarrier(wait)) {
    const std::uint8_t flags = wait.hasMetadata(kMayDiffer) ? dialect::kCheckMayDiffer : 0;
    markers.addBefore(wait, {.event = CheckEvent::EnterBarrier, .flags = flags});
    markers.addAfter(wait, {.event = CheckEvent::LeaveBarrier});
  } else if (isWarpFunction(wait)) {
    setOperand(markers.addBefore(wait, {.event = CheckEvent::EnterWarpFunction}), dialect::kCheckValue,
               wait.getArgOperand(0));
    markers.addAfter(wait, {.event = CheckEvent::LeaveWarpFunction});
  }
}

template <typename Graph>
BlockSet blocksReachedFrom(Graph start) {
  BlockSet reached;
  for ([[maybe_unused]] BasicBlock* block : llvm::depth_first_ext(start, reached)) {
  }
  return reached;
}

// The waits of one basic block share a bit. A kernel's later waits get none if the bits run out.
void findWritesAfterWaits(llvm::Function& kernel, Markers& markers) {
  llvm::MapVector<BasicBlock*, std::vector<CheckSite*>> waits;
  std::vector<llvm::CallInst*> writes;
  for (llvm::CallInst* marker : Markers::in(kernel)) {
    CheckSite& site = markers.siteOf(*marker);
    if (site.event == CheckEvent::Write || site.event == CheckEvent::Update) writes.push_back(marker);
    if (site.event == CheckEvent::EnterBarrier || site.event == CheckEvent::EnterWarpFunction) {
      if ((site.flags & dialect::kCheckMayDiffer) == 0) waits[marker->getParent()].push_back(&site);
    }
  }
  const llvm::DominatorTree dominators(kernel);
  std::uint64_t bit = 1;
  for (const auto& [block, sites] : waits) {
    if (bit == 0) return;
    const BlockSet after = blocksReachedFrom(block);
    const BlockSet before = blocksReachedFrom(llvm::Inverse<BasicBlock*>(block));
    const bool repeats = llvm::any_of(llvm::successors(block), [&](BasicBlock* next) { return before.contains(next); });
    bool isNeeded = false;
    for (llvm::CallInst* write : writes) {
      BasicBlock* at = write->getParent();
      if (!after.contains(at) || before.contains(at) || (!repeats && dominators.dominates(block, at))) continue;
      markers.siteOf(*write).waits |= bit;
      isNeeded = true;
    }
    if (!isNeeded) continue;
    for (CheckSite* site : sites) site->waits = bit;
    bit <<= 1;
  }
}

}  // namespace

// All threads must come to the same __syncthreads, which PTX calls aligned. Barriers in inline PTX need not agree.
void tagBarriersThatMayDiffer(llvm::Module& module) {
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(module)) {
    const llvm::StringRef caller = call->getFunction()->getName();
    if (isBarrier(*call) && !(caller.starts_with("__pka_nvvm_") && caller.contains("_aligned_"))) {
      call->setMetadata(kMayDiffer, llvm::MDNode::get(module.getContext(), {}));
    }
  }
}

void markWaits(llvm::Module& module, Markers& markers) {
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(module)) markWait(*call, markers);
  for (llvm::Function* kernel : kernelsOf(module)) findWritesAfterWaits(*kernel, markers);
}

}  // namespace pka::compiler::host
