// A value is stored once, where it is computed, and loaded again after each barrier that it lives across. Loads whose
// values are not needed before the next barrier are left for the optimiser to delete. An address that costs
// nothing to compute again is not stored.
#include "compiler/host/vector/suspend.h"

#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/host/call_block.h"
#include "compiler/host/vector/block_order.h"

namespace pka::compiler::host {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

struct LiveValue {
  Instruction* value;
  Blocks resumedAt;
};

BasicBlock* blockOfUse(const llvm::Use& use) {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
  return phi != nullptr ? phi->getIncomingBlock(use) : llvm::cast<Instruction>(use.getUser())->getParent();
}

// Walks back from the uses to the definition.
Blocks resumptionsCrossedBy(Instruction& value, const BlockSet& resumptions) {
  Blocks pending;
  for (const llvm::Use& use : value.uses()) pending.push_back(blockOfUse(use));
  Blocks crossed;
  BlockSet seen{value.getParent()};
  while (!pending.empty()) {
    BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (resumptions.contains(block)) crossed.push_back(block);
    llvm::append_range(pending, llvm::predecessors(block));
  }
  return crossed;
}

// Whether the value follows in a few steps from values that the loops around the warp keep anyway.
bool followsFromOutside(const llvm::Value* value, const BlockSet& inside, int steps) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || !inside.contains(instruction->getParent())) return true;
  return steps > 0 && !value->getType()->isVectorTy() && !instruction->isIntDivRem() &&
         llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(instruction) &&
         llvm::all_of(instruction->operand_values(),
                      [&](const llvm::Value* part) { return followsFromOutside(part, inside, steps - 1); });
}

bool isFreeToRepeat(const Instruction& value, const BlockSet& inside) {
  const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&value);
  const bool isConstantOffset =
      address != nullptr && address->hasAllConstantIndices() && !value.getType()->isVectorTy();
  return isConstantOffset || llvm::isa<llvm::AddrSpaceCastInst>(value) || followsFromOutside(&value, inside, 2);
}

// Its operands then live across the barriers in its place.
void repeatAtUses(Instruction& value) {
  for (llvm::Use& use : llvm::make_early_inc_range(value.uses())) {
    if (blockOfUse(use) == value.getParent()) continue;
    auto* user = llvm::cast<Instruction>(use.getUser());
    Instruction* copy = value.clone();
    copy->insertBefore((llvm::isa<llvm::PHINode>(user) ? blockOfUse(use)->getTerminator() : user)->getIterator());
    use.set(copy);
  }
}

std::vector<LiveValue> findLiveValues(BasicBlock& body, const BlockSet& resumptions) {
  const auto blocks = llvm::make_range(body.getIterator(), body.getParent()->end());
  BlockSet inside;
  std::vector<Instruction*> pending;
  for (BasicBlock& block : blocks) {
    inside.insert(&block);
    llvm::append_range(pending, llvm::make_pointer_range(block));
  }
  while (!pending.empty()) {
    auto* value = pending.back();
    pending.pop_back();
    if (!inside.contains(value->getParent()) || !isFreeToRepeat(*value, inside)) continue;
    if (resumptionsCrossedBy(*value, resumptions).empty()) continue;
    repeatAtUses(*value);
    for (llvm::Value* operand : value->operand_values()) {
      if (auto* source = llvm::dyn_cast<Instruction>(operand)) pending.push_back(source);
    }
  }
  std::vector<LiveValue> lives;
  for (BasicBlock& block : blocks) {
    for (Instruction& value : block) {
      Blocks crossed = resumptionsCrossedBy(value, resumptions);
      if (!crossed.empty()) lives.push_back({&value, std::move(crossed)});
    }
  }
  return lives;
}

llvm::Align alignmentOf(const Instruction& value) {
  return std::min(value.getDataLayout().getPrefTypeAlign(value.getType()), llvm::Align(64));
}

void keepInFrame(const LiveValue& live, llvm::Value* frame, std::uint64_t offset) {
  Instruction& value = *live.value;
  llvm::SmallVector<llvm::Use*> uses;
  for (llvm::Use& use : value.uses()) {
    if (blockOfUse(use) != value.getParent()) uses.push_back(&use);
  }
  llvm::IRBuilder<> builder(value.getParent(), *value.getInsertionPointAfterDef());
  builder.CreateAlignedStore(&value, fieldAddress(builder, frame, offset), alignmentOf(value));

  llvm::SSAUpdater copies;
  copies.Initialize(value.getType(), "");
  copies.AddAvailableValue(value.getParent(), &value);
  for (BasicBlock* block : live.resumedAt) {
    builder.SetInsertPoint(block->getTerminator());
    copies.AddAvailableValue(
        block, builder.CreateAlignedLoad(value.getType(), fieldAddress(builder, frame, offset), alignmentOf(value)));
  }
  for (llvm::Use* use : uses) copies.RewriteUse(*use);
}

}  // namespace

std::uint64_t suspendAtBarriers(BasicBlock& body, llvm::ArrayRef<llvm::CallInst*> barriers, llvm::Value* frame,
                                std::uint64_t frameBytes, llvm::function_ref<void(const Suspension&)> connect) {
  std::vector<Suspension> suspensions;
  BlockSet resumptions;
  for (llvm::CallInst* barrier : barriers) {
    BasicBlock* before = barrier->getParent();
    before->splitBasicBlock(barrier->getNextNode());
    suspensions.push_back({before, before->splitBasicBlock(barrier)});
    resumptions.insert(barrier->getParent());
    barrier->eraseFromParent();
  }
  std::vector<LiveValue> lives = findLiveValues(body, resumptions);
  llvm::for_each(suspensions, connect);

  llvm::stable_sort(lives, [](const LiveValue& one, const LiveValue& other) {
    return alignmentOf(*one.value) < alignmentOf(*other.value);
  });
  for (const LiveValue& live : lives) {
    frameBytes = llvm::alignTo(frameBytes, alignmentOf(*live.value));
    keepInFrame(live, frame, frameBytes);
    frameBytes += live.value->getDataLayout().getTypeAllocSize(live.value->getType());
  }
  return frameBytes;
}

}  // namespace pka::compiler::host
