// A stencil may have dozens of addresses whose patterns need a check. With a branch for each, its loads and its
// arithmetic end up far apart, and every loaded vector is spilled. So all of a block's checks come first, and if they
// hold, a copy of the block runs that has none.
#include "compiler/host/vector/widen_block.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/host/passes.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;
using Instructions = llvm::SmallVector<Instruction*, 4>;

constexpr std::size_t kFewestChecks = 2;

class BlockWidener {
 public:
  BlockWidener(WarpBuilder& builder, llvm::BasicBlock& block)
      : builder_(builder),
        pending_(llvm::from_range, llvm::make_pointer_range(llvm::make_range(block.getFirstNonPHIIt(),
                                                                             block.getTerminator()->getIterator()))) {
    for (Instruction* load : llvm::make_filter_range(pending_, llvm::IsaPred<llvm::LoadInst>)) group(*load);
    for (Instruction* store : llvm::make_filter_range(llvm::reverse(pending_), llvm::IsaPred<llvm::StoreInst>)) {
      group(*store);
    }
  }

  void run() {
    const llvm::ArrayRef<Instruction*> all = pending_.getArrayRef();
    widenNow(llvm::to_vector(all.take_until([this](const Instruction* one) { return needsCheck(*one); })));
    llvm::SmallSetVector<Value*, 8> pointers;
    for (Instruction* access : pending_) {
      Value* pointer = llvm::getLoadStorePointerOperand(access);
      if (needsCheck(*access) && canComeFirst(pointer)) pointers.insert(pointer);
    }
    if (pointers.size() < kFewestChecks || !builder_.mayCopyCode) return widen(pending_.getArrayRef());

    llvm::SmallPtrSet<const Value*, 32> needed(llvm::from_range, pointers);
    for (Instruction* instruction : llvm::reverse(pending_)) {
      if (needed.contains(instruction)) needed.insert_range(instruction->operand_values());
    }
    widenNow(llvm::filter_to_vector(pending_, [&](const Instruction* one) { return needed.contains(one); }));
    builder_.splitOnValidity(pointers.getArrayRef(), pending_.getArrayRef(), [this] { widen(pending_.getArrayRef()); });
  }

 private:
  void group(Instruction& access) {
    if (grouped_.contains(&access)) return;
    Instructions members = groupAccesses(builder_, access);
    if (members.size() == 1 || llvm::any_of(members, [&](const Instruction* one) { return grouped_.contains(one); })) {
      return;
    }
    grouped_.insert_range(members);
    groups_[&access] = std::move(members);
  }

  [[nodiscard]] bool needsCheck(const Instruction& instruction) const {
    const Value* pointer = llvm::getLoadStorePointerOperand(&instruction);
    if (pointer == nullptr || (grouped_.contains(&instruction) && !groups_.contains(&instruction))) return false;
    const Doubt doubt = builder_.patternOf(pointer).doubt;
    return doubt == Doubt::Guessed || (doubt == Doubt::MayWrap && !pointsInto(pointer, kSharedMemory));
  }

  // Whether the value follows from what has been widened, with no access to memory.
  bool canComeFirst(Value* value) {
    auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (!pending_.contains(instruction)) return true;
    if (const auto known = comesFirst_.find(value); known != comesFirst_.end()) return known->second;
    const bool can = !instruction->mayReadOrWriteMemory() && !instruction->mayHaveSideEffects() &&
                     llvm::all_of(instruction->operand_values(), [this](Value* part) { return canComeFirst(part); });
    return comesFirst_[value] = can;
  }

  void widen(llvm::ArrayRef<Instruction*> instructions) {
    for (Instruction* instruction : instructions) {
      if (!grouped_.contains(instruction)) {
        widenInstruction(builder_, *instruction);
      } else if (groups_.contains(instruction)) {
        widenAccesses(builder_, groups_[instruction]);
      }
    }
  }

  void widenNow(llvm::ArrayRef<Instruction*> instructions) {
    widen(instructions);
    const llvm::SmallPtrSet<const Instruction*, 32> done(llvm::from_range, instructions);
    pending_.remove_if([&](const Instruction* one) { return done.contains(one); });
  }

  WarpBuilder& builder_;
  llvm::SetVector<Instruction*> pending_;
  llvm::SmallPtrSet<const Instruction*, 8> grouped_;
  llvm::DenseMap<const Instruction*, Instructions> groups_;
  llvm::DenseMap<const Value*, bool> comesFirst_;
};

}  // namespace

void widenBlock(WarpBuilder& builder, llvm::BasicBlock& block) { BlockWidener(builder, block).run(); }

}  // namespace pka::compiler::host
