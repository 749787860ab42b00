#include "compiler/host/vector/lock_step.h"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/host/vector/prefetch.h"
#include "compiler/host/vector/primitives.h"
#include "compiler/ir/errors.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

// Beyond these, compiling takes too long, and a block's frames take too much memory.
constexpr unsigned kMostInstructions = 12000;
constexpr std::uint64_t kMostLocalBytes = 32 << 10;

// " at line 7", with the kernel's own line for code that was inlined into it.
std::string placeOf(const Instruction& instruction) {
  const llvm::DILocation* place = instruction.getDebugLoc().get();
  while (place != nullptr && place->getInlinedAt() != nullptr) place = place->getInlinedAt();
  return place != nullptr && place->getLine() != 0 ? concat(" at line ", place->getLine()) : "";
}

std::string findUnsupportedCall(const llvm::CallInst& call) {
  const llvm::Function* callee = call.getCalledFunction();
  if (callee == nullptr) return "it calls a function through a pointer" + placeOf(call);
  if (!callee->isDeclaration()) return concat(sourceName(*callee), " is recursive, or too large to inline");
  if (callee->getName() == "__pka_is_private") return "it asks whether an address is local" + placeOf(call);
  const bool takesAxis = callee->getName().starts_with("__pka_") &&
                         (callee->getName().ends_with("_index") || callee->getName().ends_with("_size"));
  return takesAxis && !llvm::isa<llvm::ConstantInt>(call.getArgOperand(0)) ? "it chooses an axis at run time" : "";
}

bool holdsVector(const llvm::Type* type) { return type->isVectorTy() || llvm::any_of(type->subtypes(), holdsVector); }

bool mentionsFunction(const llvm::Value* value) {
  const auto* expression = llvm::dyn_cast<llvm::Constant>(value);
  if (expression == nullptr || llvm::isa<llvm::GlobalValue>(value)) return llvm::isa<llvm::Function>(value);
  return llvm::any_of(expression->operand_values(), mentionsFunction);
}

// Whether the mask names only lanes that are at the call: it is __activemask(), or the vote on a branch that they took.
bool namesOnlyActiveLanes(const Instruction& call, const BlockOrder& order, const llvm::PostDominatorTree& after) {
  const auto* source = llvm::dyn_cast<llvm::CallInst>(call.getOperand(0));
  if (source == nullptr) return false;
  const auto allGetThere = [&](const BasicBlock* start) {
    return order.dominators().dominates(start, call.getParent()) && after.dominates(call.getParent(), start);
  };
  if (calleeName(*source) == "__pka_meet") return allGetThere(source->getParent());
  return calleeName(*source) == "__pka_ballot" &&
         llvm::any_of(source->getArgOperand(1)->users(), [&](const llvm::User* user) {
           const auto* branch = llvm::dyn_cast<llvm::BranchInst>(user);
           return branch != nullptr && allGetThere(branch->getSuccessor(0));
         });
}

bool canPair(const Instruction& call, const Instruction& other) {
  if (calleeName(call) != calleeName(other)) return false;
  const llvm::Value* mine = call.getOperand(0);
  const llvm::Value* theirs = other.getOperand(0);
  return mine == theirs || !llvm::isa<llvm::Constant>(mine) || !llvm::isa<llvm::Constant>(theirs);
}

// Whether lanes that are stopped at these blocks could go on to another call that pairs with this one. A later call
// that this one's lanes will also make is meant to pair with that.
bool mayPairElsewhere(const Instruction& call, llvm::ArrayRef<const BasicBlock*> stopped,
                      const llvm::PostDominatorTree& after) {
  llvm::SmallSetVector<const BasicBlock*, 16> reached(stopped.begin(), stopped.end());
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const BasicBlock* block = reached[next];
    const auto wait =
        llvm::find_if(*block, [&](const Instruction& other) { return isBarrier(other) || canPair(call, other); });
    if (wait == block->end()) {
      reached.insert_range(llvm::successors(block));
    } else if (!isBarrier(*wait) && !after.properlyDominates(block, call.getParent())) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string findUnsupportedCode(const llvm::Function& kernel) {
  std::uint64_t localBytes = 0;
  for (const Instruction& instruction : llvm::instructions(kernel)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (std::string reason = call != nullptr ? findUnsupportedCall(*call) : ""; !reason.empty()) return reason;
    for (const llvm::Value* operand : call != nullptr ? call->args() : instruction.operands()) {
      if (mentionsFunction(operand)) return "it takes the address of a function" + placeOf(instruction);
      if (holdsVector(operand->getType())) return "it has values of a vector type" + placeOf(instruction);
    }
    if (llvm::isa<llvm::IndirectBrInst>(instruction)) return "it has a computed goto" + placeOf(instruction);
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      if (!variable->isStaticAlloca()) return "it has a local array whose size varies" + placeOf(instruction);
      if (variable->getAlign() > llvm::Align(dialect::kHostMemoryAlignment)) return "it has an over-aligned variable";
      localBytes += *variable->getAllocationSize(kernel.getDataLayout());
    }
  }
  if (localBytes > kMostLocalBytes) {
    return concat("it has ", localBytes, " bytes of local arrays, and the limit for vectors is ", kMostLocalBytes);
  }
  if (kernel.getInstructionCount() > kMostInstructions) {
    return concat("it has ", kernel.getInstructionCount(), " instructions, and the limit for vectors is ",
                  kMostInstructions);
  }
  return "";
}

std::string findUnsafeWait(const BlockOrder& order, const Divergence& divergence) {
  if (divergence.stoppedLanes().empty()) return "";
  llvm::Function& kernel = *order.blocks().front()->getParent();
  const llvm::PostDominatorTree after(kernel);
  // A barrier does not wait for stopped lanes. That is right only if all they have left to do is to exit.
  const BlockSet busy = blocksThatReach(kernel, [](const Instruction& at) {
    return at.mayWriteToMemory() && !at.isDebugOrPseudoInst() && !llvm::isa<llvm::AssumeInst>(at) &&
           calleeName(at) != "__pka_meet" && !isPrefetch(at);
  });
  for (const auto& [block, stopped] : divergence.stoppedLanes()) {
    for (const Instruction& instruction : *block) {
      if (isBarrier(instruction) && llvm::any_of(stopped, [&](const BasicBlock* at) { return busy.contains(at); })) {
        return concat("only some lanes of a warp may reach the barrier", placeOf(instruction));
      }
      if (isWarpFunction(instruction) && !namesOnlyActiveLanes(instruction, order, after) &&
          mayPairElsewhere(instruction, stopped.getArrayRef(), after)) {
        return concat("the warp function", placeOf(instruction), " may wait for lanes in another branch");
      }
    }
  }
  return "";
}

}  // namespace pka::compiler::host
