#include "compiler/spirv/splitter.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/helpers.h"

namespace pka::compiler::spirv {

using namespace llvm;

void Splitter::run() {
  removeUnreachableBlocks(function_);
  std::vector<Instruction*> old;  // in an order in which only a phi comes before its operands
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
    for (Instruction& instruction : *block) {
      if (needsRewriting(instruction)) old.push_back(&instruction);
    }
  }

  for (Instruction* instruction : old) {
    builder_.SetInsertPoint(instruction);
    Parts parts;
    if (isa<PHINode>(instruction)) {
      parts = partsOfWhole(*Constant::getNullValue(instruction->getType()));
      for (Value*& part : parts) part = builder_.CreatePHI(part->getType(), 0);
    } else {
      parts = rewrite(*instruction);
    }
    if (isSplit(*instruction->getType())) {
      parts_[instruction] = std::move(parts);
    } else if (!instruction->use_empty()) {
      instruction->replaceAllUsesWith(parts[0]);
    }
  }

  for (Instruction* instruction : old) {
    auto* phi = dyn_cast<PHINode>(instruction);
    if (phi == nullptr) continue;
    for (const auto [value, block] : zip(phi->incoming_values(), phi->blocks())) {
      for (const auto [part, incoming] : zip(partsOf(phi), partsOf(value)))
        cast<PHINode>(part)->addIncoming(incoming, block);
    }
  }
  for (Instruction* instruction : old) instruction->dropAllReferences();
  for (Instruction* instruction : old) instruction->eraseFromParent();
}

bool Splitter::needsRewriting(const Instruction& instruction) const {
  return isSplit(*instruction.getType()) ||
         any_of(instruction.operands(), [this](const Value* operand) { return isSplit(*operand->getType()); });
}

Splitter::Parts Splitter::partsOf(Value* value) {
  const auto found = parts_.find(value);
  return found != parts_.end() ? found->second : partsOfWhole(*value);
}

Splitter::Parts Splitter::select(Value* condition, const Parts& ifTrue, const Parts& ifFalse) {
  Parts parts;
  for (const auto [first, second] : zip(ifTrue, ifFalse))
    parts.push_back(builder_.CreateSelect(condition, first, second));
  return parts;
}

void Splitter::refuseOperation(const Instruction& instruction) {
  const StringRef callee = calleeName(instruction);
  refuse(instruction, "SPIR-V lacks the operation '" + (callee.empty() ? instruction.getOpcodeName() : callee.str()) +
                          "' for this type");
}

}  // namespace pka::compiler::spirv
